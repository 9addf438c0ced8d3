/* Recognising a git directory by git's own tests. */
#include <unistd.h>

#include "git/native/native.h"

/* Reads a small file, without its line end. `out` is empty unless `*found`. */
static mj_status read_line(char out[MJ_PATH_SIZE], bool *found, const char *path) {
  MJ_SCOPED(mj_buf) text = {0};
  mj_status status = mj_file_read(&text, AT_FDCWD, path, (mj_read_options){.limit = MJ_MIB});
  mj_str line = status ? MJ_STR("") : mj_str_trim(mj_buf_str(&text), "\r\n");
  mj_path_format(out, "%.*s", MJ_WHOLE(line));
  *found = !status;
  return status == MJ_NO_MEMORY ? status : MJ_OK;
}

static bool is_head(const char *path, mj_str content) {
  char target[sizeof "refs/" - 1];
  ssize_t length = readlink(path, target, sizeof target);
  if (length >= 0)
    return mj_str_equal((mj_str){target, (size_t)length}, MJ_STR("refs/"));
  if (mj_str_take(&content, MJ_STR("ref:")))
    return mj_str_starts(mj_str_trim(content, " \t\r\n"), MJ_STR("refs/"));
  return mj_str_span(content, "0123456789abcdefABCDEF") >= 40;
}

static mj_status try_directory(mj_probe *out, const char *directory) {
  char line[MJ_PATH_SIZE];
  bool found;
  const char *head = MJ_PATH("%s/HEAD", directory);
  MJ_TRY(read_line(line, &found, head));
  if (!is_head(head, mj_str_of(line)))
    return MJ_OK;
  MJ_TRY(read_line(line, &found, MJ_PATH("%s/commondir", directory)));
  mj_path_format(out->git_dir, "%s", directory);
  mj_path_format(out->common_dir, "%s", MJ_PATH_FROM(directory, line));
  if (access(MJ_PATH("%s/objects", out->common_dir), X_OK) == 0 &&
      access(MJ_PATH("%s/refs", out->common_dir), X_OK) == 0)
    out->result = MJ_PROBE_GIT_DIR;
  return MJ_OK;
}

mj_status mj_probe_run(mj_probe *out, const char *entry) {
  struct stat info;
  out->result = MJ_PROBE_NOTHING;
  if (stat(entry, &info) != 0)
    return MJ_OK;
  if (S_ISDIR(info.st_mode))
    return try_directory(out, entry);
  char line[MJ_PATH_SIZE];
  bool is_readable;
  MJ_TRY(read_line(line, &is_readable, entry));
  out->result = is_readable || !S_ISREG(info.st_mode) ? MJ_PROBE_FAULTY : MJ_PROBE_UNREADABLE;
  mj_str target = mj_str_of(line);
  if (!mj_str_take(&target, MJ_STR("gitdir: ")) || !target.len)
    return MJ_OK;
  mj_str start = target.ptr[0] == '/' ? MJ_STR("") : mj_path_directory(mj_str_of(entry));
  return try_directory(out, MJ_PATH("%.*s%s", MJ_WHOLE(start), target.ptr));
}
