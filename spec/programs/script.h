/* What the small hosts share. */
#pragma once

#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>

/* Runs the script that arguments[0] names as `lua` would, and leaves its one result. */
static inline bool run_script(lua_State *L, int count, char **arguments) {
  luaL_openlibs(L);
  lua_newtable(L);
  for (int i = 0; i < count; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i);
  }
  lua_setglobal(L, "arg");
  if (luaL_loadfile(L, arguments[0]) == LUA_OK && lua_pcall(L, 0, 1, 0) == LUA_OK)
    return true;
  fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
  return false;
}
