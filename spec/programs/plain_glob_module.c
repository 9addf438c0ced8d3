/* require "plain_glob" gives the specs the reference matcher, as a function of pattern and path. */
#include <lauxlib.h>

#include "plain_glob.h"

static int match(lua_State *L) {
  lua_pushboolean(L, plain_glob_match(luaL_checkstring(L, 1), luaL_checkstring(L, 2)));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_plain_glob(lua_State *L) {
  lua_pushcfunction(L, match);
  return 1;
}
