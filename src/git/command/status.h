/* Status as the git command reports it. */
#ifndef MJ_GIT_COMMAND_STATUS_H
#define MJ_GIT_COMMAND_STATUS_H

#include "git/repo.h"

mj_status mj_command_status(mj_changes *out, mj_repo *repo, mj_untracked untracked);

#endif
