/* Keeping the paths that a repository names inside its own work tree. */
#ifndef MJ_DECLARE_CONFINE_H
#define MJ_DECLARE_CONFINE_H

#include "git/repo.h"

/* Sets `out` to where the root-relative `path` really is, again relative to the root, and empty for
 * the root itself. It need not exist. MJ_REFUSED where that is outside the work tree or inside a
 * git directory. Without `follow_links` the path is judged as text alone. */
mj_status mj_confine(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links);

/* The same for a directory of records, which also may not be the root. */
mj_status mj_confine_store(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links);

#endif
