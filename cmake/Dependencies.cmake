# Finds Lua's headers, libyaml and libgit2. LuaRocks passes LUA_INCDIR and each library's _INCDIR
# and _LIBDIR; anyone else may too.
find_package(Threads REQUIRED)

find_path(LUA_INCDIR lua.h PATH_SUFFIXES lua5.4 lua-5.4 lua54)
if(NOT EXISTS "${LUA_INCDIR}/lua.h")
  message(FATAL_ERROR "Lua 5.4's headers were not found. "
    "Install them (on Debian: liblua5.4-dev), or set LUA_INCDIR.")
endif()

function(require_library prefix header name)
  find_path(${prefix}_INCDIR ${header})
  find_library(${prefix}_LIBRARY ${name} HINTS ${${prefix}_LIBDIR})
  if(NOT EXISTS "${${prefix}_INCDIR}/${header}" OR NOT ${prefix}_LIBRARY)
    message(FATAL_ERROR "lib${name} was not found. Install it (on Debian: lib${name}-dev), "
      "or set ${prefix}_INCDIR and ${prefix}_LIBDIR.")
  endif()
endfunction()

require_library(LIBYAML yaml.h yaml)
require_library(LIBGIT2 git2.h git2)
