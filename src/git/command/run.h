/* Running git on one repository, and on no other. */
#ifndef MJ_GIT_COMMAND_RUN_H
#define MJ_GIT_COMMAND_RUN_H

#include "base/process.h"
#include "git/repo.h"

#define MJ_ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs git in `directory`. An exit code above `highest_exit` is MJ_IO, in git's own words. */
mj_status mj_git_run_in(mj_process *process, const mj_repo *repo, const char *directory,
                        int highest_exit, const char *const *arguments);

/* Runs git in the root of the work tree. */
#define MJ_GIT_RUN(process, repo, highest_exit, ...) \
  mj_git_run_in((process), (repo), (repo)->root.items, (highest_exit), MJ_ARGUMENTS(__VA_ARGS__))

/* The output, without the newline that ends it. */
mj_str mj_git_output_line(mj_process *process);

#endif
