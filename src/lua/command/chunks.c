#include "lua/command/chunks.h"

static int run_chunk(lua_State *L) {
  const mj_chunk *chunk = lua_touserdata(L, lua_upvalueindex(1));
  if (luaL_loadbuffer(L, chunk->code, chunk->size, chunk->name) != LUA_OK)
    return lua_error(L);
  lua_call(L, 0, 1);
  return 1;
}

int luaopen_mjchanged_chunks(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  for (const mj_chunk *chunk = mj_chunks; chunk->name; chunk++) {
    lua_pushlightuserdata(L, (void *)chunk);
    lua_pushcclosure(L, run_chunk, 1);
    lua_setfield(L, -2, chunk->name);
  }
  lua_pushboolean(L, 1);
  return 1;
}
