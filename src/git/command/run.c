#include "git/command/run.h"

typedef MJ_VEC(const char *) vector;

/* These would send git to another repository than the one that was named. */
static const char *const redirections[] = {
    "GIT_DIR=",        "GIT_WORK_TREE=",        "GIT_INDEX_FILE=",
    "GIT_COMMON_DIR=", "GIT_OBJECT_DIRECTORY=", "GIT_ALTERNATE_OBJECT_DIRECTORIES=",
    "GIT_GRAFT_FILE=", "GIT_SHALLOW_FILE=",     "GIT_QUARANTINE_PATH=",
};

/* No index refresh, no prompt, messages that can be recognised, paths taken as they are. */
static const char *const settings[] = {
    "GIT_OPTIONAL_LOCKS=0",    "GIT_TERMINAL_PROMPT=0",  "LC_ALL=C",
    "GIT_GLOB_PATHSPECS=0",    "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
    "GIT_LITERAL_PATHSPECS=1",
};

static bool names_one_of(const char *variable, const char *const *assignments, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strncmp(variable, assignments[i], strcspn(assignments[i], "=") + 1) == 0)
      return true;
  return false;
}

static mj_status assign(vector *environment, mj_arena *arena, mj_str name, const mj_buf *value) {
  mj_str assignment;
  MJ_TRY(MJ_ARENA_JOIN(&assignment, arena, name, MJ_STR("="), mj_buf_str(value)));
  return MJ_PUSH(environment, assignment.ptr);
}

static mj_status make_environment(vector *environment, mj_arena *arena, const mj_repo *repo) {
  for (size_t i = 0; i < MJ_COUNT(settings); i++)
    MJ_TRY(MJ_PUSH(environment, settings[i]));
  /* Once the repository is found it is named: a search from its root may find another, or none. */
  if (repo->index_file.count) {
    MJ_TRY(assign(environment, arena, MJ_STR("GIT_DIR"), &repo->git_dir));
    MJ_TRY(assign(environment, arena, MJ_STR("GIT_WORK_TREE"), &repo->root));
    MJ_TRY(assign(environment, arena, MJ_STR("GIT_INDEX_FILE"), &repo->index_file));
  }
  size_t ours = environment->count;
  for (char *const *variable = mj_environment(); *variable; variable++) {
    /* GIT_CONFIG would show `git config` other settings than `git status` obeys. */
    bool dropped = names_one_of(*variable, environment->items, ours) ||
                   names_one_of(*variable, MJ_ARGUMENTS("GIT_CONFIG="), 1) ||
                   (!repo->follows_environment &&
                    names_one_of(*variable, redirections, MJ_COUNT(redirections)));
    if (!dropped)
      MJ_TRY(MJ_PUSH(environment, *variable));
  }
  return MJ_PUSH(environment, NULL);
}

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

static mj_status failure_of(const mj_process *process, const char *subcommand) {
  mj_str rest = mj_buf_str(&process->err);
  mj_str cause = MJ_STR("it gave no reason");
  for (mj_str line; mj_str_next(&line, &rest, '\n');) {
    bool fatal = mj_str_take(&line, MJ_STR("fatal: "));
    if (line.len)
      cause = line;
    if (fatal)
      break;
  }
  return MJ_FAIL(MJ_IO, "git %s failed: %.*s", subcommand, MJ_SHOW(cause));
}

mj_status mj_git_run_in(mj_process *process, const mj_repo *repo, const char *directory,
                        int highest_exit, const char *const *arguments) {
  vector command = {0};
  vector environment = {0};
  mj_arena arena = {0};
  mj_status status = make_command(&command, directory, arguments);
  if (!status)
    status = make_environment(&environment, &arena, repo);
  if (!status)
    status = mj_process_run(process, command.items, environment.items);
  if (!status && process->exit_code > highest_exit)
    status = failure_of(process, arguments[0]);
  free(command.items);
  free(environment.items);
  mj_arena_free(&arena);
  return status;
}

mj_str mj_git_output_line(mj_process *process) {
  if (mj_str_ends(mj_buf_str(&process->out), MJ_STR("\n")))
    mj_buf_cut(&process->out, process->out.count - 1);
  return mj_buf_str(&process->out);
}
