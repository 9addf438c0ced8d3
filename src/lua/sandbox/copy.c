/* Values on their way between the host and the guest. */
#include "lua/sandbox/sandbox.h"

enum { DEEPEST = 100, STACK_ROOM = 8, COST_OF_A_VALUE = 32 };

typedef struct {
  mj_sandbox *sandbox;
  lua_State *to, *from;
  size_t cost; /* a string or a table costs each time it is met, as each time it is copied */
} copier;

static int defined_at(lua_State *host) {
  lua_pushvalue(host, lua_upvalueindex(1));
  return 1;
}

/* Runs in the host. The guest's stack holds the arguments. */
static int run_lent_function(lua_State *host) {
  mj_sandbox *sandbox = lua_touserdata(host, 1);
  lua_pushvalue(sandbox->lent, (int)lua_tointeger(host, 2));
  lua_settop(host, 0);
  lua_xmove(sandbox->lent, host, 1);
  mj_sandbox_copy(sandbox, host, sandbox->guest, 1, lua_gettop(sandbox->guest));
  lua_call(host, lua_gettop(host) - 1, LUA_MULTRET);
  return lua_gettop(host);
}

/* Runs in the guest. */
static int call_host(lua_State *guest) {
  mj_sandbox *sandbox = mj_sandbox_of(guest);
  lua_State *host = sandbox->host;
  int arguments = lua_gettop(guest);
  lua_settop(host, sandbox->host_top);
  lua_pushcfunction(host, run_lent_function);
  lua_pushlightuserdata(host, sandbox);
  lua_pushinteger(host, lua_tointeger(guest, lua_upvalueindex(1)));
  bool failed = lua_pcall(host, 2, LUA_MULTRET, 0) != LUA_OK;
  lua_settop(guest, arguments);
  mj_sandbox_check_time(guest);
  int results = lua_gettop(host) - sandbox->host_top;
  mj_sandbox_copy(sandbox, guest, host, sandbox->host_top + 1, results);
  return failed ? lua_error(guest) : results;
}

static void copy_function(copier *c, int index) {
  lua_State *lent = c->sandbox->lent;
  if (c->from == c->sandbox->guest) {
    lua_Debug info;
    lua_pushvalue(c->from, index);
    lua_getinfo(c->from, ">S", &info);
    lua_pushinteger(c->to, info.linedefined);
    lua_pushcclosure(c->to, defined_at, 1);
    return;
  }
  if (!lua_checkstack(lent, 2))
    luaL_error(c->to, "too many functions in use");
  lua_pushvalue(c->from, index);
  lua_xmove(c->from, lent, 1);
  lua_pushinteger(c->to, lua_gettop(lent));
  lua_pushcclosure(c->to, call_host, 1);
}

static void copy_value(copier *c, int index, int depth);

static void copy_table(copier *c, int index, int depth) {
  if (depth == DEEPEST)
    luaL_error(c->to, "a table holds itself, or is nested more than %d deep", DEEPEST);
  lua_newtable(c->to);
  for (lua_pushnil(c->from); lua_next(c->from, index); lua_pop(c->from, 1)) {
    int value = lua_gettop(c->from);
    copy_value(c, value - 1, depth + 1);
    copy_value(c, value, depth + 1);
    if (lua_isnil(c->to, -2))
      lua_pop(c->to, 2);
    else
      lua_rawset(c->to, -3);
  }
}

static void copy_value(copier *c, int index, int depth) {
  int type = lua_type(c->from, index);
  mj_str text = {0};
  if (type == LUA_TSTRING)
    text.ptr = lua_tolstring(c->from, index, &text.len);
  c->cost += COST_OF_A_VALUE + text.len;
  if (c->cost > MJ_SANDBOX_MEMORY || !lua_checkstack(c->to, STACK_ROOM) ||
      !lua_checkstack(c->from, STACK_ROOM))
    luaL_error(c->to, "not enough memory");

  if (type == LUA_TSTRING)
    mj_lua_push_str(c->to, text);
  else if (type == LUA_TTABLE)
    copy_table(c, index, depth);
  else if (type == LUA_TFUNCTION)
    copy_function(c, index);
  else if (type == LUA_TBOOLEAN)
    lua_pushboolean(c->to, lua_toboolean(c->from, index));
  else if (lua_isinteger(c->from, index))
    lua_pushinteger(c->to, lua_tointeger(c->from, index));
  else if (type == LUA_TNUMBER)
    lua_pushnumber(c->to, lua_tonumber(c->from, index));
  else
    lua_pushnil(c->to);
}

void mj_sandbox_copy(mj_sandbox *sandbox, lua_State *to, lua_State *from, int first, int count) {
  copier c = {sandbox, to, from, 0};
  for (int i = 0; i < count; i++)
    copy_value(&c, first + i, 0);
}
