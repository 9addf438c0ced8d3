/* mj.globset and its methods. */
#include "lua/functions.h"

typedef struct {
  mj_globset set;
  mj_glob_cursor cursor;
} globset;

static void release(void *payload) {
  globset *self = payload;
  mj_globset_free(&self->set);
  mj_glob_cursor_free(&self->cursor);
}

static int match(lua_State *L) {
  globset *self = mj_lua_self(L);
  mj_str path = mj_lua_check_str(L, 2);
  uint32_t first;
  mj_lua_must(L, mj_glob_first(&first, &self->cursor, &self->set, path, MJ_MATCH_PATH));
  if (first == MJ_GLOB_NONE)
    lua_pushnil(L);
  else
    lua_pushinteger(L, (lua_Integer)first + 1);
  return 1;
}

static int split(lua_State *L) {
  enum { SELF = 1, PATHS, MATCHED, REST };
  globset *self = mj_lua_self(L);
  lua_Integer count = mj_lua_check_list(L, PATHS);
  lua_settop(L, PATHS);
  mj_lua_new_list(L, (size_t)count / 2); /* so that each list grows at most once */
  mj_lua_new_list(L, (size_t)count / 2);
  lua_Integer matches = 0;
  for (lua_Integer n = 1; n <= count; n++) {
    bool matched;
    mj_lua_must(L, mj_glob_any(&matched, &self->cursor, &self->set, mj_lua_push_item(L, PATHS, n)));
    matches += matched;
    lua_rawseti(L, matched ? MATCHED : REST, matched ? matches : n - matches);
  }
  return 2;
}

int mj_lua_globset(lua_State *L) {
  static const luaL_Reg methods[] = {{"match", match}, {"split", split}, {NULL, NULL}};
  static const mj_class class = {"mjchanged.globset", sizeof(globset), release, {methods}};
  lua_Integer count = mj_lua_check_list(L, 1);
  globset *self = mj_lua_new(L, &class);
  for (lua_Integer n = 1; n <= count; n++) {
    mj_status status = mj_globset_add(&self->set, mj_lua_push_item(L, 1, n));
    lua_pop(L, 1);
    if (status)
      return mj_lua_return_object(L, status);
  }
  return 1;
}
