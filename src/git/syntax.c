#include "git/syntax.h"

#include "glob/pattern.h"

mj_status mj_git_pattern(mj_buf *out, mj_str directory, mj_str pattern) {
  out->count = 0;
  MJ_TRY(mj_pattern_add_literal(out, directory));
  if (!mj_str_has(pattern, '/'))
    MJ_TRY(mj_buf_add(out, MJ_STR("**/")));
  mj_str_take(&pattern, MJ_STR("/"));
  return mj_buf_add(out, pattern);
}

bool mj_git_next_line(mj_str *line, mj_str *text) {
  if (!mj_str_next(line, text, '\n'))
    return false;
  line->len -= mj_str_ends(*line, MJ_STR("\r"));
  return true;
}
