/* Recognising a repository inside the work tree, which git reports without looking into it. */
#ifndef MJ_GIT_NATIVE_NESTED_H
#define MJ_GIT_NATIVE_NESTED_H

#include "git/repo.h"

/* Whether the ".git" in `directory` is, or points to, a git directory other than the repository's
 * own. It reads only files, so any thread may call it. */
mj_status mj_is_nested_repository(bool *out, const mj_repo *repo, mj_str directory);

#endif
