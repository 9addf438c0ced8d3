/* Running a program with no shell, which os.execute cannot do, and a directory for its files. */
#include <errno.h>
#include <ftw.h>
#include <unistd.h>

#include "base/path.h"
#include "base/process.h"
#include "lua/functions.h"

const char *const *mj_lua_check_vector(lua_State *L, int index) {
  mj_strs strs = mj_lua_borrow_strs(L, index);
  const char **vector = (const char **)lua_newuserdatauv(L, (strs.count + 1) * sizeof(char *), 0);
  for (size_t i = 0; i < strs.count; i++) {
    luaL_argcheck(L, !mj_str_has(strs.items[i], '\0'), index, "holds a NUL byte");
    vector[i] = strs.items[i].ptr;
  }
  vector[strs.count] = NULL;
  return vector;
}

static int run(lua_State *L) {
  bool stdout_to_stderr = lua_toboolean(L, 2);
  const char *const *arguments = mj_lua_check_vector(L, 1);
  luaL_argcheck(L, *arguments, 1, "no program");
  int exit_code;
  MJ_LUA_TRY(L, mj_foreground_run(&exit_code, arguments, NULL, stdout_to_stderr));
  lua_pushinteger(L, exit_code);
  return 1;
}

typedef struct {
  mj_buf path;
  bool is_made;
} scratch;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
  (void)info, (void)kind, (void)walk;
  return remove(path);
}

static void remove_scratch(void *payload) {
  enum { OPEN_DIRECTORIES = 4 };
  scratch *self = payload;
  if (self->is_made)
    nftw(self->path.items, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
  mj_buf_free(&self->path);
}

static int make_scratch(lua_State *L) {
  static const mj_class class = {"mjchanged.scratch", sizeof(scratch), remove_scratch, {NULL}};
  const char *parent = getenv("TMPDIR");
  scratch *self = mj_lua_new(L, &class);
  MJ_LUA_TRY(L, mj_path_resolve(&self->path, parent && *parent ? parent : "/tmp"));
  MJ_LUA_TRY(L, mj_buf_add(&self->path, MJ_STR("/mjchanged.XXXXXX")));
  self->is_made = mkdtemp(self->path.items) != NULL;
  if (!self->is_made)
    return mj_lua_fail(L, MJ_FAIL_ERRNO(errno, "cannot make %s", self->path.items));
  mj_lua_push_str(L, mj_buf_str(&self->path));
  return 2;
}

const luaL_Reg mj_lua_process_functions[] = {{"run", run}, {"scratch", make_scratch}, {NULL, NULL}};
