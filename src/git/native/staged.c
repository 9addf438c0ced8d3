/* What the index says: its files, and how they differ from HEAD. */
#include "git/native/native.h"
#include "git/objects.h"

typedef struct {
  mj_repo *repo;
  const mj_index *index;
  mj_changes *out;
  mj_buf path; /* the directory being compared */
} comparison;

mj_status mj_native_index(const mj_index **out, mj_repo *repo) {
  *out = &repo->native->index;
  if (repo->cache.has_native_index)
    return MJ_OK;
  mj_index_free(&repo->native->index);
  MJ_TRY(mj_index_read(&repo->native->index, repo->index_file.items));
  repo->cache.has_native_index = true;
  return MJ_OK;
}

/* Either may be NULL, where HEAD or the index has no such file. */
static mj_status add_change(comparison *c, mj_str path, const mj_tree_entry *committed,
                            const mj_index_entry *entry) {
  if (committed && committed->mode == MJ_MODE_SUBMODULE)
    return mj_fallback_submodule(path);
  mj_change change = {path, .before = mj_tree_entry_side(committed)};
  if (entry && !entry->stage)
    change.after = mj_entry_side(entry);
  change.status = entry && entry->stage ? MJ_CONFLICTED : mj_change_status_of(&change);
  return mj_changes_add(c->out, change);
}

/* An intent to add stages nothing. */
static mj_status compare_file(comparison *c, const mj_tree_entry *committed,
                              const mj_index_entry *entry) {
  if (entry->intent_to_add)
    return committed ? add_change(c, entry->path, committed, NULL) : MJ_OK;
  bool is_same = committed && !entry->stage &&
                 committed->mode == mj_entry_field(entry, MJ_FIELD_MODE) &&
                 mj_str_equal(committed->id, mj_entry_id(entry));
  if (is_same || mj_index_repeats_path(c->index, entry))
    return MJ_OK;
  return add_change(c, entry->path, committed, entry);
}

/* Orders a tree's entry against a path in the same directory. Zero for a file of that name, and
 * for a directory that holds the path. */
static int order_of(const mj_tree_entry *committed, mj_str path) {
  mj_str name = committed->name;
  if (!mj_tree_entry_is_tree(committed) || path.len <= name.len || !mj_str_starts(path, name)) {
    int order = mj_str_compare(name, path);
    return order || !mj_tree_entry_is_tree(committed) ? order : 1;
  }
  return '/' - (unsigned char)path.ptr[name.len];
}

static bool cache_says_equal(const comparison *c, mj_str tree_id, mj_index_range range) {
  if (range.from == range.to)
    return false;
  mj_str directory = mj_str_first(c->index->entries.items[range.from].path, range.skip);
  const mj_cached_tree *cached = mj_index_cached_tree(c->index, directory);
  return cached && cached->entries == range.to - range.from &&
         mj_str_equal((mj_str){cached->id, MJ_SHA1_SIZE}, tree_id);
}

static mj_status compare_tree(comparison *c, const mj_tree *tree, mj_index_range range);

/* `range` is what the index has beneath it: for a file that has been deleted, nothing. */
static mj_status compare_beneath(comparison *c, const mj_tree_entry *committed,
                                 mj_index_range range) {
  if (cache_says_equal(c, committed->id, range))
    return MJ_OK;
  size_t directory = c->path.count;
  MJ_TRY(mj_tree_path_add(&c->path, committed));
  if (mj_tree_entry_is_tree(committed)) {
    const mj_tree *tree;
    MJ_TRY(mj_tree_of_entry(&tree, c->repo, committed));
    MJ_TRY(compare_tree(c, tree, range));
  } else {
    MJ_TRY(add_change(c, mj_buf_str(&c->path), committed, NULL));
  }
  mj_buf_cut(&c->path, directory);
  return MJ_OK;
}

/* A tree and the index sort alike, so one pass pairs them. */
static mj_status compare_tree(comparison *c, const mj_tree *tree, mj_index_range range) {
  const mj_index_entry *entries = c->index->entries.items;
  for (size_t next = 0; next < tree->count || range.from < range.to;) {
    const mj_tree_entry *committed = &tree->entries[next];
    int order = next == tree->count ? 1
                : range.from == range.to
                    ? -1
                    : order_of(committed, mj_str_skip(entries[range.from].path, range.skip));
    next += order <= 0;
    if (order < 0) {
      MJ_TRY(compare_beneath(c, committed, (mj_index_range){0}));
    } else if (order == 0 && mj_tree_entry_is_tree(committed)) {
      mj_index_range inner = mj_index_subdirectory(c->index, range);
      MJ_TRY(compare_beneath(c, committed, inner));
      range.from = inner.to;
    } else {
      MJ_TRY(compare_file(c, order ? NULL : committed, &entries[range.from++]));
    }
  }
  return MJ_OK;
}

mj_status mj_staged_changes(mj_changes *out, mj_repo *repo, const mj_id *head) {
  comparison c = {.repo = repo, .out = out};
  const mj_tree *tree;
  MJ_TRY(mj_native_index(&c.index, repo));
  mj_objects_trim(repo);
  MJ_TRY(mj_tree_of_commit(&tree, repo, head));
  mj_index_range all = {0, c.index->entries.count, 0};
  mj_status status = cache_says_equal(&c, tree->id, all) ? MJ_OK : compare_tree(&c, tree, all);
  mj_buf_free(&c.path);
  return status;
}

mj_status mj_native_staged(mj_changes *out, mj_repo *repo, const mj_id *head) {
  MJ_TRY(mj_staged_changes(out, repo, head));
  return mj_find_renames(out, &repo->cache.config, "diff.renames");
}

mj_status mj_native_tracked(mj_files *out, mj_repo *repo, mj_files_wanted wanted) {
  const mj_index *index;
  MJ_TRY(mj_native_index(&index, repo));
  for (size_t i = 0; i < index->entries.count; i++) {
    const mj_index_entry *entry = &index->entries.items[i];
    if (mj_files_want(wanted, entry->path, mj_entry_type(entry)))
      MJ_TRY(mj_files_add(out, (mj_file){entry->path, mj_entry_side(entry)}, entry->stage));
  }
  return MJ_OK;
}

/* A commit shares most of its trees with the index, and it is far quicker to search the index than
 * to read those trees. */
mj_status mj_native_ordinary_trees(mj_repo *repo) {
  const mj_index *index;
  mj_status status = mj_native_index(&index, repo);
  if (status)
    return status == MJ_NO_MEMORY ? status : MJ_OK; /* the trees can answer without it */
  MJ_SCOPED(mj_map) holders = {0}; /* the directories above an attribute file or a submodule */
  for (size_t i = 0; i < index->entries.count; i++) {
    mj_str path = index->entries.items[i].path;
    if (!mj_files_want(MJ_FILES_ATTRIBUTES_AND_SUBMODULES, path,
                       mj_entry_type(&index->entries.items[i])))
      continue;
    while (path.len) {
      path = mj_path_parent(path);
      MJ_TRY(mj_map_put(&holders, path, repo));
    }
  }
  for (size_t i = 0; i < index->trees.count; i++) {
    const mj_cached_tree *tree = &index->trees.items[i];
    if (!mj_map_get(&holders, tree->directory))
      MJ_TRY(mj_tree_note_ordinary(&repo->cache, (mj_str){tree->id, MJ_SHA1_SIZE}));
  }
  return MJ_OK;
}
