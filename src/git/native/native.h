/* What the parts of the native back end share. */
#ifndef MJ_GIT_NATIVE_NATIVE_H
#define MJ_GIT_NATIVE_NATIVE_H

#include "git/backend.h"
#include "git/environment.h"
#include "git/native/index.h"

enum { MJ_SHA1_HEX_SIZE = 2 * MJ_SHA1_SIZE };

typedef struct {
  mj_str index, data; /* the content of the .idx file, and of the .pack */
} mj_pack;

typedef struct {
  size_t largest; /* in bytes, of an object or of any that it is made from */
  size_t deltas;  /* how many more may be applied; a read counts it down */
} mj_pack_limits;

/* Kept until the repository is closed. */
typedef struct mj_native {
  mj_index index;
  mj_paths object_directories; /* the repository's own, and then its alternates */
  mj_buf loose_path;
  MJ_VEC(mj_pack) packs;
  bool has_packs;
  mj_pack_limits pack_limits;
  struct git_odb *objects; /* libgit2's, opened when it is first asked for one */
  size_t object_reads;
} mj_native;

static inline bool mj_native_read_id(mj_id *out, mj_str hex) {
  return hex.len == MJ_SHA1_HEX_SIZE && mj_id_read(out, hex);
}

/* It is read once. */
mj_status mj_native_index(const mj_index **out, mj_repo *repo);

/* Adds what is staged, and what is in conflict, with no search for renames. */
mj_status mj_staged_changes(mj_changes *out, mj_repo *repo, const mj_id *head);

/* Pairs additions with deletions of the same content, in a list in path order. `setting` is the
 * config key that may turn the search off. MJ_UNSUPPORTED where an addition and a deletion are left
 * over: only git can say whether they are alike enough. */
mj_status mj_find_renames(mj_changes *changes, const mj_config *config, const char *setting);

/* Each check is MJ_UNSUPPORTED, with the reason, in a state that is left to git. */
mj_status mj_fallback_check_status(const mj_config *config, const mj_index *index);
mj_status mj_fallback_submodule(mj_str path);

/* For an object that is not there. Only git can fetch what a partial clone lacks. */
mj_status mj_fallback_check_missing(const mj_repo *repo, const mj_id *id);

#endif
