#include "git/native/trees.h"

/* It bounds every recursion into trees. */
enum { LONGEST_DIRECTORY = 4096 };

mj_status mj_tree_descend(git_tree **out, mj_repo *repo, mj_buf *path,
                          const git_tree_entry *entry) {
  MJ_TRY(mj_buf_add(path, mj_str_of(git_tree_entry_name(entry))));
  MJ_TRY(mj_buf_add_byte(path, '/'));
  if (path->count > LONGEST_DIRECTORY)
    return MJ_FAIL(MJ_UNSUPPORTED, "a commit has a path of more than %d bytes", LONGEST_DIRECTORY);
  MJ_TRY_GIT(repo, git_tree_lookup(out, repo->native->git, git_tree_entry_id(entry)));
  return MJ_OK;
}

static mj_status each_in_tree(mj_repo *repo, mj_buf *path, const git_tree *tree,
                              mj_leaf_visitor visit, void *context) {
  for (size_t i = 0; i < git_tree_entrycount(tree); i++)
    MJ_TRY(mj_tree_each_leaf(repo, path, git_tree_entry_byindex(tree, i), visit, context));
  return MJ_OK;
}

mj_status mj_tree_each_leaf(mj_repo *repo, mj_buf *path, const git_tree_entry *entry,
                            mj_leaf_visitor visit, void *context) {
  size_t directory = path->count;
  git_tree *tree = NULL;
  mj_status status = mj_tree_entry_is_tree(entry)
                         ? mj_tree_descend(&tree, repo, path, entry)
                         : mj_buf_add(path, mj_str_of(git_tree_entry_name(entry)));
  if (!status)
    status = tree ? each_in_tree(repo, path, tree, visit, context)
                  : visit(context, mj_buf_str(path), entry);
  git_tree_free(tree);
  mj_buf_cut(path, directory);
  return status;
}

static mj_status add_path(void *paths, mj_str path, const git_tree_entry *entry) {
  (void)entry;
  return mj_paths_add(paths, MJ_STR(""), path);
}

static mj_status diff_trees(mj_paths *out, mj_repo *repo, mj_buf *path, const git_tree *old,
                            const git_tree *new);

static mj_status diff_entries(mj_paths *out, mj_repo *repo, mj_buf *path, const git_tree_entry *old,
                              const git_tree_entry *new) {
  if (git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(new)) &&
      git_tree_entry_filemode(old) == git_tree_entry_filemode(new))
    return MJ_OK;
  if (!mj_tree_entry_is_tree(new))
    return mj_tree_each_leaf(repo, path, new, add_path, out);

  size_t directory = path->count;
  git_tree *old_tree = NULL;
  git_tree *new_tree = NULL;
  mj_status status = mj_tree_descend(&old_tree, repo, path, old);
  mj_buf_cut(path, directory);
  if (!status)
    status = mj_tree_descend(&new_tree, repo, path, new);
  if (!status)
    status = diff_trees(out, repo, path, old_tree, new_tree);
  git_tree_free(old_tree);
  git_tree_free(new_tree);
  mj_buf_cut(path, directory);
  return status;
}

/* Both trees are sorted, a directory as if its name ended in a slash: so it never pairs with a
 * file of the same name. */
static mj_status diff_trees(mj_paths *out, mj_repo *repo, mj_buf *path, const git_tree *old,
                            const git_tree *new) {
  for (size_t i = 0, j = 0;;) {
    const git_tree_entry *left = git_tree_entry_byindex(old, i);
    const git_tree_entry *right = git_tree_entry_byindex(new, j);
    if (!left && !right)
      return MJ_OK;
    int order = !left ? 1 : !right ? -1 : git_tree_entry_cmp(left, right);
    MJ_TRY(order ? mj_tree_each_leaf(repo, path, order < 0 ? left : right, add_path, out)
                 : diff_entries(out, repo, path, left, right));
    i += order <= 0;
    j += order >= 0;
  }
}

mj_status mj_native_diff(mj_paths *out, mj_repo *repo, const mj_id *from, const mj_id *to) {
  git_tree *old = NULL;
  git_tree *new = NULL;
  mj_buf path = {0};
  mj_status status = mj_native_tree_of(&old, repo, from);
  if (!status)
    status = mj_native_tree_of(&new, repo, to);
  if (!status)
    status = diff_trees(out, repo, &path, old, new);
  git_tree_free(old);
  git_tree_free(new);
  mj_buf_free(&path);
  return status;
}

/* Not git_tree_entry_bypath, which has one error for a missing path and a missing object. */
mj_status mj_native_find_file(mj_id *out, mj_repo *repo, const mj_id *commit, const char *path) {
  git_tree *tree = NULL;
  mj_buf name = {0};
  mj_str rest = mj_str_of(path);
  mj_status status = mj_native_tree_of(&tree, repo, commit);
  for (mj_str segment; tree && mj_str_next(&segment, &rest, '/');) {
    git_tree *parent = tree;
    tree = NULL;
    status = MJ_BUF_SET(&name, segment);
    const git_tree_entry *entry = status ? NULL : git_tree_entry_byname(parent, name.items);
    if (entry && rest.len && mj_tree_entry_is_tree(entry))
      status = mj_tree_descend(&tree, repo, &name, entry);
    if (entry && !rest.len && (git_tree_entry_filemode(entry) & MJ_MODE_TYPE) == MJ_MODE_FILE)
      *out = mj_id_of_oid(git_tree_entry_id(entry));
    git_tree_free(parent);
  }
  git_tree_free(tree);
  mj_buf_free(&name);
  return status;
}
