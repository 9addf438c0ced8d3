/* A status as the back ends find it, in git's three parts, and its sum. */
#ifndef MJ_GIT_STATUS_PARTS_H
#define MJ_GIT_STATUS_PARTS_H

#include "git/answers.h"

typedef struct {
  mj_str path;
  size_t shown_as; /* the length of the outermost directory with nothing tracked in it, or 0 */
  /* The index has a file in place of that directory. git then shows nothing of it, unless it is
   * asked for all untracked files. */
  bool replaces_file;
} mj_untracked_file;

/* A zeroed one is empty. A back end fills it in any order. */
typedef struct {
  mj_changes staged;   /* from HEAD to the index */
  mj_changes unstaged; /* from the index to the work tree; an intent to add comes from nothing */
  MJ_VEC(mj_untracked_file) untracked;
  /* Any directories that were listed, and have no attribute file. They need no second look. */
  mj_paths plain_directories;
  mj_warnings warnings;
  mj_arena arena;
} mj_status_parts;

mj_status mj_status_parts_add_untracked(mj_status_parts *parts, mj_untracked_file file);

/* Once the parts are whole, this puts them in the order that mj_status_parts_sum needs. */
mj_status mj_status_parts_settle(mj_status_parts *parts);

/* Adds the net change of each path, and the warnings, to `out`. */
mj_status mj_status_parts_sum(mj_changes *out, const mj_status_parts *parts,
                              mj_untracked untracked);

void mj_status_parts_free(mj_status_parts *parts);

#endif
