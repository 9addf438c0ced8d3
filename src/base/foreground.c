#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "base/foreground.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

static mj_status no_such_program(const char *name) {
  return MJ_FAIL(MJ_MISSING, "cannot run '%s': no such program", name);
}

static mj_status spawn(pid_t *child, const char *const *arguments, mj_foreground_options options) {
  posix_spawn_file_actions_t actions;
  if (posix_spawn_file_actions_init(&actions) != 0)
    return MJ_FAIL_MEMORY();
  int cause = 0;
#if defined(MJ_HAVE_ADDCHDIR)
  if (options.directory)
    cause = posix_spawn_file_actions_addchdir_np(&actions, options.directory);
#endif
  if (!cause && options.stdout_to_stderr)
    cause = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  if (!cause)
    cause =
        posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments,
                     options.environment ? (char *const *)options.environment : mj_environment());
  posix_spawn_file_actions_destroy(&actions);
  if (cause == ENOENT || cause == ENOTDIR)
    return no_such_program(arguments[0]);
  return cause ? MJ_FAIL_ERRNO(cause, "cannot run '%s'", arguments[0]) : MJ_OK;
}

static mj_status run(int *exit_code, const char *const *arguments, mj_foreground_options options) {
  pid_t child = 0;
  int state;
  MJ_TRY(spawn(&child, arguments, options));
  /* A pager outlives an interrupt, so one takes effect here only once the program has ended. */
  sigset_t interrupt, before;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, &before);
  int cause;
  do
    cause = waitpid(child, &state, 0) < 0 ? errno : 0;
  while (cause == EINTR);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (cause)
    return MJ_FAIL_ERRNO(cause, "cannot learn how '%s' ended", arguments[0]);
  *exit_code = WIFEXITED(state) ? WEXITSTATUS(state) : 128 + WTERMSIG(state);
  return MJ_OK;
}

mj_status mj_foreground_run(int *exit_code, const char *const *arguments,
                            mj_foreground_options options) {
#if !defined(MJ_HAVE_ADDCHDIR)
  /* sh changes the directory instead. It only passes the arguments on. */
  if (options.directory) {
    enum { NOT_FOUND = 127 };
    const char *const start[] = {"/bin/sh", "-c", "CDPATH= cd -P -- \"$0\" && exec \"$@\"",
                                 options.directory, NULL};
    MJ_VEC(const char *) all = {0};
    mj_status status = MJ_OK;
    for (const char *const *word = start; !status && *word; word++)
      status = MJ_PUSH(&all, *word);
    for (const char *const *word = arguments; !status && *word; word++)
      status = MJ_PUSH(&all, *word);
    if (!status)
      status = MJ_PUSH(&all, NULL);
    if (!status)
      status = run(exit_code, all.items, options);
    free(all.items);
    return !status && *exit_code == NOT_FOUND ? no_such_program(arguments[0]) : status;
  }
#endif
  return run(exit_code, arguments, options);
}
