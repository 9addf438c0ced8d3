/* Questions put to many files at once, where a call from Lua for each would be too slow. */
#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pool.h"
#include "base/text.h"
#include "lua/functions.h"

enum { ROOT = 1, PATHS };
enum { FILES_PER_TASK = 128 };

typedef enum { ORDINARY, HAS_WORD, IS_LONG, IS_MISSING } outcome;

typedef struct {
  int root;
  size_t bytes, line_bytes;
  mj_strs paths, words;
  outcome *found; /* for each path */
  mj_buf starts[MJ_POOL_MOST_WORKERS];
} search;

static void release_search(void *payload) {
  search *self = payload;
  for (size_t i = 0; i < MJ_COUNT(self->starts); i++)
    mj_buf_free(&self->starts[i]);
}

/* No fstat, which would add a sixth to the time: pread refuses a directory, FIFO or terminal. */
static mj_status read_start(mj_buf *out, const search *self, const char *path) {
  MJ_TRY(MJ_RESERVE(out, self->bytes + 1));
  int fd = openat(self->root, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW);
  if (fd < 0)
    return errno == ENOENT || errno == ENOTDIR ? MJ_MISSING : MJ_IO;
  ssize_t got;
  do
    got = pread(fd, out->items, self->bytes, 0);
  while (got < 0 && errno == EINTR);
  close(fd);
  mj_buf_cut(out, got < 0 ? 0 : (size_t)got);
  return got < 0 ? MJ_IO : MJ_OK;
}

static bool has_long_line(mj_str text, size_t line_bytes) {
  for (mj_str line; text.len >= line_bytes && mj_str_next(&line, &text, '\n');)
    if (line.len >= line_bytes)
      return true;
  return false;
}

static mj_status search_file(void *context, size_t worker, size_t index) {
  search *self = context;
  mj_buf *start = &self->starts[worker];
  outcome *found = &self->found[index];
  *found = ORDINARY;
  mj_buf_cut(start, 0);
  mj_status status = read_start(start, self, self->paths.items[index].ptr);
  if (status == MJ_MISSING)
    *found = IS_MISSING;
  else if (start->count == self->bytes || has_long_line(mj_buf_str(start), self->line_bytes))
    *found = IS_LONG;
  if (!status && mj_text_is_utf16(mj_buf_str(start)))
    status = mj_text_decode(start);
  if (status)
    return status == MJ_NO_MEMORY ? status : MJ_OK;
  mj_buf_lower(start);
  for (size_t i = 0; i < self->words.count && *found != HAS_WORD; i++)
    if (mj_str_contains(mj_buf_str(start), self->words.items[i]))
      *found = HAS_WORD;
  return MJ_OK;
}

static int search_starts(lua_State *L) {
  enum { BYTES = PATHS + 1, WORDS, LINE_BYTES };
  static const char *const names[] = {
      [HAS_WORD] = "word", [IS_LONG] = "long", [IS_MISSING] = "missing"};
  const char *root = mj_lua_check_cstring(L, ROOT);
  search *self = mj_lua_temporary(L, sizeof(search), release_search);
  self->bytes = (size_t)luaL_checkinteger(L, BYTES);
  self->line_bytes = (size_t)luaL_checkinteger(L, LINE_BYTES);
  self->paths = mj_lua_borrow_strs(L, PATHS);
  self->words = mj_lua_borrow_strs(L, WORDS);
  self->found = lua_newuserdatauv(L, self->paths.count * sizeof *self->found, 0);
  MJ_LUA_TRY(L, mj_directory_open(&self->root, AT_FDCWD, root));
  mj_status status = mj_pool_each(search_file, self, self->paths.count, FILES_PER_TASK);
  close(self->root);
  MJ_LUA_TRY(L, status);
  lua_newtable(L);
  for (size_t i = 0; i < self->paths.count; i++)
    if (self->found[i] != ORDINARY) {
      lua_rawgeti(L, PATHS, (lua_Integer)i + 1);
      lua_pushstring(L, names[self->found[i]]);
      lua_rawset(L, -3);
    }
  return 1;
}

