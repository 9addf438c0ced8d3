/* A clock, and a way to start a process that puts no shell into the time. */
#include <fcntl.h>
#include <lauxlib.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ; /* NOLINT(readability-redundant-declaration) */

static int now(lua_State *L) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  lua_pushnumber(L, (double)time.tv_sec + (double)time.tv_nsec / 1e9);
  return 1;
}

/* run(arguments, input file, output file) raises unless the program succeeds. */
static int run(lua_State *L) {
  const char *input = luaL_checkstring(L, 2);
  const char *output = luaL_checkstring(L, 3);
  lua_Integer count = luaL_len(L, 1);
  const char **arguments = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *arguments, 0);
  for (lua_Integer i = 0; i <= count; i++) {
    lua_geti(L, 1, i + 1);
    arguments[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  luaL_argcheck(L, count > 0, 1, "no program");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, output, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child;
  int state = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (state != 0 || waitpid(child, &state, 0) < 0 || state != 0)
    return luaL_error(L, "%s failed", arguments[0]);
  return 0;
}

__attribute__((visibility("default"))) int luaopen_stopwatch(lua_State *L) {
  static const luaL_Reg functions[] = {{"now", now}, {"run", run}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
