/* Running a program with an argument vector, never through a shell. */
#pragma once

#include <sys/types.h>

#include "base/buf.h"

/* A zeroed one is not running. */
typedef struct {
  mj_str input;    /* what is still to be sent to it */
  mj_buf out, err; /* what it has printed */
  int exit_code;   /* 128 plus the signal's number, where one ended it */

  pid_t id; /* 0 unless it is running */
  int to_input, from_out, from_err;
  int from_input; /* never read: while it is open, no write can raise SIGPIPE */
} mj_process;

/* Finds arguments[0] on the PATH and starts it. MJ_MISSING where there is no such program. Both
 * vectors end in NULL. */
mj_status mj_process_start(mj_process *process, const char *const *arguments,
                           const char *const *environment);

/* Waits until it has taken some input or given some output. Only while it can still print. */
mj_status mj_process_exchange(mj_process *process);

static inline bool mj_process_can_print(const mj_process *process) {
  return process->id && process->from_out >= 0;
}

/* Sends the rest of the input, closes it, and gathers the output until the program ends. */
mj_status mj_process_finish(mj_process *process);

/* One that is still running has its pipes closed, and is waited for. */
void mj_process_free(mj_process *process);

/* This process's environment, as "NAME=value" strings ending in NULL. */
char *const *mj_environment(void);

/* Runs a program on this one's standard streams, to its end. It is found, and its exit is told, as
 * above. With no `environment`, it gets this process's. */
mj_status mj_foreground_run(int *exit_code, const char *const *arguments,
                            const char *const *environment, bool stdout_to_stderr);
