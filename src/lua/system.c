/* What Lua's os and io libraries lack: prompt input, terminals, a fine clock, UTC and randomness.
 */
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>

#include "base/publish.h"
#include "lua/functions.h"

enum { INPUT_CHUNK = 64 * 1024 };

/* Unlike io.read, it returns what has come so far, so that a pipe is answered as it is fed. */
static int read_input(lua_State *L) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  if (!lua_isnoneornil(L, 1) && poll(&input, 1, (int)luaL_checkinteger(L, 1)) == 0)
    return mj_lua_fail(L, MJ_FAIL(MJ_LIMIT, "nothing came in time"));
  size_t enough = (size_t)luaL_optinteger(L, 2, 0);
  mj_buf *chunk = mj_lua_temporary_buf(L);
  bool ended;
  do
    MJ_LUA_TRY(L, mj_file_read_some(&ended, chunk, STDIN_FILENO, INPUT_CHUNK));
  while (!ended && chunk->count < enough && poll(&input, 1, 0) > 0);
  return mj_lua_return_text(L, MJ_OK, chunk);
}

static int is_terminal(lua_State *L) {
  lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
  return 1;
}

static int columns(lua_State *L) {
  struct winsize size;
  if (ioctl((int)luaL_checkinteger(L, 1), TIOCGWINSZ, &size) == 0 && size.ws_col)
    lua_pushinteger(L, size.ws_col);
  else
    luaL_pushfail(L);
  return 1;
}

static int fit(lua_State *L) {
  mj_str text = mj_lua_check_str(L, 1);
  lua_Integer most = luaL_optinteger(L, 2, LUA_MAXINTEGER), width = 0;
  size_t at = 0;
  while (at < text.len) {
    utf8proc_int32_t point;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.ptr + at,
                                               (utf8proc_ssize_t)(text.len - at), &point);
    int own = length > 0 ? utf8proc_charwidth(point) : 1;
    if (width + own > most)
      break;
    width += own;
    at += length > 0 ? (size_t)length : 1;
  }
  lua_pushinteger(L, width);
  lua_pushinteger(L, (lua_Integer)at);
  return 2;
}

static int microseconds(lua_State *L) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  lua_pushinteger(L, (lua_Integer)now.tv_sec * 1000000 + now.tv_nsec / 1000);
  return 1;
}

static int sleep_for(lua_State *L) {
  lua_Integer milliseconds = luaL_checkinteger(L, 1);
  nanosleep(
      &(struct timespec){(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000},
      NULL);
  return 0;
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

const luaL_Reg mj_lua_system_functions[] = {
    {"block_signal", block_signal},
    {"columns", columns},
    {"fit", fit},
    {"is_terminal", is_terminal},
    {"microseconds", microseconds},
    {"midnight_utc", midnight_utc},
    {"random", random_integer},
    {"read_input", read_input},
    {"sleep", sleep_for},
    {NULL, NULL},
};
