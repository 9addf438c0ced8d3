/* Changes as Lua tables. A side is the string "<octal mode> <hex id>". */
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
      mj_lua_set_integer(L, "shown_as", (lua_Integer)change->shown_as);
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
