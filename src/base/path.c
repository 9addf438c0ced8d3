#include "base/path.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

char *mj_path_format(char out[MJ_PATH_SIZE], const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(out, MJ_PATH_SIZE, format, arguments);
  va_end(arguments);
  return out;
}

bool mj_path_climbs(mj_str path) {
  for (size_t at = mj_str_find(path, '.'); at + 1 < path.len; at++)
    if (path.ptr[at] == '.' && path.ptr[at + 1] == '.' && (!at || path.ptr[at - 1] == '/') &&
        (at + 2 == path.len || path.ptr[at + 2] == '/'))
      return true;
  return false;
}

bool mj_path_within(mj_str path, mj_str top) {
  return mj_str_starts(path, top) &&
         (path.len == top.len || path.ptr[top.len] == '/' || mj_path_is_directory(top));
}

mj_status mj_path_normalize(mj_buf *out, mj_str path) {
  if (mj_str_has(path, '\0'))
    return MJ_FAIL(MJ_REFUSED, "holds a NUL byte");
  if (mj_str_starts(path, MJ_STR("/")))
    return MJ_FAIL(MJ_REFUSED, "is absolute, so it counts as outside the work tree");
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  for (mj_str segment; mj_str_next(&segment, &path, '/');) {
    if (mj_str_equal(segment, MJ_STR(".."))) {
      if (!out->count)
        return MJ_FAIL(MJ_REFUSED, "leads outside the work tree");
      size_t parent = mj_path_directory(mj_buf_str(out)).len;
      mj_buf_cut(out, parent ? parent - 1 : 0);
    } else if (segment.len && !mj_str_equal(segment, MJ_STR("."))) {
      if (out->count)
        MJ_TRY(mj_buf_add_byte(out, '/'));
      MJ_TRY(mj_buf_add(out, segment));
    }
  }
  return MJ_OK;
}

mj_status mj_path_resolve(mj_buf *out, const char *path) {
  char existing[PATH_MAX];
  char resolved[PATH_MAX];
  size_t len = strlen(path);
  if (len >= sizeof existing)
    return MJ_FAIL(MJ_REFUSED, "is too long for a path");
  memcpy(existing, path, len + 1);

  struct stat info;
  while (len && lstat(existing, &info) != 0) {
    len = mj_path_directory((mj_str){existing, len - 1}).len;
    len -= len > 1;
    existing[len] = '\0';
  }
  if (!realpath(len ? existing : ".", resolved)) {
    mj_error_set(errno, "has a link that leads nowhere");
    return MJ_REFUSED;
  }
  mj_str rest = mj_str_trim(mj_str_of(path + len), "/");
  bool needs_slash = rest.len && !mj_path_is_directory(mj_str_of(resolved));
  return MJ_BUF_SET(out, mj_str_of(resolved), needs_slash ? MJ_STR("/") : MJ_STR(""), rest);
}
