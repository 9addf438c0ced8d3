/* Reading the config through libgit2, and noticing where git would read it otherwise. */
#ifndef MJ_GIT_NATIVE_CONFIG_H
#define MJ_GIT_NATIVE_CONFIG_H

#include "git/native/native.h"

/* Fills repo->native->config. MJ_UNSUPPORTED where that may not be what git sees. */
mj_status mj_native_read_config(mj_repo *repo);

/* Has a handle find its config files anew. One that has been kept would miss a new file, and go on
 * applying an include for another branch. */
mj_status mj_native_renew_config(mj_repo *repo);

#endif
