/* mj.open, the repository's methods, and snapshots. A snapshot is a private copy of a repository,
 * which keeps all that it reads until it is closed. Each method reads from one of its own. */
#include "lua/functions.h"

static void release(void *repo) {
  mj_repo_close(repo);
}

int mj_lua_open(lua_State *L) {
  static const char *const backends[] = {"auto", "native", "command", NULL};
  const char *directory = luaL_opt(L, mj_lua_check_cstring, 1, ".");
  int named = mj_lua_choice(L, 2, "backend", backends);
  mj_backend_choice choice = named < 0 ? MJ_BACKEND_AUTO : (mj_backend_choice)named;
  mj_repo *repo = mj_lua_new(L, &mj_lua_repo_class);
  return mj_lua_return_object(L, mj_repo_open(repo, directory, choice));
}

/* Leaves the stack as a snapshot's binding has it: with the options, and no sources. */
static mj_status take_snapshot(mj_repo **out, lua_State *L) {
  lua_settop(L, MJ_LUA_OPTIONS);
  lua_pushnil(L);
  *out = mj_lua_temporary(L, sizeof **out, release);
  return mj_repo_copy(*out, mj_lua_self(L));
}

static int classifier(lua_State *L) {
  mj_repo *snapshot;
  MJ_LUA_TRY(L, take_snapshot(&snapshot, L));
  return mj_lua_push_classifier(L, snapshot);
}

static int changed(lua_State *L) {
  mj_repo *snapshot;
  MJ_LUA_TRY(L, take_snapshot(&snapshot, L));
  return mj_lua_push_changed(L, snapshot, false);
}

static int root(lua_State *L) {
  const mj_repo *repo = mj_lua_self(L);
  mj_lua_push_str(L, mj_buf_str(&repo->root));
  return 1;
}

static int prefix(lua_State *L) {
  const mj_repo *repo = mj_lua_self(L);
  mj_lua_push_str(L, mj_buf_str(&repo->prefix));
  return 1;
}

static const luaL_Reg methods[] = {{"changed", changed},
                                   {"classifier", classifier},
                                   {"prefix", prefix},
                                   {"root", root},
                                   {NULL, NULL}};
const mj_class mj_lua_repo_class = {"mjchanged.repository", sizeof(mj_repo), release, {methods}};

const mj_class mj_lua_snapshot_class = {"mjchanged.snapshot",
                                        sizeof(mj_repo),
                                        release,
                                        {mj_lua_attribute_methods, mj_lua_change_methods,
                                         mj_lua_declaration_methods, mj_lua_git_methods,
                                         mj_lua_history_methods}};

int mj_lua_snapshot(lua_State *L) {
  const mj_repo *repo = mj_lua_check_object(L, 1, &mj_lua_repo_class);
  MJ_LUA_TRY(L, mj_repo_copy(mj_lua_new(L, &mj_lua_snapshot_class), repo));
  mj_lua_push_str(L, mj_buf_str(&repo->git_dir));
  mj_lua_push_str(L, mj_buf_str(&repo->common_dir));
  return 3;
}
