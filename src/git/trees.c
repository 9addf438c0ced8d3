/* Walking the trees of commits, and the answers of mj_repo_diff and mj_repo_side. */
#include "git/objects.h"

/* It bounds every recursion into trees. git has the same limit, as core.maxTreeDepth. */
enum { MOST_LEVELS = 2048 };

static size_t count_levels(mj_str path) {
  size_t levels = 0;
  for (mj_str name; mj_str_next(&name, &path, '/');)
    levels++;
  return levels;
}

mj_status mj_tree_path_add(mj_buf *path, const mj_tree_entry *entry) {
  MJ_TRY(mj_buf_add(path, entry->name));
  if (!mj_tree_entry_is_tree(entry))
    return MJ_OK;
  if (path->count > MOST_LEVELS && count_levels(mj_buf_str(path)) > MOST_LEVELS)
    return MJ_FAIL(MJ_LIMIT, "a commit has directories more than %d deep", MOST_LEVELS);
  return mj_buf_add_byte(path, '/');
}

static int byte_at(const mj_tree_entry *entry, size_t at) {
  if (at < entry->name.len)
    return (unsigned char)entry->name.ptr[at];
  return mj_tree_entry_is_tree(entry) ? '/' : 0;
}

/* The order of a tree, in which a directory never equals a file of the same name. */
static int entry_order(const void *a, const void *b) {
  const mj_tree_entry *left = a;
  const mj_tree_entry *right = b;
  size_t shared = left->name.len < right->name.len ? left->name.len : right->name.len;
  int order = memcmp(left->name.ptr, right->name.ptr, shared);
  return order ? order : byte_at(left, shared) - byte_at(right, shared);
}

typedef struct {
  mj_repo *repo;
  mj_changes *out;
  mj_buf path;
} comparison;

static mj_status add_change(comparison *c, const mj_tree_entry *old, const mj_tree_entry *new) {
  mj_change change = {mj_buf_str(&c->path), .before = mj_tree_entry_side(old),
                      .after = mj_tree_entry_side(new)};
  change.status = mj_change_status_of(&change);
  return mj_changes_add(c->out, change);
}

static mj_status compare_trees(comparison *c, const mj_tree *old, const mj_tree *new);

/* The two have the same name, or one is NULL. */
static mj_status compare_entries(comparison *c, const mj_tree_entry *old,
                                 const mj_tree_entry *new) {
  if (old && new && old->mode == new->mode && mj_str_equal(old->id, new->id))
    return MJ_OK;
  size_t directory = c->path.count;
  MJ_TRY(mj_tree_path_add(&c->path, old ? old : new));
  if (mj_tree_entry_is_tree(old ? old : new)) {
    const mj_tree *old_tree, *new_tree;
    MJ_TRY(mj_tree_of_entry(&old_tree, c->repo, old));
    MJ_TRY(mj_tree_of_entry(&new_tree, c->repo, new));
    MJ_TRY(compare_trees(c, old_tree, new_tree));
  } else {
    MJ_TRY(add_change(c, old, new));
  }
  mj_buf_cut(&c->path, directory);
  return MJ_OK;
}

static mj_status compare_trees(comparison *c, const mj_tree *old, const mj_tree *new) {
  for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
    int order = i == old->count   ? 1
                : j == new->count ? -1
                                  : entry_order(&old->entries[i], &new->entries[j]);
    const mj_tree_entry *left = order <= 0 ? &old->entries[i++] : NULL;
    const mj_tree_entry *right = order >= 0 ? &new->entries[j++] : NULL;
    MJ_TRY(compare_entries(c, left, right));
  }
  return MJ_OK;
}

mj_status mj_repo_diff(mj_changes *out, mj_repo *repo, const mj_id *from, const mj_id *to) {
  const mj_tree *old, *new;
  mj_changes_free(out);
  mj_objects_trim(repo);
  MJ_TRY(mj_tree_of_commit(&old, repo, from));
  MJ_TRY(mj_tree_of_commit(&new, repo, to));
  comparison c = {.repo = repo, .out = out};
  mj_status status = compare_trees(&c, old, new);
  mj_buf_free(&c.path);
  return status;
}

mj_status mj_repo_entry(mj_side *out, mj_repo *repo, const mj_id *commit, mj_str path,
                        uint32_t mode) {
  const mj_tree *tree;
  *out = (mj_side){0};
  mj_objects_trim(repo);
  MJ_TRY(mj_tree_of_commit(&tree, repo, commit));
  for (;;) {
    mj_tree_entry sought = {.name = mj_str_first(path, mj_str_find(path, '/'))};
    bool is_last = sought.name.len == path.len;
    sought.mode = is_last ? mode : MJ_MODE_TREE;
    const mj_tree_entry *entry =
        bsearch(&sought, tree->entries, tree->count, sizeof sought, entry_order);
    if (!entry || is_last) {
      *out = mj_tree_entry_side(entry);
      return MJ_OK;
    }
    MJ_TRY(mj_tree_of_entry(&tree, repo, entry));
    path = mj_str_skip(path, sought.name.len + 1);
  }
}

mj_status mj_repo_side(mj_side *out, mj_repo *repo, const mj_id *commit, mj_str path) {
  return mj_repo_entry(out, repo, commit, path, MJ_MODE_FILE);
}

mj_status mj_repo_find_file(mj_id *out, mj_repo *repo, const mj_id *commit, const char *path) {
  mj_side side;
  MJ_TRY(mj_repo_side(&side, repo, commit, mj_str_of(path)));
  *out = (side.mode & MJ_MODE_TYPE) == MJ_MODE_FILE ? side.id : (mj_id){{0}};
  return MJ_OK;
}
