#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

extern char **environ; /* NOLINT(readability-redundant-declaration) */

enum { STREAMS = 3 }; /* numbered as the child has them */
enum { READ_SIZE = 64 * 1024 };

char *const *mj_environment(void) {
  static char *const empty[] = {NULL};
  return environ ? environ : empty;
}

/* Both ends come out above 2, because the host may have closed its standard streams. */
static mj_status open_pipe(mj_fd *from, mj_fd *to) {
  int made[2];
#if defined(MJ_HAVE_PIPE2)
  int failed = pipe2(made, O_CLOEXEC); /* no child of another thread can inherit it */
#else
  int failed = pipe(made);
#endif
  if (failed)
    return MJ_FAIL_ERRNO(errno, "cannot create a pipe");
  MJ_SCOPED(mj_fd) read_end = made[0], write_end = made[1];
  *from = fcntl(read_end, F_DUPFD_CLOEXEC, 3);
  *to = fcntl(write_end, F_DUPFD_CLOEXEC, 3);
  return *from < 0 || *to < 0 ? MJ_FAIL_ERRNO(errno, "cannot create a pipe") : MJ_OK;
}

static void close_pipes(mj_process *process) {
  mj_fd_free(&process->to_input);
  mj_fd_free(&process->from_input);
  mj_fd_free(&process->from_out);
  mj_fd_free(&process->from_err);
}

/* The child gets each of `streams` that is not -1, and shares the others. Returns errno. */
static int spawn(pid_t *child, const char *const *arguments, const char *const *environment,
                 const int streams[STREAMS]) {
  posix_spawn_file_actions_t actions;
  int cause = posix_spawn_file_actions_init(&actions);
  if (cause)
    return cause;
  for (int stream = 0; !cause && stream < STREAMS; stream++)
    if (streams[stream] >= 0)
      cause = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  if (!cause)
    cause = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments,
                         environment ? (char *const *)environment : mj_environment());
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

/* Returns errno. */
static int wait_for(int *exit_code, pid_t child) {
  int state;
  while (waitpid(child, &state, 0) < 0)
    if (errno != EINTR)
      return errno;
  *exit_code = WIFEXITED(state) ? WEXITSTATUS(state) : 128 + WTERMSIG(state);
  return 0;
}

static mj_status start(mj_process *process, const char *const *arguments,
                       const char *const *environment) {
  MJ_SCOPED(mj_fd) to_out = -1, to_err = -1;
  MJ_TRY(open_pipe(&process->from_input, &process->to_input));
  MJ_TRY(open_pipe(&process->from_out, &to_out));
  MJ_TRY(open_pipe(&process->from_err, &to_err));
  if (fcntl(process->to_input, F_SETFL, O_NONBLOCK) != 0)
    return MJ_FAIL_ERRNO(errno, "cannot create a pipe");
  int streams[] = {process->from_input, to_out, to_err};
  int cause = spawn(&process->id, arguments, environment, streams);
  if (cause == ENOENT || cause == ENOTDIR || cause == EACCES)
    return MJ_FAIL(MJ_MISSING, "%s is not on the PATH", arguments[0]);
  return cause ? MJ_FAIL_ERRNO(cause, "cannot run %s", arguments[0]) : MJ_OK;
}

mj_status mj_process_start(mj_process *process, const char *const *arguments,
                           const char *const *environment) {
  process->to_input = process->from_input = process->from_out = process->from_err = -1;
  mj_buf_cut(&process->out, 0);
  mj_buf_cut(&process->err, 0);
  /* Without pipe2, a child of another thread could inherit a new pipe. Two that live long and hold
   * each other's input open would never end. */
  static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&starting);
  mj_status status = start(process, arguments, environment);
  pthread_mutex_unlock(&starting);
  if (status) {
    close_pipes(process);
    process->id = 0;
  }
  return status;
}

static mj_status send_some(mj_process *process) {
  ssize_t sent = write(process->to_input, process->input.ptr, process->input.len);
  if (sent < 0 && errno != EAGAIN && errno != EINTR)
    return MJ_FAIL_ERRNO(errno, "cannot write to a program");
  if (sent > 0)
    process->input = mj_str_skip(process->input, (size_t)sent);
  return MJ_OK;
}

static mj_status receive_some(mj_buf *out, int *fd) {
  bool ended = false;
  MJ_TRY(mj_file_read_some(&ended, out, *fd, READ_SIZE));
  if (ended)
    mj_fd_free(fd);
  return MJ_OK;
}

mj_status mj_process_exchange(mj_process *process) {
  struct pollfd streams[STREAMS] = {
      {.fd = process->input.len ? process->to_input : -1, .events = POLLOUT},
      {.fd = process->from_out, .events = POLLIN},
      {.fd = process->from_err, .events = POLLIN},
  };
  if (poll(streams, STREAMS, -1) < 0)
    return errno == EINTR ? MJ_OK : MJ_FAIL_ERRNO(errno, "cannot wait for a program's output");
  if (streams[STDIN_FILENO].revents)
    MJ_TRY(send_some(process));
  if (streams[STDOUT_FILENO].revents)
    MJ_TRY(receive_some(&process->out, &process->from_out));
  return streams[STDERR_FILENO].revents ? receive_some(&process->err, &process->from_err) : MJ_OK;
}

/* The pipes are closed first, so that a child we no longer talk to ends too. Returns errno. */
static int reap(mj_process *process) {
  close_pipes(process);
  pid_t child = process->id;
  process->id = 0;
  return wait_for(&process->exit_code, child);
}

mj_status mj_process_finish(mj_process *process) {
  mj_status status = MJ_OK;
  while (!status && (process->from_out >= 0 || process->from_err >= 0)) {
    if (!process->input.len)
      mj_fd_free(&process->to_input);
    status = mj_process_exchange(process);
  }
  int cause = reap(process);
  if (!status && cause)
    return MJ_FAIL_ERRNO(cause, "cannot learn how a program ended (is SIGCHLD ignored?)");
  return status;
}

void mj_process_free(mj_process *process) {
  if (process->id)
    reap(process);
  mj_buf_free(&process->out);
  mj_buf_free(&process->err);
  *process = (mj_process){0};
}

mj_status mj_foreground_run(int *exit_code, const char *const *arguments,
                            const char *const *environment, bool stdout_to_stderr) {
  pid_t child = 0;
  int streams[] = {-1, stdout_to_stderr ? STDERR_FILENO : -1, -1};
  int cause = spawn(&child, arguments, environment, streams);
  if (cause == ENOENT || cause == ENOTDIR)
    return MJ_FAIL(MJ_MISSING, "cannot run '%s': no such program", arguments[0]);
  if (cause)
    return MJ_FAIL_ERRNO(cause, "cannot run '%s'", arguments[0]);
  /* A pager outlives an interrupt, so one takes effect here only once the program has ended. */
  sigset_t interrupt, before;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, &before);
  cause = wait_for(exit_code, child);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return cause ? MJ_FAIL_ERRNO(cause, "cannot learn how '%s' ended", arguments[0]) : MJ_OK;
}
