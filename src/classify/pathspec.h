/* git's pathspecs: paths and globs given from some directory of the work tree, each of which takes
 * paths in or, after ":!", leaves them out. */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "glob/pattern.h"

typedef struct {
  mj_map literals;          /* every item, since git also tries a glob as a plain path */
  MJ_VEC(mj_segment) globs; /* each for a whole path: a wildcard matches a slash too */
} mj_pathspec_items;

/* A zeroed one matches every path. */
typedef struct {
  mj_pathspec_items included, excluded;
  mj_arena arena;
  mj_buf path, scratch;
} mj_pathspec;

/* `root` is the work tree's real path, and `prefix` the directory that `text` is given from: empty,
 * or with a final slash. MJ_INVALID for a path outside the work tree, and for any magic but
 * "exclude". */
mj_status mj_pathspec_add(mj_pathspec *spec, mj_str root, mj_str prefix, mj_str text);

/* `path` is from the root. A submodule has no final slash, but counts as a directory. */
bool mj_pathspec_matches(const mj_pathspec *spec, mj_str path, bool is_submodule);

void mj_pathspec_free(mj_pathspec *spec);
