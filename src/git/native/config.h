/* Reading git's config files in git's order, with their includes. Each function returns
 * MJ_UNSUPPORTED where git may see something else, and `out` must be freed even then. */
#ifndef MJ_GIT_NATIVE_CONFIG_H
#define MJ_GIT_NATIVE_CONFIG_H

#include "git/native/native.h"

/* The system's, the user's and the repository's settings. With no `repo` the last are left out, and
 * no include that depends on a repository applies. */
mj_status mj_native_read_config(mj_config *out, const mj_repo *repo);

/* Adds one file's settings, and follows no include: that is how git learns a repository's format.
 * A missing file has none. Of one that cannot be read, or is faulty, git must say what is wrong. */
mj_status mj_config_file_read(mj_config *out, const char *path);

/* Sets a key as a user spells it, "Section.subsection.Name". MJ_INVALID, with no message, where git
 * would refuse it. */
mj_status mj_config_assign(mj_config *out, const char *key, const char *value);

#endif
