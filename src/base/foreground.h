/* Running a program that shares this one's standard streams. No shell reads its arguments. */
#ifndef MJ_BASE_FOREGROUND_H
#define MJ_BASE_FOREGROUND_H

#include "base/buf.h"

typedef struct {
  const char *directory;          /* to run it in, or NULL */
  const char *const *environment; /* or NULL for this process's */
  bool stdout_to_stderr;
} mj_foreground_options;

/* Finds arguments[0] on the PATH and runs it to its end; the vector ends in NULL. The exit code is
 * 128 plus the signal's number, where one ended it. MJ_MISSING where there is no such program. */
mj_status mj_foreground_run(int *exit_code, const char *const *arguments,
                            mj_foreground_options options);

#endif
