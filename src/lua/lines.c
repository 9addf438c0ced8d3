/* Fingerprints of lines, their diff, and matching. Here lines count from 1. */
#include "diff/lines.h"

#include "lua/functions.h"

/* `prints` is a Lua string, so a NUL follows it. */
static bool are_prints(mj_str prints) {
  return prints.len % MJ_PRINT_SIZE == 0 && prints.len / MJ_PRINT_SIZE <= MJ_MOST_LINES &&
         strspn(prints.ptr, MJ_PRINT_ALPHABET) == prints.len;
}

static mj_str check_prints(lua_State *L, int index) {
  mj_str prints = mj_lua_check_str(L, index);
  luaL_argcheck(L, are_prints(prints), index, "fingerprints expected");
  return prints;
}

/* Pushes a field of item `n` of the list at `list`, and returns its type. No metamethod runs, so
 * the list keeps a string alive. */
static int push_field(lua_State *L, int list, size_t n, const char *name) {
  luaL_argcheck(L, lua_rawgeti(L, list, (lua_Integer)n + 1) == LUA_TTABLE, list, "tables expected");
  lua_pushstring(L, name);
  return lua_rawget(L, -2);
}

static mj_str prints_field(lua_State *L, int list, size_t n, const char *name, bool may_be_edge) {
  mj_str prints = {0};
  if (push_field(L, list, n, name) == LUA_TSTRING)
    prints.ptr = lua_tolstring(L, -1, &prints.len);
  if (!prints.ptr || !(are_prints(prints) || (may_be_edge && mj_str_equal(prints, MJ_PRINT_EDGE))))
    luaL_argerror(L, list, lua_pushfstring(L, "'%s' must be fingerprints", name));
  lua_pop(L, 2);
  return prints;
}

static int32_t number_field(lua_State *L, int list, size_t n, const char *name) {
  int is_whole = push_field(L, list, n, name) == LUA_TNUMBER;
  lua_Integer number = is_whole ? lua_tointegerx(L, -1, &is_whole) : 0;
  if (!is_whole || number < 0 || number > MJ_MOST_LINES)
    luaL_argerror(L, list, lua_pushfstring(L, "'%s' must be a number of lines", name));
  lua_pop(L, 2);
  return (int32_t)number;
}

static int fingerprints(lua_State *L) {
  mj_str content = mj_lua_check_str(L, 1);
  if (!mj_has_lines(content)) {
    luaL_pushfail(L);
    return 1;
  }
  mj_buf *prints = mj_lua_temporary_buf(L);
  mj_lua_must(L, mj_fingerprints(prints, content));
  mj_lua_push_str(L, mj_buf_str(prints));
  return 1;
}

static void release_arena(void *arena) {
  mj_arena_free(arena);
}

static int diff(lua_State *L) {
  mj_str old = check_prints(L, 1), new = check_prints(L, 2);
  mj_hunk *hunks;
  size_t count;
  mj_lua_must(
      L, mj_diff(&hunks, &count, mj_lua_temporary(L, sizeof(mj_arena), release_arena), old, new));
  mj_lua_new_list(L, count);
  for (size_t i = 0; i < count; i++) {
    lua_createtable(L, 0, 4);
    mj_lua_set_integer(L, "old_first", hunks[i].old.first + 1);
    mj_lua_set_integer(L, "old_count", hunks[i].old.count);
    mj_lua_set_integer(L, "first", hunks[i].new.first + 1);
    mj_lua_set_integer(L, "count", hunks[i].new.count);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int match(lua_State *L) {
  enum { PRINTS = 1, CHANGES, PREFERRED };
  mj_str prints = check_prints(L, PRINTS);
  size_t change_count = (size_t)mj_lua_check_list(L, CHANGES), total = 0;
  size_t range_count = lua_isnoneornil(L, PREFERRED) ? 0 : (size_t)mj_lua_check_list(L, PREFERRED);
  mj_written *changes = lua_newuserdatauv(L, change_count * sizeof *changes, 0);
  mj_range *ranges = lua_newuserdatauv(L, range_count * sizeof *ranges, 0);
  for (size_t i = 0; i < change_count; i++) {
    changes[i] = (mj_written){
        prints_field(L, CHANGES, i, "before", true), prints_field(L, CHANGES, i, "lines", false),
        prints_field(L, CHANGES, i, "after", true), number_field(L, CHANGES, i, "at") - 1};
    total += (changes[i].before.len + changes[i].lines.len + changes[i].after.len) / MJ_PRINT_SIZE;
    luaL_argcheck(L, total <= MJ_MOST_LINES, CHANGES, "more than 2^26 lines");
  }
  for (size_t i = 0; i < range_count; i++) {
    ranges[i].first = number_field(L, PREFERRED, i, "first") - 1;
    ranges[i].count = number_field(L, PREFERRED, i, "count");
    luaL_argcheck(L, !i || ranges[i - 1].first <= ranges[i].first, PREFERRED, "not sorted");
  }

  const int32_t *owners;
  mj_arena *arena = mj_lua_temporary(L, sizeof(mj_arena), release_arena);
  mj_lua_must(L, mj_match(&owners, arena, prints, changes, change_count, ranges, range_count));
  lua_newtable(L);
  for (int32_t first = 0, end = 0, found = 0; first < mj_prints_count(prints); first = end) {
    while (end < mj_prints_count(prints) && owners[end] == owners[first])
      end++;
    if (owners[first]) {
      lua_createtable(L, 0, 3);
      mj_lua_set_integer(L, "change", owners[first]);
      mj_lua_set_integer(L, "first", first + 1);
      mj_lua_set_integer(L, "count", end - first);
      lua_rawseti(L, -2, ++found);
    }
  }
  return 1;
}

const luaL_Reg mj_lua_line_functions[] = {
    {"fingerprints", fingerprints}, {"diff", diff}, {"match", match}, {NULL, NULL}};
