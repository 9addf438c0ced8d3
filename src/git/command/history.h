/* Questions about history, put to git. */
#ifndef MJ_GIT_COMMAND_HISTORY_H
#define MJ_GIT_COMMAND_HISTORY_H

#include "git/repo.h"

mj_status mj_command_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);
mj_status mj_command_commits(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                             const mj_id *to);
mj_status mj_command_branch_tips(mj_ids *out, mj_repo *repo);

/* git does not show where a move came from, so that is taken from the move before. */
mj_status mj_command_moves(mj_moves *out, mj_repo *repo);

#endif
