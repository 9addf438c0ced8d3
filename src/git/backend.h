/* What a back end implements: the questions of git/repo.h, with the same contracts. MJ_UNSUPPORTED
 * means "I cannot be sure", and its message says why. */
#ifndef MJ_GIT_BACKEND_H
#define MJ_GIT_BACKEND_H

#include "base/file.h"
#include "git/repo.h"

typedef enum {
  MJ_OBJECT_NONE,
  MJ_OBJECT_COMMIT,
  MJ_OBJECT_TREE,
  MJ_OBJECT_BLOB,
  MJ_OBJECT_TAG,
} mj_object_type;

typedef mj_status (*mj_tree_receiver)(mj_repo *repo, const mj_id *id, mj_str bytes);

typedef struct {
  /* Sets root, git_dir and common_dir from `directory`, which is absolute. */
  mj_status (*discover)(mj_repo *repo, const char *directory);
  /* Comes before each question below. */
  mj_status (*prepare)(mj_repo *repo);
  mj_status (*config)(const mj_config **out, mj_repo *repo);
  /* These two read HEAD anew each time. */
  mj_status (*head)(mj_id *out, mj_repo *repo);
  mj_status (*branch)(mj_buf *out, mj_repo *repo);
  mj_status (*resolve)(mj_id *out, mj_repo *repo, const char *revision);
  mj_status (*merge_base)(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);
  /* Sets `*has_met` if `from` is an ancestor of `to`. It need not where they are one commit. */
  mj_status (*commits)(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                       const mj_id *to);
  mj_status (*branch_tips)(mj_ids *out, mj_repo *repo);
  mj_status (*status)(mj_status_parts *out, mj_repo *repo, const mj_id *head, bool with_untracked);
  /* In any order. */
  mj_status (*staged)(mj_changes *out, mj_repo *repo, const mj_id *head);
  mj_status (*tracked)(mj_files *out, mj_repo *repo, mj_files_wanted wanted);
  /* Of the options, `limit` and `head_only` apply. */
  mj_status (*read_object)(mj_buf *out, mj_repo *repo, const mj_id *id, mj_object_type type,
                           mj_read_options options);

  /* These two only save time, and may be NULL. */
  /* The raw ids of any trees that are known, unread, to hold no attribute file or submodule. */
  mj_status (*ordinary_trees)(mj_paths *out, mj_repo *repo);
  /* Reads several trees at once. One that is missing is passed over. */
  mj_status (*read_trees)(mj_repo *repo, const mj_ids *ids, mj_tree_receiver receive);
} mj_backend;

extern const mj_backend mj_native_backend, mj_command_backend;

/* The back ends' side of mj_repo_forget and mj_repo_close. */
void mj_command_forget(mj_repo *repo);
void mj_native_forget(mj_repo *repo);
void mj_native_close(mj_repo *repo);

/* After these, the next question reads the index again. */
void mj_command_forget_index(mj_repo *repo);
void mj_native_forget_index(mj_repo *repo);

/* The failures that both back ends must word alike. */
#define MJ_FAIL_NO_REPOSITORY(directory) \
  MJ_FAIL(MJ_NOT_A_REPOSITORY, "not in a git work tree: %s", (directory))
/* A clone can hold such a directory, with a config that makes git run programs. */
#define MJ_FAIL_GIT_DIRECTORY(directory)                                                          \
  MJ_FAIL(                                                                                        \
      MJ_NOT_A_REPOSITORY,                                                                        \
      "not in a git work tree: %s is in a git directory, which is used only if GIT_DIR names it", \
      (directory))
#define MJ_FAIL_BAD_REVISION(revision) \
  MJ_FAIL(MJ_BAD_REVISION, "bad revision '%s': it names no commit here", (revision))
#define MJ_FAIL_NO_OBJECT(id, type)      \
  ((type) == MJ_OBJECT_COMMIT            \
       ? MJ_FAIL_BAD_REVISION((id)->hex) \
       : MJ_FAIL(MJ_IO, "cannot read the repository: %s is missing", (id)->hex))

#endif
