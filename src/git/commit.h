/* The header of a commit object, and of a tag. */
#ifndef MJ_GIT_COMMIT_H
#define MJ_GIT_COMMIT_H

#include "git/answers.h"

typedef struct {
  mj_id id, tree;
  long long time, author_time; /* the committer's first; 0 where it is malformed, as for git */
  unsigned marks;              /* for a walk to use; 0 at first */
  size_t parent_count;
  mj_id parents[];
} mj_commit;

/* A NUL follows `text`. MJ_IO where the tree or a parent is no id. */
mj_status mj_commit_parse(mj_commit **out, mj_arena *arena, const mj_id *id, mj_str text);

/* Replaces the id of a tag with that of the object which it points to. */
mj_status mj_tag_follow(mj_id *id, mj_str text);

#define MJ_FAIL_CORRUPT(id) MJ_FAIL(MJ_IO, "cannot read the repository: %s is corrupt", (id)->hex)

#endif
