/* The states that the native back end leaves to git, as far as they show before any work is done.
 * Each check returns MJ_UNSUPPORTED with the reason. The rest show on the way: an include condition
 * (config.c), a revision (revision.c), an index extension (index.c), a missing object
 * (libgit2.c), a possible rename (renames.c), a filter (content.c). */
#ifndef MJ_GIT_NATIVE_FALLBACK_H
#define MJ_GIT_NATIVE_FALLBACK_H

#include "git/native/native.h"

/* Whether git would be asked after MJ_UNSUPPORTED. If not, something that the native back end
 * cannot find is better reported as absent. */
bool mj_fallback_is_possible(const mj_repo *repo);

/* These four find states in which any answer could be wrong. */
mj_status mj_fallback_check_environment(const mj_repo *repo);
mj_status mj_fallback_check_format(const mj_repo *repo);
mj_status mj_fallback_check_config(const mj_config *config);
mj_status mj_fallback_check_history(const mj_repo *repo);

/* States in which only status could be wrong. */
mj_status mj_fallback_check_status(const mj_config *config, const mj_index *index);

/* For an object that is not there. Only git can fetch what a partial clone lacks. */
mj_status mj_fallback_check_missing(const mj_repo *repo, const mj_id *id);

mj_status mj_fallback_submodule(mj_str path);

#endif
