/* What Lua's io library cannot do with files: bounded reads, listing, publishing and locking. */
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/publish.h"
#include "lua/functions.h"

static int read_file(lua_State *L) {
  const char *path = mj_lua_check_cstring(L, 1);
  mj_read_options options = {.limit = (size_t)luaL_optinteger(L, 2, MJ_LARGEST_DECLARATION),
                             .head_only = lua_toboolean(L, 3),
                             .no_follow = true};
  mj_buf *content = mj_lua_temporary_buf(L);
  return mj_lua_return_text(L, mj_file_read(content, AT_FDCWD, path, options), content);
}

static void release_paths(void *paths) {
  mj_paths_free(paths);
}

static mj_status add_name(void *names, mj_str name, mj_file_kind kind) {
  return mj_paths_add(names, name, kind == MJ_KIND_DIRECTORY ? MJ_STR("/") : MJ_STR(""));
}

static int list(lua_State *L) {
  const char *path = mj_lua_check_cstring(L, 1);
  mj_paths *names = mj_lua_temporary(L, sizeof(mj_paths), release_paths);
  MJ_LUA_TRY(L, mj_directory_list(path, add_name, names));
  MJ_SORT(&names->list, mj_str_order);
  mj_lua_new_list(L, names->list.count);
  for (size_t i = 0; i < names->list.count; i++) {
    mj_lua_push_str(L, names->list.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int kind(lua_State *L) {
  static const char *const names[] = {[MJ_KIND_OTHER] = "other",
                                      [MJ_KIND_FILE] = "file",
                                      [MJ_KIND_LINK] = "link",
                                      [MJ_KIND_DIRECTORY] = "directory"};
  struct stat info;
  bool exists = lstat(mj_lua_check_cstring(L, 1), &info) == 0;
  lua_pushstring(L, exists ? names[mj_file_kind_of(info.st_mode)] : NULL);
  return 1;
}

static int is_executable(lua_State *L) {
  const char *path = mj_lua_check_cstring(L, 1);
  lua_pushboolean(L, S_ISREG(mj_file_info(path).st_mode) && access(path, X_OK) == 0);
  return 1;
}

static int is_writable(lua_State *L) {
  lua_pushboolean(L, access(mj_lua_check_cstring(L, 1), W_OK) == 0);
  return 1;
}

static int mode(lua_State *L) {
  lua_pushinteger(L, mj_file_info(mj_lua_check_cstring(L, 1)).st_mode & 07777);
  return 1;
}

static int set_mode(lua_State *L) {
  bool is_set = chmod(mj_lua_check_cstring(L, 1), (mode_t)luaL_checkinteger(L, 2)) == 0;
  return mj_lua_return_true(L, is_set ? MJ_OK : MJ_FAIL_ERRNO(errno, "cannot change the mode"));
}

static int resolve(lua_State *L) {
  const char *path = mj_lua_check_cstring(L, 1);
  mj_buf *real = mj_lua_temporary_buf(L);
  return mj_lua_return_text(L, mj_path_resolve(real, path), real);
}

static int publish(lua_State *L) {
  const char *directory = mj_lua_check_cstring(L, 1);
  const char *name = mj_lua_check_cstring(L, 2);
  mj_str content = mj_lua_check_str(L, 3);
  return mj_lua_return_true(L, mj_publish(directory, name, content, !lua_toboolean(L, 4)));
}

static int replace(lua_State *L) {
  const char *directory = mj_lua_check_cstring(L, 1);
  const char *name = mj_lua_check_cstring(L, 2);
  return mj_lua_return_true(L, mj_publish_replacing(directory, name, mj_lua_check_str(L, 3)));
}

static int make_link(lua_State *L) {
  const char *directory = mj_lua_check_cstring(L, 1);
  const char *name = mj_lua_check_cstring(L, 2);
  return mj_lua_return_true(L, mj_publish_link(directory, name, mj_lua_check_cstring(L, 3)));
}

typedef struct {
  bool held;
  int fd;
} lock;

static void release_lock(void *payload) {
  if (((lock *)payload)->held)
    close(((lock *)payload)->fd);
}

/* flock has no time limit, so a wait that has one is a series of tries. */
enum { TRIES_IN_A_SECOND = 50 };

static int take_lock(lua_State *L) {
  static const mj_class class = {"mjchanged.lock", sizeof(lock), release_lock, {NULL}};
  const char *directory = mj_lua_check_cstring(L, 1);
  bool has_limit = !lua_isnoneornil(L, 2);
  lua_Number tries = luaL_optnumber(L, 2, 0) * TRIES_IN_A_SECOND;
  lock *self = mj_lua_new(L, &class);
  mj_status status = mj_lock_directory(&self->fd, directory, !has_limit);
  for (long tried = 0; status == MJ_REFUSED && (lua_Number)tried < tries; tried++) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000000 / TRIES_IN_A_SECOND}, NULL);
    status = mj_lock_directory(&self->fd, directory, false);
  }
  MJ_LUA_TRY(L, status);
  self->held = true;
  return 1;
}

const luaL_Reg mj_lua_file_functions[] = {
    {"set_mode", set_mode},
    {"is_executable", is_executable},
    {"is_writable", is_writable},
    {"mode", mode},
    {"kind", kind},
    {"link", make_link},
    {"list", list},
    {"lock", take_lock},
    {"publish", publish},
    {"read", read_file},
    {"replace", replace},
    {"resolve", resolve},
    {NULL, NULL},
};
