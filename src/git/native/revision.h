/* The commit that a revision names. */
#ifndef MJ_GIT_NATIVE_REVISION_H
#define MJ_GIT_NATIVE_REVISION_H

#include "git/native/native.h"

/* It knows an id, a ref, @{N} and @{upstream}, and after them ~N, ^N and ^{TYPE}. Any other form,
 * and a name that it does not find, are left to git. */
mj_status mj_native_resolve(mj_id *out, mj_repo *repo, const char *revision);

#endif
