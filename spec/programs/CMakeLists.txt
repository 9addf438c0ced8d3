find_library(LUA_LIBRARY NAMES lua5.4 lua-5.4 lua54 lua REQUIRED)
include_directories(SYSTEM ${LUA_INCDIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_library(plain_glob MODULE plain_glob.c plain_glob_module.c)
add_library(rehearsal MODULE rehearsal_module.c ${PROJECT_SOURCE_DIR}/src/base/str.c)
target_include_directories(rehearsal PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rehearsal PRIVATE mjchanged_libraries)
set_target_properties(plain_glob rehearsal PROPERTIES PREFIX "" SUFFIX ".so")
install(TARGETS plain_glob rehearsal LIBRARY DESTINATION "${LIBDIR}")

foreach(host allocation_host interpreter threads_host)
  add_executable(${host} ${host}.c)
  target_link_libraries(${host} PRIVATE ${LUA_LIBRARY} Threads::Threads)
endforeach()
target_link_libraries(allocation_host PRIVATE mjchanged_bindings mjchanged_core ${LIBGIT2_LIBRARY})
target_link_options(allocation_host PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)

install(TARGETS allocation_host threads_host DESTINATION bin)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
  install(PROGRAMS $<TARGET_FILE:interpreter> DESTINATION bin RENAME lua5.4)
endif()
