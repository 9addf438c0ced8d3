#include "git/command/run.h"

#include "git/environment.h"

mj_status mj_git_failure(const mj_process *process, const char *subcommand) {
  mj_str rest = mj_buf_str(&process->err);
  mj_str cause = MJ_STR("it gave no reason");
  for (mj_str line; mj_str_next(&line, &rest, '\n');) {
    bool fatal = mj_str_take(&line, MJ_STR("fatal: "));
    mj_str_take(&line, MJ_STR("error: "));
    if (line.len)
      cause = line;
    if (fatal)
      break;
  }
  return MJ_FAIL(MJ_IO, "git %s failed: %.*s", subcommand, MJ_SHOW(cause));
}

mj_status mj_git_start(mj_process *process, const mj_repo *repo, const char *const *command) {
  MJ_SCOPED(mj_git_environment) environment = {0};
  MJ_TRY(mj_git_environment_make(&environment, repo));
  return mj_process_start(process, command, environment.variables.items);
}

mj_status mj_git_run(mj_str *out, mj_repo *repo, mj_str input, int highest_exit,
                     const char *const *command) {
  enum { SUBCOMMAND = 3 };
  mj_process *git = &repo->cache.git;
  git->input = input;
  MJ_TRY(mj_git_start(git, repo, command));
  MJ_TRY(mj_process_finish(git));
  *out = mj_buf_str(&git->out);
  return git->exit_code > highest_exit ? mj_git_failure(git, command[SUBCOMMAND]) : MJ_OK;
}

uint32_t mj_git_take_mode(mj_str *text) {
  return (uint32_t)strtoul(mj_str_field(text, ' ').ptr, NULL, 8);
}

mj_id mj_git_take_id(mj_str *text) {
  return mj_id_of_hex(mj_str_field(text, ' '));
}
