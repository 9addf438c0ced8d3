#include "git/ignore.h"

#include "base/path.h"
#include "base/text.h"
#include "git/syntax.h"

static mj_str without_trailing_spaces(mj_str line) {
  size_t kept = 0;
  for (size_t i = 0; i < line.len; i++) {
    if (line.ptr[i] == '\\' && i + 1 < line.len)
      kept = ++i + 1;
    else if (line.ptr[i] != ' ')
      kept = i + 1;
  }
  return mj_str_first(line, kept);
}

static mj_status add_line(mj_ignore *ignore, mj_buf *glob, mj_str text) {
  text = without_trailing_spaces(mj_str_first(text, mj_str_find(text, '\0')));
  if (!text.len || text.ptr[0] == '#')
    return MJ_OK;
  mj_ignore_line line = {.negated = mj_str_take(&text, MJ_STR("!"))};
  line.directories_only = mj_path_is_directory(text);
  text.len -= line.directories_only;
  MJ_TRY(mj_git_pattern(glob, MJ_STR(""), text));
  if (ignore->folds)
    mj_buf_lower(glob);
  MJ_TRY(MJ_PUSH(&ignore->lines, line));
  return mj_globset_add(&ignore->set, mj_buf_str(glob));
}

mj_status mj_ignore_add(mj_ignore *ignore, mj_str text) {
  mj_buf glob = {0};
  mj_status status = MJ_OK;
  mj_str_take(&text, MJ_UTF8_BOM);
  for (mj_str line; !status && mj_git_next_line(&line, &text);)
    status = add_line(ignore, &glob, line);
  mj_buf_free(&glob);
  return status;
}

mj_status mj_ignore_test(bool *ignored, mj_glob_cursor *cursor, const mj_ignore *innermost,
                         mj_str path, bool is_directory) {
  *ignored = false;
  for (const mj_ignore *file = innermost; file; file = file->outer) {
    if (!file->lines.count)
      continue;
    mj_str relative = mj_str_skip(path, file->directory_length);
    MJ_TRY(mj_glob_all(cursor, &file->set, relative, MJ_MATCH_PATH));
    for (size_t i = 0; i < cursor->found.count; i++) {
      mj_ignore_line line = file->lines.items[cursor->found.items[i]];
      if (is_directory || !line.directories_only) {
        *ignored = !line.negated;
        return MJ_OK;
      }
    }
  }
  return MJ_OK;
}

void mj_ignore_free(mj_ignore *ignore) {
  mj_globset_free(&ignore->set);
  free(ignore->lines.items);
  *ignore = (mj_ignore){0};
}
