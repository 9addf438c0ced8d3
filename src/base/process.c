#if defined(MJ_HAVE_PIPE2)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

extern char **environ; /* NOLINT(readability-redundant-declaration) */

enum { OUT, ERR, STREAMS };
enum { READ_END, WRITE_END, ENDS };
enum { READ_SIZE = 64 * 1024 };

char *const *mj_environment(void) {
  static char *const empty[] = {NULL};
  return environ ? environ : empty;
}

static void close_once(int *fd) {
  if (*fd >= 0)
    close(*fd);
  *fd = -1;
}

/* Both ends come out above 2, because the host may have closed its standard streams. */
static mj_status open_pipe(int ends[ENDS]) {
  int made[ENDS];
#if defined(MJ_HAVE_PIPE2)
  int failed = pipe2(made, O_CLOEXEC); /* no child of another thread can inherit it */
#else
  int failed = pipe(made);
#endif
  if (failed)
    return MJ_FAIL_ERRNO(errno, "cannot create a pipe");
  mj_status status = MJ_OK;
  for (int end = 0; end < ENDS; end++) {
    ends[end] = fcntl(made[end], F_DUPFD_CLOEXEC, 3);
    if (ends[end] < 0)
      status = MJ_FAIL_ERRNO(errno, "cannot create a pipe");
    close(made[end]);
  }
  return status;
}

static mj_status spawn(pid_t *child, const char *const *arguments, const char *const *environment,
                       int pipes[STREAMS][ENDS]) {
  posix_spawn_file_actions_t actions;
  if (posix_spawn_file_actions_init(&actions) != 0)
    return MJ_FAIL_MEMORY();
  int cause = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!cause)
    cause = posix_spawn_file_actions_adddup2(&actions, pipes[OUT][WRITE_END], STDOUT_FILENO);
  if (!cause)
    cause = posix_spawn_file_actions_adddup2(&actions, pipes[ERR][WRITE_END], STDERR_FILENO);
  if (!cause)
    cause = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments,
                         (char *const *)environment);
  posix_spawn_file_actions_destroy(&actions);
  if (cause == ENOENT || cause == ENOTDIR || cause == EACCES)
    return MJ_FAIL(MJ_MISSING, "%s is not on the PATH", arguments[0]);
  return cause ? MJ_FAIL_ERRNO(cause, "cannot run %s", arguments[0]) : MJ_OK;
}

static mj_status drain(mj_process *process, int pipes[STREAMS][ENDS]) {
  mj_buf *sinks[STREAMS] = {&process->out, &process->err};
  struct pollfd streams[STREAMS] = {{.fd = pipes[OUT][READ_END], .events = POLLIN},
                                    {.fd = pipes[ERR][READ_END], .events = POLLIN}};
  while (streams[OUT].fd >= 0 || streams[ERR].fd >= 0) {
    if (poll(streams, STREAMS, -1) < 0) {
      if (errno == EINTR)
        continue;
      return MJ_FAIL_ERRNO(errno, "cannot wait for a program's output");
    }
    for (int i = 0; i < STREAMS; i++) {
      bool ended = false;
      if (streams[i].revents)
        MJ_TRY(mj_file_read_some(&ended, sinks[i], streams[i].fd, READ_SIZE));
      if (ended)
        streams[i].fd = -1;
    }
  }
  return MJ_OK;
}

static mj_status reap(int *exit_code, pid_t child) {
  int state;
  while (waitpid(child, &state, 0) < 0)
    if (errno != EINTR)
      return MJ_FAIL_ERRNO(errno, "cannot learn how a program ended (is SIGCHLD ignored?)");
  *exit_code = WIFEXITED(state) ? WEXITSTATUS(state) : 128 + WTERMSIG(state);
  return MJ_OK;
}

mj_status mj_process_run(mj_process *process, const char *const *arguments,
                         const char *const *environment) {
  int pipes[STREAMS][ENDS] = {{-1, -1}, {-1, -1}};
  pid_t child = 0;
  mj_buf_cut(&process->out, 0);
  mj_buf_cut(&process->err, 0);
  mj_status status = open_pipe(pipes[OUT]);
  if (!status)
    status = open_pipe(pipes[ERR]);
  if (!status)
    status = spawn(&child, arguments, environment, pipes);
  bool running = !status;
  for (int i = 0; i < STREAMS; i++)
    close_once(&pipes[i][WRITE_END]);
  if (running)
    status = drain(process, pipes);
  /* Closed before the wait, so that a child we have stopped reading from ends too. */
  for (int i = 0; i < STREAMS; i++)
    close_once(&pipes[i][READ_END]);
  mj_status reaped = running ? reap(&process->exit_code, child) : MJ_OK;
  return status ? status : reaped;
}

void mj_process_free(mj_process *process) {
  mj_buf_free(&process->out);
  mj_buf_free(&process->err);
}
