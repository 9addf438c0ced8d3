/* What Lua's os and io libraries lack: prompt input, terminals, a fine clock, UTC and randomness.
 */
#include <poll.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/publish.h"
#include "git/native/libgit2.h"
#include "lua/functions.h"

enum { INPUT_CHUNK = 64 * 1024 };

/* Unlike io.read, it returns what has come so far, so that a pipe is answered as it is fed. */
static int read_input(lua_State *L) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  if (!lua_isnoneornil(L, 1) && poll(&input, 1, (int)luaL_checkinteger(L, 1)) == 0)
    return mj_lua_fail(L, MJ_FAIL(MJ_LIMIT, "nothing came in time"));
  mj_buf *chunk = mj_lua_temporary_buf(L);
  bool ended;
  MJ_LUA_TRY(L, mj_file_read_some(&ended, chunk, STDIN_FILENO, INPUT_CHUNK));
  mj_lua_push_str(L, mj_buf_str(chunk));
  return 1;
}

static int is_terminal(lua_State *L) {
  lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
  return 1;
}

static int microseconds(lua_State *L) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  lua_pushinteger(L, (lua_Integer)now.tv_sec * 1000000 + now.tv_nsec / 1000);
  return 1;
}

/* os.time reads a date in the local zone. timegm moves one such as February 30 into March. */
static int midnight_utc(lua_State *L) {
  int month = (int)luaL_checkinteger(L, 2) - 1, day = (int)luaL_checkinteger(L, 3);
  struct tm date = {
      .tm_year = (int)luaL_checkinteger(L, 1) - 1900, .tm_mon = month, .tm_mday = day};
  time_t seconds = timegm(&date);
  if (seconds != -1 && date.tm_mon == month && date.tm_mday == day)
    lua_pushinteger(L, seconds);
  else
    luaL_pushfail(L);
  return 1;
}

static int random_integer(lua_State *L) {
  lua_Integer value;
  MJ_LUA_TRY(L, mj_random(&value, sizeof value));
  lua_pushinteger(L, value);
  return 1;
}

static int block_signal(lua_State *L) {
  static const char *const names[] = {"file-size", "pipe", NULL};
  static const int numbers[] = {SIGXFSZ, SIGPIPE};
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, numbers[luaL_checkoption(L, 1, NULL, names)]);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  return 0;
}

static void let_go(void *holder) {
  mj_libgit2_let_go(holder);
}

static int start_libgit2(lua_State *L) {
  static const mj_class class = {"mjchanged.libgit2", sizeof(mj_libgit2_holder), let_go, NULL};
  mj_libgit2_start_ahead(mj_lua_new(L, &class));
  return 1;
}

const luaL_Reg mj_lua_system_functions[] = {
    {"block_signal", block_signal}, {"start_libgit2", start_libgit2},
    {"is_terminal", is_terminal},   {"microseconds", microseconds},
    {"midnight_utc", midnight_utc}, {"random", random_integer},
    {"read_input", read_input},     {NULL, NULL},
};
