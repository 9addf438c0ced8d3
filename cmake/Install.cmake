# LuaRocks passes LIBDIR and LUADIR, and wraps the launcher itself.
if(DEFINED LUADIR)
  set(installs_launcher OFF)
else()
  set(installs_launcher ON)
  file(STRINGS "${LUA_INCDIR}/lua.h" minor REGEX "define LUA_VERSION_MINOR(_N)?[ \t]+\"?[0-9]")
  string(REGEX MATCH "[0-9]+" minor "${minor}")
  set(LIBDIR lib/lua/5.${minor})
  set(LUADIR share/lua/5.${minor})
endif()

install(TARGETS mjchanged LIBRARY DESTINATION "${LIBDIR}")
install(DIRECTORY lua/mjchanged/ lua/meta DESTINATION "${LUADIR}/mjchanged")

# The command starts sooner from bytecode. That is kept under the version of the Lua that made it,
# and any other Lua loads the sources, as does a host.
find_program(LUA NAMES lua5.${minor} lua)
if(LUA AND NOT CMAKE_CROSSCOMPILING)
  execute_process(COMMAND "${LUA}" -e "io.write(_VERSION:match('[%d.]+'))" OUTPUT_VARIABLE version)
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/lua" lua/mjchanged/*.lua)
  if(version VERSION_GREATER_EQUAL 5.4)
    foreach(module IN LISTS modules)
      set(compiled "${PROJECT_BINARY_DIR}/bytecode/${version}/${module}c")
      get_filename_component(directory "${compiled}" DIRECTORY)
      file(MAKE_DIRECTORY "${directory}")
      add_custom_command(OUTPUT "${compiled}" COMMAND "${LUA}" ../cmake/compile.lua "${module}" "${compiled}"
        DEPENDS "lua/${module}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/lua" COMMENT "" VERBATIM)
      list(APPEND bytecode "${compiled}")
    endforeach()
    add_custom_target(bytecode ALL DEPENDS ${bytecode})
    install(DIRECTORY "${PROJECT_BINARY_DIR}/bytecode" DESTINATION "${LUADIR}/mjchanged")
  endif()
endif()

# The installed launcher is told where its modules are. That is known only at the install itself,
# because of `cmake --install --prefix`.
if(installs_launcher)
  set(launcher "${PROJECT_BINARY_DIR}/launcher/mjchanged")
  configure_file(cmake/launcher.cmake.in launcher.cmake @ONLY)
  install(SCRIPT "${PROJECT_BINARY_DIR}/launcher.cmake")
  install(PROGRAMS "${launcher}" DESTINATION bin)
endif()
