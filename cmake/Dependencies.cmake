# Finds Lua's headers, and gathers the libraries in the target mjchanged_libraries. LuaRocks passes
# LUA_INCDIR and each library's _INCDIR and _LIBDIR; anyone else may too.
find_package(Threads REQUIRED)

find_path(LUA_INCDIR lua.h PATH_SUFFIXES lua5.4 lua-5.4 lua54)
if(NOT EXISTS "${LUA_INCDIR}/lua.h")
  message(FATAL_ERROR "Lua 5.4's headers were not found. "
    "Install them (on Debian: liblua5.4-dev), or set LUA_INCDIR.")
endif()

add_library(mjchanged_libraries INTERFACE)
target_link_libraries(mjchanged_libraries INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

function(require_library prefix header name debian_package)
  find_path(${prefix}_INCDIR ${header})
  find_library(${prefix}_LIBRARY ${name} HINTS ${${prefix}_LIBDIR})
  if(NOT EXISTS "${${prefix}_INCDIR}/${header}" OR NOT ${prefix}_LIBRARY)
    message(FATAL_ERROR "lib${name} was not found. Install it (on Debian: ${debian_package}), "
      "or set ${prefix}_INCDIR and ${prefix}_LIBDIR.")
  endif()
  target_include_directories(mjchanged_libraries SYSTEM INTERFACE ${${prefix}_INCDIR})

  # A prefix such as conda's holds GNU libiconv too. Its iconv.h then comes before the system's, and
  # names functions that only its own library has.
  get_filename_component(directory "${${prefix}_LIBRARY}" DIRECTORY)
  find_library(${prefix}_ICONV iconv PATHS "${directory}" NO_DEFAULT_PATH)
  if(${prefix}_ICONV)
    target_link_libraries(mjchanged_libraries INTERFACE ${${prefix}_ICONV})
  endif()
endfunction()

require_library(LIBYAML yaml.h yaml libyaml-dev)
require_library(LIBGIT2 git2.h git2 libgit2-dev)
require_library(LIBNETTLE nettle/sha2.h nettle nettle-dev)
require_library(LIBUTF8PROC utf8proc.h utf8proc libutf8proc-dev)
require_library(LIBZ zlib.h z zlib1g-dev)
target_link_libraries(mjchanged_libraries INTERFACE
  ${LIBYAML_LIBRARY} ${LIBNETTLE_LIBRARY} ${LIBUTF8PROC_LIBRARY} ${LIBZ_LIBRARY})

# libgit2 is opened when it is first needed: by its name alone, if it is among the system's libraries.
get_filename_component(directory "${LIBGIT2_LIBRARY}" DIRECTORY)
if(directory IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  target_compile_definitions(mjchanged_libraries INTERFACE MJ_LIBGIT2_DIRECTORY="")
else()
  target_compile_definitions(mjchanged_libraries INTERFACE MJ_LIBGIT2_DIRECTORY="${directory}/")
endif()

# iconv is part of libc on Linux, and a library of its own on macOS.
find_package(Iconv REQUIRED)
target_link_libraries(mjchanged_libraries INTERFACE Iconv::Iconv)
