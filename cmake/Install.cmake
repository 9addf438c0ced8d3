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

# The installed launcher is told where its modules are. That is known only at the install itself,
# because of `cmake --install --prefix`.
if(installs_launcher)
  set(launcher "${PROJECT_BINARY_DIR}/launcher/mjchanged")
  configure_file(cmake/launcher.cmake.in launcher.cmake @ONLY)
  install(SCRIPT "${PROJECT_BINARY_DIR}/launcher.cmake")
  install(PROGRAMS "${launcher}" DESTINATION bin)
endif()
