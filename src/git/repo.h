/* The repository interface. Each question goes to the native back end, and on to the git command
 * where that one cannot be sure of its answer. Nothing is ever written.
 *
 * HEAD, the config, the index and the status are each read once, so the answers fit together. What
 * is lent stays valid until the close. */
#pragma once

#include "base/file.h"
#include "base/process.h"
#include "git/answers.h"
#include "git/config.h"

/* Parsed commits and trees, by id. */
typedef struct {
  mj_map commits, trees;
  size_t bytes, largest_tree;
  mj_arena arena;
} mj_object_cache;

void mj_object_cache_free(mj_object_cache *objects);

/* What is kept until the close, whichever back end read it. */
typedef struct {
  bool has_config, has_head, has_branch;
  mj_config config;
  mj_id head;
  mj_buf branch;

  bool has_index_info, has_tracked, has_native_index, has_index_listing;
  struct stat index_info; /* from just before the index was first read; zeroed if there was none */
  mj_files tracked;
  mj_buf index_listing; /* as git prints it */

  bool has_status, has_untracked;
  mj_status_parts status;

  mj_object_cache objects;
  bool has_ordinary_trees;
  mj_map ordinary_trees; /* by raw id, those with no attribute file or submodule at any depth */
  mj_arena arena;

  mj_process git, cat_file; /* the latest run of git, and the one that goes on */
} mj_cache;

typedef enum { MJ_BACKEND_AUTO, MJ_BACKEND_NATIVE, MJ_BACKEND_COMMAND } mj_backend_choice;

/* A zeroed one is closed. */
typedef struct {
  mj_backend_choice choice;
  mj_buf root, git_dir, common_dir, index_file; /* absolute, with no final slash */
  mj_buf prefix; /* the directory that was opened, from the root: empty, or with a final slash */
  bool follows_environment; /* it was opened as the current directory, so GIT_DIR applies */

  struct mj_native *native;
  mj_cache cache;
  char fallback_reason[MJ_MESSAGE_SIZE]; /* why git was run; empty if it was not */
} mj_repo;

/* Finds the work tree that holds `directory`. Only for "." do GIT_DIR and its like apply. The
 * repository must be closed even after a failure. */
mj_status mj_repo_open(mj_repo *repo, const char *directory, mj_backend_choice choice);

/* The same repository with nothing read yet. The copy is independent, and may outlive the original.
 * It must be closed even after a failure. */
mj_status mj_repo_copy(mj_repo *out, const mj_repo *repo);

void mj_repo_close(mj_repo *repo);

mj_status mj_repo_config(const mj_config **out, mj_repo *repo);

/* To be called before the index is read, so that a later change to it can be noticed. */
void mj_repo_note_index(mj_repo *repo);

/* Empty when HEAD is detached. */
mj_status mj_repo_branch(mj_str *out, mj_repo *repo);

/* Empty before the first commit. */
mj_status mj_repo_head_commit(mj_id *out, mj_repo *repo);

/* The commit that a revision names, or MJ_BAD_REVISION. */
mj_status mj_repo_resolve(mj_id *out, mj_repo *repo, const char *revision);

/* Empty where the two share no history. */
mj_status mj_repo_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b);

/* The commits that `to` has and `from` has not, oldest first, and whether `to` has `from` itself.
 * Every commit descends from an empty `from`. */
mj_status mj_repo_commits(mj_ids *out, bool *descends, mj_repo *repo, const mj_id *from,
                          const mj_id *to);

/* The commits at the tips of the branches, remote branches and tags, newest first. */
mj_status mj_repo_branch_tips(mj_ids *out, mj_repo *repo);

/* The reflog of this work tree's HEAD, oldest first. It is empty where there is none or it cannot
 * be read, and a damaged entry is left out. */
mj_status mj_repo_moves(mj_moves *out, mj_repo *repo);

/* The same for the ref `name`, whose log is a plain file under the git directory `directory`. */
mj_status mj_reflog_read(mj_moves *out, mj_str directory, mj_str name);

/* Sets out[i] to what `git add` would store for paths[i], whatever the file's times say. A nested
 * repository gives its HEAD. A side with a mode but no id could not be read. */
mj_status mj_repo_hash(mj_side *out, mj_repo *repo, const mj_strs *paths);

/* Each path that `git status` names, with its net change from HEAD. The files of an untracked
 * directory are spelt out.
 *
 * Ask for it before anything that reads HEAD. It can then start again if HEAD or the index changes
 * meanwhile. Otherwise it adds the paths in which the two commits differ, and warns. */
mj_status mj_repo_status(mj_changes *out, mj_repo *repo, mj_untracked untracked);

/* The index against HEAD, as `git diff --cached` has it. */
mj_status mj_repo_staged(mj_changes *out, mj_repo *repo);

/* The changes between two commits, with no search for renames. Either may be empty. Here and below,
 * a commit that is not there is MJ_BAD_REVISION. */
mj_status mj_repo_diff(mj_changes *out, mj_repo *repo, const mj_id *from, const mj_id *to);

/* Valid until the next question. A shallow clone may lack the parents that it names. */
mj_status mj_repo_commit(const mj_commit **out, mj_repo *repo, const mj_id *id);

/* What a commit, which may be empty, has at `path`. A directory counts as absent. */
mj_status mj_repo_side(mj_side *out, mj_repo *repo, const mj_id *commit, mj_str path);

/* The same, but for a `mode` of MJ_MODE_TREE only a directory counts. */
mj_status mj_repo_entry(mj_side *out, mj_repo *repo, const mj_id *commit, mj_str path,
                        uint32_t mode);

/* The attribute files and submodules of a commit, or of the index where `commit` is NULL. */
mj_status mj_repo_special_files(mj_files *out, mj_repo *repo, const mj_id *commit);

/* All the files of the index, without a copy. Valid until the next status. */
mj_status mj_repo_tracked(const mj_files **out, mj_repo *repo);

/* The blob of a regular file at a commit; empty where there is none. */
mj_status mj_repo_find_file(mj_id *out, mj_repo *repo, const mj_id *commit, const char *path);

/* MJ_LIMIT where it is longer than `limit`. */
mj_status mj_repo_read_blob(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit);

/* As much of a blob as fits in `limit` bytes, which is not 0. */
mj_status mj_repo_read_blob_start(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit);
