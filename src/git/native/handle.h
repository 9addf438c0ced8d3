/* The life of libgit2's handle. As a rule it lasts until mj_repo_forget, so that nothing libgit2
 * caches can go stale or pile up. git/backend.h declares the functions that end it. */
#ifndef MJ_GIT_NATIVE_HANDLE_H
#define MJ_GIT_NATIVE_HANDLE_H

#include "git/native/native.h"

/* Sets repo->native, which mj_native_forget must release even after a failure. The other arguments
 * are git_repository_open_ext's. */
mj_status mj_native_open(mj_repo *repo, const char *path, unsigned flags, const char *ceilings);

#endif
