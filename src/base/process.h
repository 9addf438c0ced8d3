/* Running a program with an argument vector, never through a shell. */
#ifndef MJ_BASE_PROCESS_H
#define MJ_BASE_PROCESS_H

#include "base/buf.h"

typedef struct {
  mj_buf out, err;
  int exit_code; /* 128 plus the signal's number, where one ended it */
} mj_process;

/* Finds arguments[0] on the PATH and runs it to its end, with no input. MJ_MISSING where there is
 * no such program. Both vectors end in NULL. */
mj_status mj_process_run(mj_process *process, const char *const *arguments,
                         const char *const *environment);

void mj_process_free(mj_process *process);

/* This process's environment, as "NAME=value" strings ending in NULL. */
char *const *mj_environment(void);

#endif
