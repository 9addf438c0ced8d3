/* What the parts of the native back end share: libgit2's handle, and its objects. */
#ifndef MJ_GIT_NATIVE_NATIVE_H
#define MJ_GIT_NATIVE_NATIVE_H

#include <git2.h>

#include "git/native/index.h"
#include "git/repo.h"

typedef struct mj_native {
  git_repository *git;
  mj_config config;
  mj_index index;
  mj_map barren_trees; /* by raw id, those known to hold no landmark at any depth */
  bool has_index, has_barren_trees;
  mj_arena arena;
} mj_native;

/* The failure for a libgit2 error code. git reads some things that libgit2 cannot, and fetches what
 * a partial clone lacks, so where git may be asked it has the last word on what is corrupt. */
mj_status mj_native_failure(mj_repo *repo, int error);

#define MJ_TRY_GIT(repo, call)                  \
  do {                                          \
    int error_ = (call);                        \
    if (error_ < 0)                             \
      return mj_native_failure((repo), error_); \
  } while (0)

/* Read once, and valid until mj_repo_forget. */
mj_status mj_native_index(const mj_index **out, mj_repo *repo);

/* The caller frees the tree. */
mj_status mj_native_tree_of(git_tree **out, mj_repo *repo, const mj_id *commit);

mj_status mj_native_head(mj_head *out, mj_repo *repo);
mj_status mj_native_read_blob(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit);

/* Sets `out` to the user's file that a setting such as core.excludesFile names, or else to the one
 * called `name` in git's XDG directory. Empty where there is neither. */
mj_status mj_native_user_file(mj_buf *out, mj_repo *repo, const char *setting, const char *name);

mj_id mj_id_of_oid(const git_oid *oid);
git_oid mj_oid_of_id(const mj_id *id);
git_oid mj_oid_of_entry(const mj_index_entry *entry);

#endif
