/* Refs in git's "files" format. Nothing is cached. A ref that cannot be read is MJ_UNSUPPORTED. */
#ifndef MJ_GIT_NATIVE_REFS_H
#define MJ_GIT_NATIVE_REFS_H

#include "git/repo.h"

/* By the rules of git check-ref-format, with a name of one level allowed. */
bool mj_ref_name_is_valid(mj_str name);

/* The directory under which a ref and its log are kept: a work tree has a few refs of its own. */
mj_str mj_ref_directory(const mj_repo *repo, mj_str name);

/* Follows the ref with the full name `name`, which becomes that of the last ref on the way. `out`
 * is empty where that one does not exist. */
mj_status mj_ref_resolve(mj_id *out, mj_buf *name, const mj_repo *repo);

mj_status mj_native_head(mj_id *out, mj_repo *repo);
mj_status mj_native_branch(mj_buf *out, mj_repo *repo);

/* Adds the objects that the refs in a directory such as "refs/tags/" point to, at any depth. */
mj_status mj_refs_in(mj_ids *out, const mj_repo *repo, const char *directory);

#endif
