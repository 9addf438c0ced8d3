/* Walks over commits. They are written here, because libgit2's own walks fail at the edge of a
 * shallow clone before version 1.7. */
#ifndef MJ_GIT_NATIVE_HISTORY_H
#define MJ_GIT_NATIVE_HISTORY_H

#include "git/native/native.h"

mj_status mj_native_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);
mj_status mj_native_commits(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                            const mj_id *to);

/* Adds those of `commits`, in their order, that `head` does not reach but a branch, a remote branch
 * or a tag does. A commit that is gone is not among them. `head` may be empty. */

mj_status mj_native_branch_tips(mj_ids *out, mj_repo *repo);

#endif
