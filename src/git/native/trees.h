/* Questions about the trees of commits. */
#ifndef MJ_GIT_NATIVE_TREES_H
#define MJ_GIT_NATIVE_TREES_H

#include "git/native/native.h"

/* Gets each entry that is no tree, with its whole path. */
typedef mj_status (*mj_leaf_visitor)(void *context, mj_str path, const git_tree_entry *entry);

/* Visits `entry`, or all that is beneath it. `path` holds its directory, and is left so. */
mj_status mj_tree_each_leaf(mj_repo *repo, mj_buf *path, const git_tree_entry *entry,
                            mj_leaf_visitor visit, void *context);

/* Opens the tree that `entry` is, and appends its name and a slash to `path`. */
mj_status mj_tree_descend(git_tree **out, mj_repo *repo, mj_buf *path, const git_tree_entry *entry);

static inline bool mj_tree_entry_is_tree(const git_tree_entry *entry) {
  return git_tree_entry_filemode(entry) == GIT_FILEMODE_TREE;
}

mj_status mj_native_diff(mj_paths *out, mj_repo *repo, const mj_id *from, const mj_id *to);
mj_status mj_native_find_file(mj_id *out, mj_repo *repo, const mj_id *commit, const char *path);

#endif
