/* One call into an extension: a fresh guest runs its code, and then one of its functions. */
#include "lua/functions.h"
#include "lua/sandbox/sandbox.h"

/* The arguments of `sandbox`, on the host's stack. Those for the extension's function follow. */
enum { CODE = 1, SECONDS, KEYS, ARGUMENTS };

static int note_line(lua_State *guest) {
  mj_sandbox *sandbox = mj_sandbox_of(guest);
  lua_Debug frame;
  sandbox->line = 0;
  for (int level = 1; sandbox->line <= 0 && lua_getstack(guest, level, &frame); level++)
    if (lua_getinfo(guest, "l", &frame))
      sandbox->line = frame.currentline;
  return 1;
}

/* Runs in the guest. */
static int run_extension(lua_State *guest) {
  mj_sandbox *sandbox = mj_sandbox_of(guest);
  lua_State *host = sandbox->host;
  size_t length;
  const char *code = lua_tolstring(host, CODE, &length);
  mj_sandbox_open_library(guest);
  if (luaL_loadbufferx(guest, code, length, "=extension", "t") != LUA_OK)
    return lua_error(guest);
  lua_call(guest, 0, 1);
  if (lua_isnil(host, KEYS))
    return 1;

  mj_sandbox_copy(sandbox, guest, host, KEYS, 1);
  for (lua_Integer n = 1; lua_rawgeti(guest, 2, n) != LUA_TNIL; n++) {
    lua_gettable(guest, 1);
    lua_replace(guest, 1);
  }
  lua_settop(guest, 1);
  mj_sandbox_copy(sandbox, guest, host, ARGUMENTS, sandbox->arguments);
  lua_call(guest, sandbox->arguments, LUA_MULTRET);
  return lua_gettop(guest);
}

static void release(void *payload) {
  mj_sandbox *sandbox = payload;
  if (sandbox->guest)
    lua_close(sandbox->guest);
}

static int push_failure(lua_State *host, mj_sandbox *sandbox, int status) {
  lua_pushboolean(host, false);
  if (sandbox->expired)
    lua_pushnil(host);
  else if (status == LUA_ERRMEM)
    lua_pushfstring(host, "ran past the memory limit of %d MiB", (int)(MJ_SANDBOX_MEMORY >> 20));
  else if (lua_type(sandbox->guest, -1) == LUA_TSTRING)
    lua_pushfstring(host, "%s", lua_tostring(sandbox->guest, -1));
  else
    lua_pushfstring(host, "raised a %s value", luaL_typename(sandbox->guest, -1));
  lua_pushinteger(host, sandbox->line);
  return 3;
}

static int run(lua_State *host) {
  luaL_checktype(host, CODE, LUA_TSTRING);
  lua_Number seconds = luaL_checknumber(host, SECONDS);
  luaL_checkany(host, KEYS);
  int arguments = lua_gettop(host) - KEYS;
  lua_State *lent = lua_newthread(host);
  mj_sandbox *sandbox = mj_lua_temporary(host, sizeof(mj_sandbox), release);
  *sandbox = (mj_sandbox){
      .host = host, .lent = lent, .arguments = arguments, .host_top = lua_gettop(host)};
  lua_State *guest = sandbox->guest = mj_sandbox_new_guest(sandbox, seconds);
  if (!guest)
    return luaL_error(host, "not enough memory");

  lua_pushcfunction(guest, note_line);
  lua_pushcfunction(guest, run_extension);
  int status = lua_pcall(guest, 0, LUA_MULTRET, 1);
  lua_settop(host, sandbox->host_top);
  if (status != LUA_OK || sandbox->expired)
    return push_failure(host, sandbox, status);
  int results = lua_gettop(guest) - 1;
  lua_pushboolean(host, true);
  mj_sandbox_copy(sandbox, host, guest, 2, results);
  return 1 + results;
}

const luaL_Reg mj_lua_sandbox_functions[] = {{"sandbox", run}, {NULL, NULL}};
