/* Running git on a snapshot's repository, for what only git can make. */
#include "base/process.h"
#include "git/command/run.h"
#include "git/environment.h"
#include "lua/functions.h"

enum { ARGUMENTS = 2, VARIABLES, INPUT, TAKE };

typedef struct {
  mj_git_environment environment;
  mj_process process;
} call;

static void release(void *payload) {
  call *self = payload;
  mj_process_free(&self->process);
  mj_git_environment_free(&self->environment);
}

static mj_status make_environment(mj_git_environment *out, lua_State *L) {
  MJ_TRY(mj_git_environment_make(out, mj_lua_self(L)));
  for (const char *const *given = mj_lua_check_vector(L, VARIABLES); *given; given++)
    MJ_TRY(mj_git_environment_set(out, *given));
  return MJ_OK;
}

static int capture(lua_State *L) {
  lua_settop(L, TAKE);
  mj_str input = mj_lua_check_str(L, INPUT);
  const char *const *arguments = mj_lua_check_vector(L, ARGUMENTS);
  call *self = mj_lua_temporary(L, sizeof(call), release);
  mj_process *git = &self->process;
  git->input = input;
  MJ_LUA_TRY(L, make_environment(&self->environment, L));
  MJ_LUA_TRY(L, mj_process_start(git, arguments, self->environment.variables.items));
  while (!lua_isnil(L, TAKE) && mj_process_can_print(git)) { // the output is never held whole
    MJ_LUA_TRY(L, mj_process_exchange(git));
    lua_pushvalue(L, TAKE);
    mj_lua_push_str(L, mj_buf_str(&git->out));
    lua_call(L, 1, 0);
    mj_buf_cut(&git->out, 0);
  }
  MJ_LUA_TRY(L, mj_process_finish(git));
  size_t name = 1; // the command's name follows any `-C DIRECTORY` and `-c SETTING`
  while (mj_str_equal_fold(mj_str_of(arguments[name]), MJ_STR("-c")))
    name += 2;
  if (git->exit_code)
    return mj_lua_fail(L, mj_git_failure(git, arguments[name]));
  mj_lua_push_str(L, mj_buf_str(&git->out));
  mj_lua_push_str(L, mj_buf_str(&git->err));
  return 2;
}

static int show(lua_State *L) {
  lua_settop(L, VARIABLES);
  const char *const *arguments = mj_lua_check_vector(L, ARGUMENTS);
  call *self = mj_lua_temporary(L, sizeof(call), release);
  MJ_LUA_TRY(L, make_environment(&self->environment, L));
  int exit_code;
  MJ_LUA_TRY(L, mj_foreground_run(&exit_code, arguments, self->environment.variables.items, false));
  lua_pushinteger(L, exit_code);
  return 1;
}

static int setting(lua_State *L) {
  const char *key = mj_lua_check_cstring(L, 2);
  const mj_config *config;
  MJ_LUA_TRY(L, mj_repo_config(&config, mj_lua_self(L)));
  lua_pushstring(L, mj_config_get(config, key));
  return 1;
}

const luaL_Reg mj_lua_git_methods[] = {
    {"capture", capture}, {"setting", setting}, {"show", show}, {NULL, NULL}};
