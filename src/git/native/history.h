/* Walks over commits. They are written here on libgit2's commit objects, because its own walks
 * fail at the edge of a shallow clone before version 1.7. */
#ifndef MJ_GIT_NATIVE_HISTORY_H
#define MJ_GIT_NATIVE_HISTORY_H

#include "git/native/native.h"

mj_status mj_native_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);
mj_status mj_native_commits(mj_ids *out, mj_repo *repo, const mj_id *from, const mj_id *to);

#endif
