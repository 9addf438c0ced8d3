/* What the index says of the repository's files. */
#ifndef MJ_GIT_NATIVE_TRACKED_H
#define MJ_GIT_NATIVE_TRACKED_H

#include "git/native/native.h"

mj_status mj_native_tracked(mj_files *out, mj_repo *repo, mj_files_wanted wanted);
mj_status mj_native_ordinary_trees(mj_paths *out, mj_repo *repo);

#endif
