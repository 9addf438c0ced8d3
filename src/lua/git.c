/* Running git on a snapshot's repository, for what only git can make. */
#include "base/foreground.h"
#include "git/command/run.h"
#include "git/environment.h"
#include "lua/functions.h"

#include <string.h>

enum { ARGUMENTS = 2, VARIABLES, INPUT };

typedef struct {
  mj_git_environment environment;
  mj_process process;
} call;

static void release(void *payload) {
  call *self = payload;
  mj_process_free(&self->process);
  mj_git_environment_free(&self->environment);
}

static const mj_class class = {"mjchanged.git", sizeof(call), release, NULL};

static mj_status make_environment(mj_git_environment *out, lua_State *L) {
  MJ_TRY(mj_git_environment_make(out, mj_lua_self(L)));
  for (const char *const *given = mj_lua_check_vector(L, VARIABLES); *given; given++)
    MJ_TRY(mj_git_environment_set(out, *given));
  return MJ_OK;
}

static int capture(lua_State *L) {
  mj_str input = mj_lua_check_str(L, INPUT);
  const char *const *arguments = mj_lua_check_vector(L, ARGUMENTS);
  call *self = mj_lua_temporary(L, &class);
  mj_process *git = &self->process;
  git->input = input;
  MJ_LUA_TRY(L, make_environment(&self->environment, L));
  MJ_LUA_TRY(L, mj_process_start(git, arguments, self->environment.variables.items));
  MJ_LUA_TRY(L, mj_process_finish(git));
  if (git->exit_code) // the command's name follows any `-C DIRECTORY`
    return mj_lua_fail(L, mj_git_failure(git, arguments[strcmp(arguments[1], "-C") ? 1 : 3]));
  mj_lua_push_str(L, mj_buf_str(&git->out));
  mj_lua_push_str(L, mj_buf_str(&git->err));
  return 2;
}

static int show(lua_State *L) {
  lua_settop(L, VARIABLES);
  const char *const *arguments = mj_lua_check_vector(L, ARGUMENTS);
  call *self = mj_lua_temporary(L, &class);
  MJ_LUA_TRY(L, make_environment(&self->environment, L));
  mj_foreground_options options = {.environment = self->environment.variables.items};
  int exit_code;
  MJ_LUA_TRY(L, mj_foreground_run(&exit_code, arguments, options));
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

const luaL_Reg mj_lua_git_functions[] = {
    {"capture", capture}, {"setting", setting}, {"show", show}, {NULL, NULL}};
