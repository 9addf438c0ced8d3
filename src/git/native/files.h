/* Listing the files of the index or of a commit. */
#ifndef MJ_GIT_NATIVE_FILES_H
#define MJ_GIT_NATIVE_FILES_H

#include "git/native/native.h"

mj_status mj_native_files(mj_files *out, mj_repo *repo, const mj_id *commit,
                          mj_files_wanted wanted);

#endif
