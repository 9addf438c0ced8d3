/* The snapshot: a private copy of a repository, which keeps all that it reads until it is closed.
 */
#include "lua/functions.h"

static void release(void *repo) {
  mj_repo_close(repo);
}

const mj_class mj_lua_snapshot_class = {"mjchanged.snapshot", sizeof(mj_repo), release, NULL};

static int open_snapshot(lua_State *L) {
  const mj_repo *repo = mj_lua_self(L);
  mj_status status = mj_repo_copy(mj_lua_new(L, &mj_lua_snapshot_class), repo);
  return status ? mj_lua_discard(L, -1, status) : 1;
}

static int directories(lua_State *L) {
  const mj_repo *repo = mj_lua_self(L);
  mj_lua_push_str(L, mj_buf_str(&repo->git_dir));
  mj_lua_push_str(L, mj_buf_str(&repo->common_dir));
  return 2;
}

const luaL_Reg mj_lua_snapshot_functions[] = {
    {"directories", directories}, {"open", open_snapshot}, {NULL, NULL}};
