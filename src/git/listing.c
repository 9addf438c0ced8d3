/* Listing the files of the index, and the attribute files and submodules of a commit. */
#include "git/objects.h"

typedef struct {
  mj_repo *repo;
  mj_files *files;
  mj_buf path;
} listing;

static mj_status list_index(mj_files *out, mj_repo *repo, mj_files_wanted wanted) {
  mj_repo_note_index(repo);
  mj_files_free(out);
  MJ_ASK(repo, tracked, out, repo, wanted);
  return MJ_OK;
}

mj_status mj_repo_tracked(const mj_files **out, mj_repo *repo) {
  mj_cache *cache = &repo->cache;
  *out = &cache->tracked;
  if (!cache->has_tracked)
    MJ_TRY(list_index(&cache->tracked, repo, MJ_FILES_ALL));
  cache->has_tracked = true;
  return MJ_OK;
}

static mj_status list_tree(listing *l, const mj_tree *tree);

/* Commits share most of their trees, so one in which nothing was found is not searched again. */
static mj_status list_subtree(listing *l, const mj_tree_entry *entry) {
  mj_cache *cache = &l->repo->cache;
  if (mj_map_get(&cache->ordinary_trees, entry->id))
    return MJ_OK;
  size_t found = l->files->list.count;
  const mj_tree *tree;
  MJ_TRY(mj_tree_of_entry(&tree, l->repo, entry));
  MJ_TRY(list_tree(l, tree));
  return l->files->list.count > found ? MJ_OK : mj_tree_note_ordinary(cache, entry->id);
}

static mj_status list_tree(listing *l, const mj_tree *tree) {
  size_t directory = l->path.count;
  MJ_TRY(mj_tree_read_ahead(l->repo, tree, &l->repo->cache.ordinary_trees));
  for (const mj_tree_entry *entry = tree->entries; entry < tree->entries + tree->count; entry++) {
    mj_buf_cut(&l->path, directory);
    MJ_TRY(mj_tree_path_add(&l->path, entry));
    mj_str path = mj_buf_str(&l->path);
    if (mj_tree_entry_is_tree(entry))
      MJ_TRY(list_subtree(l, entry));
    else if (mj_files_want(MJ_FILES_ATTRIBUTES_AND_SUBMODULES, path, entry->mode))
      MJ_TRY(mj_files_add(l->files, (mj_file){path, mj_tree_entry_side(entry)}, 0));
  }
  return MJ_OK;
}

mj_status mj_repo_special_files(mj_files *out, mj_repo *repo, const mj_id *commit) {
  if (!commit)
    return list_index(out, repo, MJ_FILES_ATTRIBUTES_AND_SUBMODULES);
  mj_repo_note_index(repo);
  if (!repo->cache.has_ordinary_trees)
    MJ_ASK_EITHER(repo, mj_native_ordinary_trees(repo), MJ_OK);
  repo->cache.has_ordinary_trees = true;
  const mj_tree *tree;
  mj_files_free(out);
  mj_objects_trim(repo);
  MJ_TRY(mj_tree_of_commit(&tree, repo, commit));
  listing l = {.repo = repo, .files = out};
  mj_status status = list_tree(&l, tree);
  mj_buf_free(&l.path);
  return status;
}
