/* The command that CMake installs: lua/bin/mjchanged, with Lua and the modules built in. */
#include <lualib.h>
#include <signal.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "lua/command/chunks.h"

int luaopen_mjchanged(lua_State *L);

static lua_State *state;

static void stop(lua_State *L, lua_Debug *where) {
  (void)where;
  lua_sethook(L, NULL, 0, 0);
  luaL_error(L, "interrupted!");
}

/* As in `lua`, Ctrl-C raises an error, so that what is open gets closed. A second one kills. */
static void interrupt(int number) {
  (void)number;
  lua_sethook(state, stop, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

static int run(lua_State *L) {
  char **arguments = lua_touserdata(L, 1);
  luaL_openlibs(L);
  luaL_requiref(L, "mjchanged", luaopen_mjchanged, 0);
  luaL_requiref(L, "mjchanged.chunks", luaopen_mjchanged_chunks, 0);
  lua_newtable(L);
  for (int i = 0; arguments[i]; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i);
  }
  lua_setglobal(L, "arg");
  sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND},
            NULL);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "bin.mjchanged");
  lua_call(L, 1, 0);
  return 0;
}

/* The script exits by itself, so only a failure comes back here. */
int main(int count, char **arguments) {
  (void)count;
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 1 << 20); /* or else it learns to keep even the largest blocks */
#endif
  state = luaL_newstate();
  if (state) {
    lua_pushcfunction(state, run);
    lua_pushlightuserdata(state, (void *)arguments);
    lua_pcall(state, 1, 0, 0);
  }
  fprintf(stderr, "mjchanged: %s\n", state ? luaL_tolstring(state, -1, NULL) : "not enough memory");
  return 1;
}
