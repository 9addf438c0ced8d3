/* The two back ends, and how a question of git/repo.h goes from one to the other. MJ_UNSUPPORTED
 * means "I cannot be sure", and its message says why. */
#pragma once

#include "git/repo.h"

/* Numbered as in git's packs, and by libgit2. */
typedef enum {
  MJ_OBJECT_NONE,
  MJ_OBJECT_COMMIT,
  MJ_OBJECT_TREE,
  MJ_OBJECT_BLOB,
  MJ_OBJECT_TAG,
} mj_object_type;

/* Takes a type's name, and the space after it, from `text`. */
mj_object_type mj_take_object_type(mj_str *text);

/* Both back ends answer these. git's answer replaces whatever the native one has left in `out`. */
#define MJ_QUESTION(name, ...) \
  mj_status mj_native_##name(__VA_ARGS__), mj_command_##name(__VA_ARGS__)

/* Sets root, git_dir and common_dir from `directory`, which is absolute. */
MJ_QUESTION(discover, mj_repo *repo, const char *directory);
/* These two read HEAD anew each time. */
MJ_QUESTION(head, mj_id *out, mj_repo *repo);
MJ_QUESTION(branch, mj_buf *out, mj_repo *repo);
MJ_QUESTION(resolve, mj_id *out, mj_repo *repo, const char *revision);
MJ_QUESTION(merge_base, mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);
/* Sets `*has_met` if `from` is an ancestor of `to`. It need not where they are one commit. */
MJ_QUESTION(commits, mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from, const mj_id *to);
MJ_QUESTION(branch_tips, mj_ids *out, mj_repo *repo);
MJ_QUESTION(status, mj_status_parts *out, mj_repo *repo, const mj_id *head, bool with_untracked);
/* In any order. */
MJ_QUESTION(staged, mj_changes *out, mj_repo *repo, const mj_id *head);
MJ_QUESTION(tracked, mj_files *out, mj_repo *repo, mj_files_wanted wanted);
/* Of the options, `limit` and `head_only` apply. */
MJ_QUESTION(read_object, mj_buf *out, mj_repo *repo, const mj_id *id, mj_object_type type,
            mj_read_options options);

/* Reads the config and sets repo->native, unless the whole repository is left to git. */
mj_status mj_native_prepare(mj_repo *repo);
void mj_native_close(mj_repo *repo);

/* Adds to the cache's ordinary trees those that the index vouches for. */
mj_status mj_native_ordinary_trees(mj_repo *repo);

mj_status mj_command_config(mj_config *out, mj_repo *repo);

/* git does not show where a move came from, so that is taken from the move before. */
mj_status mj_command_moves(mj_moves *out, mj_repo *repo);

/* Reads several trees at once. One that is missing is passed over. */
typedef mj_status (*mj_tree_receiver)(mj_repo *repo, const mj_id *id, mj_str bytes);
mj_status mj_command_read_trees(mj_repo *repo, const mj_ids *ids, mj_tree_receiver receive);

typedef struct {
  mj_str path;
  mj_id *id; /* stays empty where git cannot read or filter the file */
} mj_hash_request;

mj_status mj_command_hash(const mj_hash_request *requests, size_t count, mj_repo *repo);

/* Whether git is to be asked after this outcome of the native back end. The reason is kept. */
bool mj_falls_back(mj_repo *repo, mj_status outcome);

/* Passes `status` on. Where no back end could answer, it adds why to the message. */
mj_status mj_explained(const mj_repo *repo, mj_status status);

/* Makes the call `native`, and `command` if that cannot be sure. A failure is passed up. */
#define MJ_ASK_EITHER(repo, native, command)      \
  do {                                            \
    mj_status outcome_ = mj_native_prepare(repo); \
    if (!outcome_)                                \
      outcome_ = (native);                        \
    if (mj_falls_back((repo), outcome_))          \
      outcome_ = (command);                       \
    MJ_TRY(mj_explained((repo), outcome_));       \
  } while (0)

#define MJ_ASK(repo, question, ...) \
  MJ_ASK_EITHER(repo, mj_native_##question(__VA_ARGS__), mj_command_##question(__VA_ARGS__))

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
