#include "git/commit.h"

/* Takes a line "LABEL ID" from the front of `text`. */
static bool take_id(mj_id *out, mj_str *text, mj_str label) {
  mj_str rest = *text;
  mj_str hex;
  if (!mj_str_take(&rest, label) || !mj_str_next(&hex, &rest, '\n') || !mj_id_read(out, hex))
    return false;
  *text = rest;
  return true;
}

/* From "ROLE NAME <ADDRESS> TIME ZONE". The name may hold a ">" too. */
static long long time_of(mj_str role, mj_str text) {
  for (mj_str line; mj_str_next(&line, &text, '\n') && line.len;) {
    if (!mj_str_starts(line, role))
      continue;
    size_t start = line.len;
    while (start && line.ptr[start - 1] != '>')
      start--;
    mj_str stamp = mj_str_trim(mj_str_skip(line, start), " \t\r");
    return start && stamp.len ? strtoll(stamp.ptr, NULL, 10) : 0;
  }
  return 0;
}

mj_status mj_commit_parse(mj_commit **out, mj_arena *arena, const mj_id *id, mj_str text) {
  mj_id tree, parent;
  if (!take_id(&tree, &text, MJ_STR("tree ")))
    return MJ_FAIL_CORRUPT(id);
  size_t count = 0;
  mj_str rest = text;
  while (take_id(&parent, &rest, MJ_STR("parent ")))
    count++;
  if (mj_str_starts(rest, MJ_STR("parent ")))
    return MJ_FAIL_CORRUPT(id);
  mj_commit *commit = mj_arena_alloc(arena, sizeof *commit + count * sizeof parent);
  if (!commit)
    return MJ_NO_MEMORY;
  *commit = (mj_commit){*id, tree, time_of(MJ_STR("committer "), rest),
                        time_of(MJ_STR("author "), rest), .parent_count = count};
  for (size_t i = 0; i < count; i++)
    take_id(&commit->parents[i], &text, MJ_STR("parent "));
  *out = commit;
  return MJ_OK;
}

mj_status mj_tag_follow(mj_id *id, mj_str text) {
  return take_id(id, &text, MJ_STR("object ")) ? MJ_OK : MJ_FAIL_CORRUPT(id);
}
