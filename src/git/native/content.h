/* Hashing a file of the work tree as `git add` would. */
#ifndef MJ_GIT_NATIVE_CONTENT_H
#define MJ_GIT_NATIVE_CONTENT_H

#include "git/attr_files.h"
#include "git/native/native.h"

/* Zeroed but for `repo`, it is ready. It reads the attribute files on first use. */
typedef struct {
  mj_repo *repo;
  bool has_attributes;
  mj_attr_files attributes;
  mj_warnings warnings; /* not passed on: the classifier gives the same */
  mj_buf path, content, staged;
} mj_hasher;

/* Sets `*id` and `*mode` for the file at the entry's path. `*id` is zero where the file has gone
 * or cannot be read, which git counts as changed. MJ_UNSUPPORTED where git would run a filter. */
mj_status mj_hash_file(git_oid *id, uint32_t *mode, mj_hasher *hasher, const mj_index_entry *entry);

void mj_hasher_free(mj_hasher *hasher);

#endif
