/* Changes and exclusions as Lua tables. A side is the string "<octal mode> <hex id>". */
#include <stdio.h>

#include "lua/functions.h"

const char *const mj_lua_statuses[] = {
    [MJ_ADDED] = "added",           [MJ_MODIFIED] = "modified",
    [MJ_DELETED] = "deleted",       [MJ_RENAMED] = "renamed",
    [MJ_TYPECHANGE] = "typechange", [MJ_CONFLICTED] = "conflicted",
    [MJ_UNTRACKED] = "untracked",   NULL,
};

void mj_lua_push_side(lua_State *L, const mj_side *side) {
  char text[sizeof "100644 " + sizeof side->id.hex];
  if (!side->mode || !side->id.hex[0]) {
    lua_pushnil(L);
    return;
  }
  snprintf(text, sizeof text, "%06o %s", (unsigned)side->mode & 0777777U, side->id.hex);
  lua_pushstring(L, text);
}

void mj_lua_push_changes(lua_State *L, const mj_changes *changes) {
  mj_lua_new_list(L, changes->list.count);
  for (size_t i = 0; i < changes->list.count; i++) {
    const mj_change *change = &changes->list.items[i];
    lua_createtable(L, 0, 4);
    mj_lua_set_str(L, "path", change->path);
    mj_lua_set_str(L, "status", mj_str_of(mj_lua_statuses[change->status]));
    mj_lua_set_str(L, "from", change->renamed_from);
    mj_lua_push_side(L, &change->before);
    lua_setfield(L, -2, "before");
    mj_lua_push_side(L, &change->after);
    lua_setfield(L, -2, "after");
    if (change->shown_as) {
      lua_pushinteger(L, (lua_Integer)change->shown_as);
      lua_setfield(L, -2, "shown_as");
    }
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static mj_side check_side(lua_State *L, int index, const char *name) {
  mj_str text = mj_lua_push_field(L, index, name);
  mj_str mode = MJ_STR("0");
  mj_str_next(&mode, &text, ' ');
  return (mj_side){mj_id_of_hex(text), (uint32_t)strtoul(mode.ptr, NULL, 8)};
}

mj_change mj_lua_check_change(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  int status = mj_lua_choice(L, index, "status", mj_lua_statuses);
  mj_change change = {.status = (mj_change_status)status};
  change.path = mj_lua_push_field(L, index, "path");
  change.renamed_from = mj_lua_push_field(L, index, "from");
  change.before = check_side(L, index, "before");
  change.after = check_side(L, index, "after");
  lua_getfield(L, index, "shown_as");
  change.shown_as = (size_t)lua_tointeger(L, -1);
  if (status < 0 || !change.path.len || change.shown_as > change.path.len)
    luaL_error(L, "a change needs a path and a status, and can be shown only as part of its path");
  if (!change.after.mode && change.status != MJ_DELETED)
    change.after.mode = MJ_MODE_FILE; /* it is there, but nobody has looked at it */
  return change;
}

void mj_lua_push_verdict(lua_State *L, mj_verdict verdict) {
  lua_createtable(L, 0, 5);
  mj_lua_set_str(L, "source", verdict.rule->source->name);
  mj_lua_set_str(L, "file", verdict.file);
  mj_lua_set_line(L, verdict.line);
  if (verdict.rule->extent == MJ_EXTENT_REGION)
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
