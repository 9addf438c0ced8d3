/* The commit that a revision names. */
#ifndef MJ_GIT_NATIVE_REVISION_H
#define MJ_GIT_NATIVE_REVISION_H

#include "git/native/native.h"

mj_status mj_native_resolve(mj_id *out, mj_repo *repo, const char *revision);

#endif
