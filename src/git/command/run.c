#include "git/command/run.h"

#include "git/environment.h"

typedef MJ_VEC(const char *) vector;

static mj_status make_command(vector *command, const char *directory,
                              const char *const *arguments) {
  MJ_TRY(MJ_PUSH(command, "git"));
  MJ_TRY(MJ_PUSH(command, "-C"));
  MJ_TRY(MJ_PUSH(command, directory));
  do
    MJ_TRY(MJ_PUSH(command, *arguments));
  while (*arguments++);
  return MJ_OK;
}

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

mj_status mj_git_start(mj_process *process, const mj_repo *repo, const char *directory,
                       const char *const *arguments) {
  vector command = {0};
  mj_git_environment environment = {0};
  mj_status status = make_command(&command, directory, arguments);
  if (!status)
    status = mj_git_environment_make(&environment, repo);
  if (!status)
    status = mj_process_start(process, command.items, environment.variables.items);
  free(command.items);
  mj_git_environment_free(&environment);
  return status;
}

mj_status mj_git_run_in(mj_process *process, const mj_repo *repo, const char *directory,
                        int highest_exit, const char *const *arguments) {
  MJ_TRY(mj_git_start(process, repo, directory, arguments));
  MJ_TRY(mj_process_finish(process));
  return process->exit_code > highest_exit ? mj_git_failure(process, arguments[0]) : MJ_OK;
}

mj_str mj_git_output_line(mj_process *process) {
  if (mj_str_ends(mj_buf_str(&process->out), MJ_STR("\n")))
    mj_buf_cut(&process->out, process->out.count - 1);
  return mj_buf_str(&process->out);
}

mj_str mj_git_take_word(mj_str *text) {
  mj_str word = *text;
  mj_str_next(&word, text, ' ');
  return word;
}

uint32_t mj_git_take_mode(mj_str *text) {
  return (uint32_t)strtoul(mj_git_take_word(text).ptr, NULL, 8);
}

mj_id mj_git_take_id(mj_str *text) {
  return mj_id_of_hex(mj_git_take_word(text));
}
