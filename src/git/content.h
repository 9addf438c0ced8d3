/* What `git add` would make of a file or a directory in the work tree, told without git. */
#pragma once

#include "git/attr_files.h"

/* Which parts of a file's mode the file system is trusted to keep. */
typedef struct {
  bool executable_bit, links;
} mj_mode_trust;

mj_mode_trust mj_mode_trust_of(const mj_config *config);

/* The mode that git would store. `staged` is the one in the index, or 0. */
static inline uint32_t mj_work_tree_mode(mode_t mode, uint32_t staged, mj_mode_trust trust) {
  if (S_ISDIR(mode))
    return MJ_MODE_SUBMODULE;
  if (S_ISLNK(mode) || (!trust.links && staged == MJ_MODE_LINK))
    return MJ_MODE_LINK;
  if (!trust.executable_bit)
    return (staged & MJ_MODE_TYPE) == MJ_MODE_FILE ? staged : MJ_MODE_FILE | 0644;
  return MJ_MODE_FILE | (mode & S_IXUSR ? 0755 : 0644);
}

/* The repository whose top is the directory `path`, as a submodule. It is absent where there is
 * no ".git", and has an empty id where that leads to no commit. */
mj_status mj_nested_side(mj_side *out, const mj_repo *repo, mj_str path);

/* It reads the attribute files on first use. */
typedef struct {
  mj_repo *repo;
  enum { MJ_HASHER_NEW, MJ_HASHER_READY, MJ_HASHER_UNSURE } state;
  bool autocrlf;
  size_t id_size;
  mj_attr_files attributes;
  mj_warnings warnings; /* not passed on: the classifier gives the same */
  mj_buf path, piece;
} mj_hasher;

mj_hasher mj_hasher_of(mj_repo *repo, const mj_config *config);

/* Hashes the file or link at `path`. `staged` is its id in the index, or
 * empty. `*out` is empty where the file has gone or cannot be read, which git counts as changed.
 * MJ_UNSUPPORTED where only git can tell, as where it would run a filter. */
mj_status mj_hash_file(mj_id *out, mj_hasher *hasher, mj_str path, const mj_id *staged);

void mj_hasher_free(mj_hasher *hasher);
