/* Questions about history, put to git. */
#include <stdio.h>

#include "git/command/run.h"

mj_status mj_command_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b) {
  mj_str text;
  MJ_TRY(MJ_GIT_RUN(&text, repo, 1, "merge-base", a->hex, b->hex));
  *out = mj_id_of_hex(mj_str_trim(text, "\n"));
  return MJ_OK;
}

mj_status mj_command_commits(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                             const mj_id *to) {
  char range[2 * sizeof to->hex + sizeof ".."];
  snprintf(range, sizeof range, "%s%s%s", from->hex, from->hex[0] ? ".." : "", to->hex);
  mj_str text;
  MJ_TRY(MJ_GIT_RUN(&text, repo, 0, "rev-list", "--reverse", "--boundary", range, "--"));
  out->count = 0;
  for (mj_str line; mj_str_next(&line, &text, '\n');)
    if (mj_str_take(&line, MJ_STR("-"))) /* a parent that is left out */
      *has_met |= mj_str_equal(line, mj_str_of(from->hex));
    else
      MJ_TRY(MJ_PUSH(out, mj_id_of_hex(line)));
  return MJ_OK;
}

mj_status mj_command_branch_tips(mj_ids *out, mj_repo *repo) {
  mj_str text;
  MJ_TRY(MJ_GIT_RUN(&text, repo, 0, "rev-list", "--no-walk", "--branches", "--remotes", "--tags",
                    "--"));
  out->count = 0;
  for (mj_str line; mj_str_next(&line, &text, '\n');)
    MJ_TRY(MJ_PUSH(out, mj_id_of_hex(line)));
  return MJ_OK;
}

/* Each entry is "id HEAD@{time} message", the newest first. git dies where HEAD names no commit,
 * and what it printed by then is all that it knows. */
mj_status mj_command_moves(mj_moves *out, mj_repo *repo) {
  mj_str text;
  MJ_TRY(MJ_GIT_RUN(&text, repo, MJ_GIT_DIED, "log", "--walk-reflogs", "-z", "--no-show-signature",
                    "--encoding=none", "--date=unix", "--format=%H %gD %gs", "HEAD", "--"));
  MJ_TRY(MJ_BUF_SET(&out->text, text));
  text = mj_buf_str(&out->text);
  for (mj_str entry; mj_str_next(&entry, &text, '\0');) {
    mj_move move = {.to = mj_git_take_id(&entry)};
    mj_str selector = mj_str_field(&entry, ' ');
    if (!move.to.hex[0] || !mj_str_take(&selector, MJ_STR("HEAD@{")))
      continue;
    move.time = strtoll(selector.ptr, NULL, 10);
    move.message = entry;
    MJ_TRY(MJ_PUSH(&out->list, move));
  }
  mj_move *moves = out->list.items;
  for (size_t i = 0, count = out->list.count; i < count / 2; i++) {
    mj_move newer = moves[i];
    moves[i] = moves[count - 1 - i];
    moves[count - 1 - i] = newer;
  }
  for (size_t i = 1; i < out->list.count; i++)
    moves[i].from = moves[i - 1].to;
  return MJ_OK;
}
