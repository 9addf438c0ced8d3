file(STRINGS "${LUA_INCDIR}/lua.h" minor REGEX "define LUA_VERSION_MINOR(_N)?[ \t]+\"?[0-9]")
string(REGEX MATCH "[0-9]+" minor "${minor}")
find_program(LUA NAMES lua5.${minor} lua5${minor} lua REQUIRED)
file(GLOB_RECURSE chunks CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/lua" lua/mjchanged/*.lua)
list(TRANSFORM chunks PREPEND "${PROJECT_SOURCE_DIR}/lua/" OUTPUT_VARIABLE chunk_files)

# LuaRocks passes LIBDIR and LUADIR, and installs lua/bin/mjchanged itself. That script then finds
# the chunks in a module.
if(DEFINED LUADIR)
  add_library(command MODULE)
  set_target_properties(command PROPERTIES OUTPUT_NAME chunks PREFIX "" SUFFIX ".so")
  target_link_options(command PRIVATE ${module_options})
  install(TARGETS command LIBRARY DESTINATION "${LIBDIR}/mjchanged")
else()
  set(LIBDIR lib/lua/5.${minor})
  set(LUADIR share/lua/5.${minor})
  list(APPEND chunks bin/mjchanged argparse)
  # A static Lua is quicker, and is what `lua` itself has. lua-cjson needs its symbols exported.
  find_library(COMMAND_LUA_LIBRARY NAMES liblua5.${minor}.a lua5.${minor} lua-5.${minor} lua5${minor} lua
    NAMES_PER_DIR HINTS "${LUA_INCDIR}/../lib" "${LUA_INCDIR}/../../lib" REQUIRED)
  add_executable(command src/lua/command/main.c)
  target_link_libraries(command PRIVATE mjchanged_bindings mjchanged_core ${COMMAND_LUA_LIBRARY} m)
  set_target_properties(command PROPERTIES OUTPUT_NAME mjchanged ENABLE_EXPORTS ON INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS command RUNTIME DESTINATION bin)
endif()

add_custom_command(OUTPUT chunk_table.c
  COMMAND "${LUA}" ../cmake/compile.lua "${PROJECT_BINARY_DIR}/chunk_table.c"
    "$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,none,5.${minor}>" ${chunks}
  DEPENDS cmake/compile.lua lua/bin/mjchanged ${chunk_files} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/lua" VERBATIM)
target_sources(command PRIVATE src/lua/command/chunks.c chunk_table.c)
target_include_directories(command PRIVATE src)
target_include_directories(command SYSTEM PRIVATE ${LUA_INCDIR})

install(TARGETS mjchanged LIBRARY DESTINATION "${LIBDIR}")
install(DIRECTORY lua/mjchanged/ lua/meta DESTINATION "${LUADIR}/mjchanged")
