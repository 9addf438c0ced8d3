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

/* `*type` is MJ_OBJECT_NONE where there is no such object. */
mj_status mj_native_read_object(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                                mj_read_options options);

void mj_native_close_objects(mj_native *native);

/* `*type` is MJ_OBJECT_NONE where the object is not loose. A damaged one is MJ_IO. */
mj_status mj_loose_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                        mj_read_options options);

#endif
