/* Running git on one repository, and on no other. */
#pragma once

#include "git/backend.h"

#define MJ_GIT(directory, ...) ((const char *const[]){"git", "-C", (directory), __VA_ARGS__, NULL})

mj_status mj_git_start(mj_process *process, const mj_repo *repo, const char *const *command);

/* MJ_IO, with the cause that a git which has ended gave. */
mj_status mj_git_failure(const mj_process *process, const char *subcommand);

/* Runs an MJ_GIT as repo->cache.git, so `out` lasts until the next run. An exit code above
 * `highest_exit` is MJ_IO, in git's own words. */
mj_status mj_git_run(mj_str *out, mj_repo *repo, mj_str input, int highest_exit,
                     const char *const *command);

/* Runs git in the root of the work tree, with no input. */
#define MJ_GIT_RUN(out, repo, highest_exit, ...) \
  mj_git_run((out), (repo), MJ_STR(""), (highest_exit), MJ_GIT((repo)->root.items, __VA_ARGS__))

enum { MJ_GIT_DIED = 128 };

/* Each takes one field, and the space after it, from git's output. */
uint32_t mj_git_take_mode(mj_str *text);
mj_id mj_git_take_id(mj_str *text);
