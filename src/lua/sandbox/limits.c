/* The guest's deadline and its allowance of memory. */
#include <time.h>

#include "lua/sandbox/sandbox.h"

/* One instruction can be slow, as when it compares two long strings. So once the guest has a large
 * block, the clock is read more often. */
enum {
  INSTRUCTIONS_BETWEEN_CHECKS = 100,
  INSTRUCTIONS_WITH_LARGE_BLOCK = 4,
  LARGE_BLOCK = 1 << 21
};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void on_count(lua_State *guest, lua_Debug *event) {
  (void)event;
  mj_sandbox_check_time(guest);
}

/* From the deadline on, every instruction raises: so each pcall that catches it unwinds in turn. */
void mj_sandbox_check_time(lua_State *guest) {
  mj_sandbox *sandbox = mj_sandbox_of(guest);
  if (now() < sandbox->deadline)
    return;
  sandbox->expired = true;
  lua_sethook(guest, on_count, LUA_MASKCOUNT, 1);
  luaL_error(guest, "out of time");
}

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  mj_sandbox *sandbox = context;
  size_t others = sandbox->used - (block ? old_size : 0);
  if (!new_size) {
    free(block);
    sandbox->used = others;
    return NULL;
  }
  void *resized = new_size <= MJ_SANDBOX_MEMORY - others ? realloc(block, new_size) : NULL;
  if (resized)
    sandbox->used = others + new_size;
  if (new_size >= LARGE_BLOCK && !sandbox->expired)
    lua_sethook(sandbox->guest, on_count, LUA_MASKCOUNT, INSTRUCTIONS_WITH_LARGE_BLOCK);
  return resized;
}

lua_State *mj_sandbox_new_guest(mj_sandbox *sandbox, double seconds) {
  sandbox->deadline = now() + seconds;
#if LUA_VERSION_NUM >= 505
  lua_State *guest = lua_newstate(allocate, sandbox, luaL_makeseed(sandbox->host));
#else
  lua_State *guest = lua_newstate(allocate, sandbox);
#endif
  if (guest)
    lua_sethook(guest, on_count, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
  return guest;
}
