/* The questions that are put to git: those of git/backend.h, and a few that only git can answer. */
#ifndef MJ_GIT_COMMAND_QUESTIONS_H
#define MJ_GIT_COMMAND_QUESTIONS_H

#include "git/backend.h"

mj_status mj_command_head(mj_id *out, mj_repo *repo);
mj_status mj_command_resolve(mj_id *out, mj_repo *repo, const char *revision);
mj_status mj_command_read_object(mj_buf *out, mj_repo *repo, const mj_id *id, mj_object_type type,
                                 mj_read_options options);
mj_status mj_command_read_trees(mj_repo *repo, const mj_ids *ids, mj_tree_receiver receive);
mj_status mj_command_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);
mj_status mj_command_commits(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                             const mj_id *to);
mj_status mj_command_branch_tips(mj_ids *out, mj_repo *repo);
mj_status mj_command_status(mj_status_parts *out, mj_repo *repo, const mj_id *head,
                            bool with_untracked);
mj_status mj_command_staged(mj_changes *out, mj_repo *repo, const mj_id *head);

/* git does not show where a move came from, so that is taken from the move before. */
mj_status mj_command_moves(mj_moves *out, mj_repo *repo);

typedef struct {
  mj_str path;
  mj_id *id; /* stays empty where git cannot read or filter the file */
} mj_hash_request;

mj_status mj_command_hash(const mj_hash_request *requests, size_t count, mj_repo *repo);

#endif
