/* The native answers to the questions of git/backend.h. refs.h has the others. */
#ifndef MJ_GIT_NATIVE_QUESTIONS_H
#define MJ_GIT_NATIVE_QUESTIONS_H

#include "git/native/native.h"

/* Accepts a valid ".git" entry that git would trust, or the user's own GIT_DIR. git must find any
 * other repository itself: once we name one in GIT_DIR, it skips its checks of safety. */
mj_status mj_native_discover(mj_repo *repo, const char *directory);

/* It knows an id, a ref, @{N} and @{upstream}, and after them ~N, ^N and ^{TYPE}. Any other form,
 * and a name that it does not find, are left to git. */
mj_status mj_native_resolve(mj_id *out, mj_repo *repo, const char *revision);

mj_status mj_native_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);
mj_status mj_native_commits(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                            const mj_id *to);
mj_status mj_native_branch_tips(mj_ids *out, mj_repo *repo);
mj_status mj_native_status(mj_status_parts *out, mj_repo *repo, const mj_id *head,
                           bool with_untracked);
mj_status mj_native_tracked(mj_files *out, mj_repo *repo, mj_files_wanted wanted);
mj_status mj_native_ordinary_trees(mj_paths *out, mj_repo *repo);

/* Adds what is staged, and what is in conflict. The setting is as for mj_renames_report. */
mj_status mj_staged_changes(mj_changes *out, mj_repo *repo, const mj_id *head,
                            const char *rename_setting);

mj_status mj_native_staged(mj_changes *out, mj_repo *repo, const mj_id *head);

#endif
