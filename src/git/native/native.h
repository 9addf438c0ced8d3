/* What the parts of the native back end share. */
#ifndef MJ_GIT_NATIVE_NATIVE_H
#define MJ_GIT_NATIVE_NATIVE_H

#include "git/backend.h"
#include "git/native/index.h"
#include "git/native/pack.h"

enum { MJ_SHA1_HEX_SIZE = 2 * MJ_SHA1_SIZE };

/* Kept until mj_repo_forget. */
typedef struct mj_native {
  mj_config config;
  mj_index index;
  bool has_index;
  mj_paths object_directories;
  MJ_VEC(mj_pack) packs;
  bool has_packs;
  mj_pack_limits pack_limits;
  struct git_odb *objects; /* libgit2's, opened when it is first asked for one */
  size_t object_reads;
} mj_native;

/* Read once, and valid until mj_repo_forget. */
mj_status mj_native_index(const mj_index **out, mj_repo *repo);

/* The repository's own, and then its alternates. Valid until mj_repo_forget. */
mj_status mj_native_object_directories(const mj_strs **out, mj_repo *repo);

static inline bool mj_native_read_id(mj_id *out, mj_str hex) {
  return hex.len == MJ_SHA1_HEX_SIZE && mj_id_read(out, hex);
}

#endif
