/* Recognising a git directory by git's own tests. It reads only files, so any thread may do it. */
#ifndef MJ_GIT_NATIVE_PROBE_H
#define MJ_GIT_NATIVE_PROBE_H

#include "base/path.h"

typedef enum {
  MJ_PROBE_NOTHING,    /* no entry, or a directory that is no git directory */
  MJ_PROBE_GIT_DIR,    /* a git directory, or a file that points to one */
  MJ_PROBE_FAULTY,     /* any other file */
  MJ_PROBE_UNREADABLE, /* a regular file that cannot be read */
} mj_probe_result;

typedef struct {
  mj_probe_result result;
  char git_dir[MJ_PATH_SIZE], common_dir[MJ_PATH_SIZE]; /* with their links not followed */
} mj_probe;

/* Looks at the absolute path `entry`, such as a ".git". */
mj_status mj_probe_run(mj_probe *out, const char *entry);

#endif
