/* The guest's standard library. The deadline is checked between Lua instructions, so besides what
 * reaches outside, this must stop whatever could run for long without one. */
#include <lualib.h>

#include "lua/sandbox/sandbox.h"

/* More items than fit in the guest's memory. */
#define MOST_ITEMS ((lua_Integer)(MJ_SANDBOX_MEMORY / 16))

typedef struct {
  const char *library, *name;
  void (*guard)(lua_State *guest); /* sees the arguments first, and may change them or raise */
} guarded_function;

/* Finalizers run with hooks off. */
static void guard_setmetatable(lua_State *guest) {
  if (!lua_istable(guest, 2))
    return;
  lua_pushliteral(guest, "__gc");
  luaL_argcheck(guest, lua_rawget(guest, 2) == LUA_TNIL, 2, "an extension cannot use __gc");
  lua_pop(guest, 1);
}

/* So does the message handler of an error that a hook raised. */
static int call_handler_in_time(lua_State *guest) {
  if (!mj_sandbox_of(guest)->expired) {
    lua_pushvalue(guest, lua_upvalueindex(1));
    lua_insert(guest, 1);
    lua_call(guest, lua_gettop(guest) - 1, 1);
  }
  return 1;
}

static void guard_xpcall(lua_State *guest) {
  luaL_checktype(guest, 2, LUA_TFUNCTION);
  lua_pushvalue(guest, 2);
  lua_pushcclosure(guest, call_handler_in_time, 1);
  lua_replace(guest, 2);
}

/* Repeating nothing takes time but no memory. */
static void guard_rep(lua_State *guest) {
  size_t text, separator;
  luaL_checklstring(guest, 1, &text);
  luaL_optlstring(guest, 3, "", &separator);
  if (luaL_checkinteger(guest, 2) > 1 && !text && !separator) {
    lua_pushinteger(guest, 1);
    lua_replace(guest, 2);
  }
}

/* Without metamethods, these functions do a bounded amount of work for each item. */
static void check_plain_table(lua_State *guest, int index) {
  luaL_checktype(guest, index, LUA_TTABLE);
  static const char *const events[] = {"__index", "__newindex", "__len"};
  for (size_t i = 0; i < MJ_COUNT(events); i++) {
    int type = luaL_getmetafield(guest, index, events[i]);
    luaL_argcheck(guest, type == LUA_TNIL || (type == LUA_TTABLE && i == 0), index,
                  "an extension cannot pass a proxy table here");
    lua_pop(guest, type != LUA_TNIL);
  }
  luaL_argcheck(guest, lua_rawlen(guest, index) <= (lua_Unsigned)MOST_ITEMS, index, "too long");
}

static void guard_list(lua_State *guest) {
  check_plain_table(guest, 1);
}

static void guard_move(lua_State *guest) {
  check_plain_table(guest, 1);
  if (!lua_isnoneornil(guest, 5))
    check_plain_table(guest, 5);
  lua_Number count =
      (lua_Number)luaL_checkinteger(guest, 3) - (lua_Number)luaL_checkinteger(guest, 2);
  luaL_argcheck(guest, count <= (lua_Number)MOST_ITEMS, 3, "too many elements to move");
}

static int compare_in_time(lua_State *guest) {
  mj_sandbox_check_time(guest);
  if (lua_isnil(guest, lua_upvalueindex(1))) {
    lua_pushboolean(guest, lua_compare(guest, 1, 2, LUA_OPLT));
  } else {
    lua_pushvalue(guest, lua_upvalueindex(1));
    lua_insert(guest, 1);
    lua_call(guest, 2, 1);
  }
  return 1;
}

static void guard_sort(lua_State *guest) {
  check_plain_table(guest, 1);
  lua_settop(guest, 2);
  lua_pushcclosure(guest, compare_in_time, 1);
}

static const guarded_function guarded[] = {
    {LUA_GNAME, "setmetatable", guard_setmetatable},
    {LUA_GNAME, "xpcall", guard_xpcall},
    {LUA_STRLIBNAME, "find", mj_sandbox_rehearse_find},
    {LUA_STRLIBNAME, "match", mj_sandbox_rehearse_match},
    {LUA_STRLIBNAME, "gmatch", mj_sandbox_rehearse_gmatch},
    {LUA_STRLIBNAME, "gsub", mj_sandbox_rehearse_gsub},
    {LUA_STRLIBNAME, "rep", guard_rep},
    {LUA_TABLIBNAME, "concat", guard_list},
    {LUA_TABLIBNAME, "insert", guard_list},
    {LUA_TABLIBNAME, "remove", guard_list},
    {LUA_TABLIBNAME, "move", guard_move},
    {LUA_TABLIBNAME, "sort", guard_sort},
};

/* None of the functions that are guarded has upvalues, so each can run in this frame. */
static int call_guarded(lua_State *guest) {
  const guarded_function *function = lua_touserdata(guest, lua_upvalueindex(1));
  mj_sandbox_check_time(guest);
  function->guard(guest);
  return lua_tocfunction(guest, lua_upvalueindex(2))(guest);
}

void mj_sandbox_open_library(lua_State *guest) {
  static const luaL_Reg libraries[] = {
      {LUA_GNAME, luaopen_base},       {LUA_STRLIBNAME, luaopen_string},
      {LUA_TABLIBNAME, luaopen_table}, {LUA_MATHLIBNAME, luaopen_math},
      {LUA_UTF8LIBNAME, luaopen_utf8},
  };
  static const char *const withheld[] = {"collectgarbage", "dofile", "load",
                                         "loadfile",       "print",  "warn"};
  for (size_t i = 0; i < MJ_COUNT(libraries); i++) {
    luaL_requiref(guest, libraries[i].name, libraries[i].func, true);
    lua_pop(guest, 1);
  }
  for (size_t i = 0; i < MJ_COUNT(withheld); i++) {
    lua_pushnil(guest);
    lua_setglobal(guest, withheld[i]);
  }
  for (size_t i = 0; i < MJ_COUNT(guarded); i++) {
    lua_getglobal(guest, guarded[i].library);
    lua_pushlightuserdata(guest, (void *)&guarded[i]);
    lua_getfield(guest, -2, guarded[i].name);
    lua_pushcclosure(guest, call_guarded, 2);
    lua_setfield(guest, -2, guarded[i].name);
    lua_pop(guest, 1);
  }
  lua_getglobal(guest, LUA_STRLIBNAME);
  lua_pushnil(guest);
  lua_setfield(guest, -2, "dump");
  lua_pop(guest, 1);
}
