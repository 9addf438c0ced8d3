/* Questions about history, put to git. */
#include <stdio.h>

#include "git/command/questions.h"
#include "git/command/run.h"

mj_status mj_command_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b) {
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 1, "merge-base", a->hex, b->hex);
  *out = mj_id_of_hex(mj_git_output_line(&git));
  return mj_git_done(&git, status);
}

mj_status mj_command_commits(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                             const mj_id *to) {
  char range[2 * sizeof to->hex + sizeof ".."];
  snprintf(range, sizeof range, "%s%s%s", from->hex, from->hex[0] ? ".." : "", to->hex);
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 0, "rev-list", "--reverse", "--boundary", range, "--");
  mj_str text = mj_buf_str(&git.out);
  for (mj_str line; !status && mj_str_next(&line, &text, '\n');)
    if (mj_str_take(&line, MJ_STR("-"))) /* a parent that is left out */
      *has_met |= mj_str_equal(line, mj_str_of(from->hex));
    else
      status = MJ_PUSH(out, mj_id_of_hex(line));
  return mj_git_done(&git, status);
}

mj_status mj_command_branch_tips(mj_ids *out, mj_repo *repo) {
  mj_process git = {0};
  mj_status status =
      MJ_GIT_RUN(&git, repo, 0, "rev-list", "--no-walk", "--branches", "--remotes", "--tags", "--");
  mj_str text = mj_buf_str(&git.out);
  for (mj_str line; !status && mj_str_next(&line, &text, '\n');)
    status = MJ_PUSH(out, mj_id_of_hex(line));
  return mj_git_done(&git, status);
}

/* Each entry is "id HEAD@{time} message", the newest first. */
static mj_status read_moves(mj_moves *out) {
  mj_str text = mj_buf_str(&out->text);
  for (mj_str entry; mj_str_next(&entry, &text, '\0');) {
    mj_move move = {.to = mj_git_take_id(&entry)};
    mj_str selector = mj_git_take_word(&entry);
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

/* git dies where HEAD names no commit. What it printed by then is all that it knows. */
mj_status mj_command_moves(mj_moves *out, mj_repo *repo) {
  enum { DIED = 128 };
  mj_process git = {0};
  mj_status status =
      MJ_GIT_RUN(&git, repo, DIED, "log", "--walk-reflogs", "-z", "--no-show-signature",
                 "--encoding=none", "--date=unix", "--format=%H %gD %gs", "HEAD", "--");
  out->text = git.out;
  git.out = (mj_buf){0};
  return mj_git_done(&git, status ? status : read_moves(out));
}
