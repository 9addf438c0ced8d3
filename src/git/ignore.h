/* Ignore files. Each is compiled once and never changes, so threads may share it. */
#ifndef MJ_GIT_IGNORE_H
#define MJ_GIT_IGNORE_H

#include "glob/match.h"

typedef struct {
  bool negated, directories_only;
} mj_ignore_line;

typedef struct mj_ignore {
  const struct mj_ignore *outer; /* the file that decides what this one does not */
  size_t directory_length;       /* of the directory that its patterns are relative to */
  bool folds; /* its patterns are put in lower case, and the caller's paths must be */
  mj_globset set;
  MJ_VEC(mj_ignore_line) lines; /* one for each pattern */
} mj_ignore;

/* Adds a file's lines, which win over those added before. */
mj_status mj_ignore_add(mj_ignore *ignore, mj_str text);

/* Judges `path`, which has no final slash, by itself. As in git, the caller must not look inside a
 * directory that is ignored. */
mj_status mj_ignore_test(bool *ignored, mj_glob_cursor *cursor, const mj_ignore *innermost,
                         mj_str path, bool is_directory);

void mj_ignore_free(mj_ignore *ignore);

#endif
