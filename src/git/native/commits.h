/* The commits that one walk has met. Each is read once. */
#ifndef MJ_GIT_NATIVE_COMMITS_H
#define MJ_GIT_NATIVE_COMMITS_H

#include "git/commit.h"
#include "git/native/native.h"

typedef struct {
  mj_repo *repo;
  mj_map by_id;
  mj_map shallow; /* the commits whose parents were not fetched; here they have none */
  mj_buf shallow_file, text;
  mj_arena arena;
} mj_commits;

/* Close it even after a failure. */
mj_status mj_commits_open(mj_commits *commits, mj_repo *repo);

/* The commit that `id` is, or that it is a tag of. NULL where it is any other object, or none.
 * MJ_UNSUPPORTED once the walk is so long that git would end it sooner. */
mj_status mj_commits_peel(mj_commit **out, mj_commits *commits, const mj_id *id);

/* The same, but a failure in place of NULL. */
mj_status mj_commits_get(mj_commit **out, mj_commits *commits, const mj_id *id);

void mj_commits_close(mj_commits *commits);

#endif
