/* The part of a revision that names a ref: "main", "main@{2}" or "@{upstream}". */
#ifndef MJ_GIT_NATIVE_REF_NAMES_H
#define MJ_GIT_NATIVE_REF_NAMES_H

#include "git/repo.h"

/* Each leaves `out` empty where it cannot be sure of a match. An empty `name` is the current
 * branch. */

/* Tries the prefixes of gitrevisions(7) in turn. */
mj_status mj_ref_find(mj_id *out, const mj_repo *repo, mj_str name);

/* What the ref held `moves` moves ago. */
mj_status mj_ref_find_earlier(mj_id *out, const mj_repo *repo, mj_str name, size_t moves);

mj_status mj_ref_find_upstream(mj_id *out, const mj_repo *repo, mj_str name);

#endif
