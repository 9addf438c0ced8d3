/* The tables that say what was excluded, and why. */
#include "lua/functions.h"

void mj_lua_push_verdict(lua_State *L, mj_verdict verdict) {
  lua_createtable(L, 0, 5);
  mj_lua_set_str(L, "source", verdict.rule->source->name);
  mj_lua_set_str(L, "file", verdict.file);
  mj_lua_set_line(L, verdict.line);
  if (verdict.rule->source->extent == MJ_EXTENT_REGION)
    mj_lua_set_str(L, "mode", MJ_STR("region"));
  mj_lua_push_str(L, verdict.pattern);
  lua_setfield(L, -2, "pattern");
}

void mj_lua_count(lua_State *L, int index, mj_verdict verdict) {
  const char *name = verdict.rule->source->name.ptr;
  index = lua_absindex(L, index);
  lua_getfield(L, index, name);
  lua_pushinteger(L, lua_tointeger(L, -1) + 1);
  lua_setfield(L, index, name);
  lua_pop(L, 1);
}

void mj_lua_result_start(lua_State *L) {
  lua_createtable(L, 0, 7);
  lua_newtable(L);
  lua_setfield(L, -2, "excluded");
  lua_newtable(L);
  lua_setfield(L, -2, "counts");
}

void mj_lua_result_exclude(lua_State *L, mj_str path, mj_verdict verdict) {
  lua_getfield(L, -1, "counts");
  mj_lua_count(L, -1, verdict);
  lua_getfield(L, -2, "excluded");
  mj_lua_push_verdict(L, verdict);
  mj_lua_set_str(L, "path", path);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  lua_pop(L, 2);
}

void mj_lua_result_set_parts(lua_State *L, const mj_parted *parted, mj_str within) {
  mj_lua_new_list(L, parted->work.count);
  for (size_t i = 0; i < parted->work.count; i++) {
    mj_lua_push_str(L, mj_str_skip(parted->work.items[i].path, within.len));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "files");
  for (size_t i = 0; i < parted->excluded.count; i++) {
    const mj_exclusion *exclusion = &parted->excluded.items[i];
    mj_lua_result_exclude(L, mj_str_skip(exclusion->path, within.len), exclusion->verdict);
  }
}

void mj_lua_result_set_changes(lua_State *L, const mj_parted *parted, mj_str within) {
  mj_lua_new_list(L, parted->work.count);
  for (size_t i = 0; i < parted->work.count; i++) {
    const mj_work *work = &parted->work.items[i];
    lua_createtable(L, 0, 2);
    mj_lua_push_str(L, mj_str_skip(work->path, within.len));
    lua_setfield(L, -2, "path");
    lua_pushstring(L, mj_lua_statuses[work->status]);
    lua_setfield(L, -2, "status");
    if (work->renamed_from.len)
      mj_lua_set_str(L, "from", mj_str_skip(work->renamed_from, within.len));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "changes");
}

void mj_lua_result_set_backend(lua_State *L, const char *fallback_reason) {
  mj_lua_set_str(L, "backend", *fallback_reason ? MJ_STR("command") : MJ_STR("native"));
  mj_lua_set_str(L, "backend_reason", mj_str_of(fallback_reason));
}