#define SECOND 1000000000

static lua_Integer nanoseconds(struct timespec time) {
  return (lua_Integer)((lua_Unsigned)time.tv_sec * SECOND + (lua_Unsigned)time.tv_nsec);
}

/* How long until a write would get another time than `modified`. A file's time moves in the
 * kernel's ticks, or by up to two seconds where the file system keeps only whole ones. */
static lua_Integer wait_for(struct timespec modified, lua_Integer now) {
  lua_Integer tick = modified.tv_nsec ? SECOND / 50 : 2 * (lua_Integer)SECOND + SECOND / 50;
  lua_Integer time = nanoseconds(modified);
  return time > now - tick && time < now + tick ? time + tick - now : 0;
}

mj_str mj_lua_stamp(char room[MJ_LUA_STAMP_SIZE], const struct stat *info) {
  snprintf(room, MJ_LUA_STAMP_SIZE, "%lld %lld %lld/%lld %lld/%lld", (long long)info->st_ino,
           (long long)info->st_size, nanoseconds(info->st_mtim), (long long)info->st_mode,
           (long long)info->st_nlink, nanoseconds(info->st_ctim));
  return mj_str_of(room);
}

static int stamps(lua_State *L) {
  enum { SETTLES = PATHS + 1 };
  mj_str root = mj_lua_check_str(L, ROOT);
  lua_Integer count = mj_lua_check_list(L, PATHS);
  bool settles = lua_toboolean(L, SETTLES);
  mj_buf *path = mj_lua_temporary_buf(L);
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  lua_Integer wait = 0;
  lua_newtable(L);
  for (lua_Integer n = 1; n <= count; n++) {
    mj_str name = mj_lua_push_item(L, PATHS, n);
    MJ_LUA_TRY(L, MJ_BUF_SET(path, root, MJ_STR("/"), name));
    struct stat info;
    if (lstat(path->items, &info) != 0 || S_ISDIR(info.st_mode)) {
      lua_pop(L, 1);
      continue;
    }
    lua_Integer needed = wait_for(info.st_mtim, nanoseconds(now));
    wait = needed > wait ? needed : wait;
    char stamp[MJ_LUA_STAMP_SIZE];
    mj_lua_push_str(L, mj_lua_stamp(stamp, &info));
    lua_rawset(L, -3);
  }
  struct timespec pause = {(time_t)(wait / SECOND), (long)(wait % SECOND)};
  while (settles && nanosleep(&pause, &pause) != 0 && errno == EINTR)
    continue;
  return 1;
}

static int times(lua_State *L) {
  struct stat info;
  if (lstat(mj_lua_check_cstring(L, 1), &info) != 0)
    return 0;
  lua_pushinteger(L, nanoseconds(info.st_ctim));
  lua_pushinteger(L, nanoseconds(info.st_mtim));
  return 2;
}

/* Linux takes files' times from a clock that lags by a tick or two. */
#ifdef CLOCK_REALTIME_COARSE
#define FILE_CLOCK CLOCK_REALTIME_COARSE
#else
#define FILE_CLOCK CLOCK_REALTIME
#endif

static int file_clock(lua_State *L) {
  enum { MOST_PAUSES = 50 }; /* the clock may be set back meanwhile */
  struct timespec asked, now, pause = {.tv_nsec = SECOND / 1000};
  int pauses = lua_toboolean(L, 1) ? MOST_PAUSES : 0;
  clock_gettime(CLOCK_REALTIME, &asked);
  while (clock_gettime(FILE_CLOCK, &now) == 0 && nanoseconds(now) <= nanoseconds(asked) && pauses--)
    nanosleep(&pause, NULL);
  lua_pushinteger(L, nanoseconds(now));
  return 1;
}

const luaL_Reg mj_lua_survey_functions[] = {
    {"clock", file_clock}, {"search_starts", search_starts}, {"stamps", stamps}, {"times", times},
    {NULL, NULL},
};
