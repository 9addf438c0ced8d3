/* Paths as text. A "directory" here is empty, for the root, or ends in a slash. */
#pragma once

#include <limits.h>

#include "base/buf.h"

enum { MJ_PATH_SIZE = PATH_MAX + 1 };

/* Returns `out`. A path that does not fit is cut to a length that every system call refuses. */
char *mj_path_format(char out[MJ_PATH_SIZE], const char *format, ...) MJ_PRINTF(2, 3);

/* Such a path that lasts to the end of the block. In a loop over files, a reused mj_buf is quicker.
 * MJ_WHOLE gives the arguments for a "%.*s". */
#define MJ_PATH(...) mj_path_format((char[MJ_PATH_SIZE]){0}, __VA_ARGS__)
#define MJ_WHOLE(str) (int)(str).len, (str).ptr

/* `path` if it is absolute, and else that path from `start`. */
#define MJ_PATH_FROM(start, path) (*(path) == '/' ? (path) : MJ_PATH("%s/%s", (start), (path)))

static inline mj_str mj_path_directory(mj_str path) {
  while (path.len && path.ptr[path.len - 1] != '/')
    path.len--;
  return path;
}

/* The directory that holds a file or a directory other than the root. */
static inline mj_str mj_path_parent(mj_str path) {
  return mj_path_directory(mj_str_first(path, path.len - 1));
}

static inline mj_str mj_path_name(mj_str path) {
  return mj_str_skip(path, mj_path_directory(path).len);
}

static inline bool mj_path_is_directory(mj_str path) {
  return path.len && path.ptr[path.len - 1] == '/';
}

/* Whether one of the path's segments is "..". */
bool mj_path_climbs(mj_str path);

/* Whether `path` is `top` or lies beneath it. It compares text, and follows no link. */
bool mj_path_within(mj_str path, mj_str top);

/* Drops empty and "." segments and applies "..". MJ_REFUSED where the path is absolute or climbs
 * above its start. The start itself comes out empty. */
mj_status mj_path_normalize(mj_buf *out, mj_str path);

/* Makes `path` absolute and follows its links, as far as it exists. MJ_REFUSED where a link
 * leads nowhere. */
mj_status mj_path_resolve(mj_buf *out, const char *path);
