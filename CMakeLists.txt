cmake_minimum_required(VERSION 3.18)
project(mjchanged VERSION 0.1.0 LANGUAGES C)

include(CheckSymbolExists)
include(cmake/Dependencies.cmake)

option(MJ_WERROR "Treat warnings as errors" OFF)
option(MJ_PORTABLE "Leave out every fast path that is for one system" OFF)
option(MJ_TEST_PROGRAMS "Build the C programs that the specs use" OFF)
option(MJ_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(MJ_BENCHMARK "Build the benchmark's peer (needs Hyperscan)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${MJ_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
set(bindings ${sources})
list(FILTER bindings INCLUDE REGEX "/src/lua/(sandbox/)?[^/]+$")
list(FILTER sources EXCLUDE REGEX "/src/lua/((sandbox|command)/)?[^/]+$")

# The core is not given Lua's headers, so only src/lua/ can include them.
add_library(mjchanged_core OBJECT ${sources})
target_include_directories(mjchanged_core PUBLIC src)
target_link_libraries(mjchanged_core PUBLIC mjchanged_libraries)

# Defines `flag` for the core where the system has `symbol`.
function(use_if_present flag symbol header)
  set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
  set(CMAKE_REQUIRED_LIBRARIES Threads::Threads)
  check_symbol_exists(${symbol} ${header} ${flag})
  target_compile_definitions(mjchanged_core PRIVATE $<$<BOOL:${${flag}}>:${flag}>)
endfunction()

if(NOT MJ_PORTABLE)
  use_if_present(MJ_HAVE_AFFINITY pthread_attr_setaffinity_np pthread.h)
  use_if_present(MJ_HAVE_GETDENTS64 getdents64 dirent.h)
  use_if_present(MJ_HAVE_PIPE2 pipe2 unistd.h)
endif()

add_library(mjchanged_bindings OBJECT ${bindings})
target_include_directories(mjchanged_bindings SYSTEM PUBLIC ${LUA_INCDIR})
target_compile_definitions(mjchanged_bindings PRIVATE MJ_VERSION="${PROJECT_VERSION}")
target_link_libraries(mjchanged_bindings PUBLIC mjchanged_core)

# Not linked to liblua: the host has its own.
add_library(mjchanged MODULE)
target_link_libraries(mjchanged PRIVATE mjchanged_bindings mjchanged_core)
set_target_properties(mjchanged PROPERTIES PREFIX "" SUFFIX ".so" INSTALL_RPATH_USE_LINK_PATH ON)
if(APPLE)
  set(module_options -undefined dynamic_lookup)
endif()
target_link_options(mjchanged PRIVATE ${module_options})

include(cmake/Install.cmake)

if(MJ_TEST_PROGRAMS)
  add_subdirectory(spec/programs)
endif()
if(MJ_FUZZERS)
  add_subdirectory(spec/fuzz)
endif()
if(MJ_BENCHMARK)
  add_subdirectory(spec/bench)
endif()
