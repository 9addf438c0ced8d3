#include "git/native/files.h"

#include "base/path.h"
#include "git/native/trees.h"

typedef struct {
  mj_repo *repo;
  mj_files *files;
  mj_files_wanted wanted;
  mj_buf path;
} listing;

static mj_status list_index(mj_files *out, const mj_index *index, mj_files_wanted wanted) {
  for (size_t i = 0; i < index->entries.count; i++) {
    const mj_index_entry *entry = &index->entries.items[i];
    bool is_submodule = mj_entry_type(entry) == MJ_MODE_SUBMODULE;
    if (!mj_files_want(wanted, entry->path, is_submodule))
      continue;
    git_oid oid = mj_oid_of_entry(entry);
    mj_file file = {entry->path, mj_id_of_oid(&oid), is_submodule};
    MJ_TRY(mj_files_add(out, file, entry->stage));
  }
  return MJ_OK;
}

static mj_status note_barren(mj_native *native, const void *tree_id) {
  mj_str key;
  MJ_TRY(mj_arena_copy(&key, &native->arena, (mj_str){tree_id, MJ_SHA1_SIZE}));
  return mj_map_put(&native->barren_trees, key, native);
}

static mj_status note_directories_above(mj_map *directories, mj_str path) {
  while (path.len) {
    path = mj_path_directory(mj_str_first(path, path.len - 1));
    MJ_TRY(mj_map_put(directories, path, directories));
  }
  return MJ_OK;
}

/* A commit shares most of its trees with the index, which tells what is in them far sooner. */
static mj_status learn_from_index(mj_repo *repo) {
  const mj_index *index;
  mj_status status = mj_native_index(&index, repo);
  if (status)
    return status == MJ_NO_MEMORY ? status : MJ_OK; /* the trees can answer without it */
  mj_files landmarks = {0};
  mj_map holders = {0};
  status = list_index(&landmarks, index, MJ_FILES_LANDMARKS);
  for (size_t i = 0; !status && i < landmarks.list.count; i++)
    status = note_directories_above(&holders, landmarks.list.items[i].path);
  for (size_t i = 0; !status && i < index->trees.count; i++)
    if (!mj_map_get(&holders, index->trees.items[i].directory))
      status = note_barren(repo->native, index->trees.items[i].id);
  mj_map_free(&holders);
  mj_files_free(&landmarks);
  return status;
}

static mj_status list_leaf(void *context, mj_str path, const git_tree_entry *entry) {
  listing *l = context;
  bool is_submodule = git_tree_entry_filemode(entry) == GIT_FILEMODE_COMMIT;
  if (!mj_files_want(l->wanted, path, is_submodule))
    return MJ_OK;
  mj_file file = {path, mj_id_of_oid(git_tree_entry_id(entry)), is_submodule};
  return mj_files_add(l->files, file, 0);
}

static mj_status list_tree(listing *l, const git_tree *tree);

static mj_status search_subtree(listing *l, const git_tree_entry *entry) {
  mj_native *native = l->repo->native;
  const unsigned char *id = git_tree_entry_id(entry)->id;
  if (mj_map_get(&native->barren_trees, (mj_str){(const char *)id, MJ_SHA1_SIZE}))
    return MJ_OK;
  size_t directory = l->path.count;
  size_t found = l->files->list.count;
  git_tree *tree;
  MJ_TRY(mj_tree_descend(&tree, l->repo, &l->path, entry));
  mj_status status = list_tree(l, tree);
  git_tree_free(tree);
  mj_buf_cut(&l->path, directory);
  return status || l->files->list.count > found ? status : note_barren(native, id);
}

static mj_status list_tree(listing *l, const git_tree *tree) {
  for (size_t i = 0; i < git_tree_entrycount(tree); i++) {
    const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
    MJ_TRY(l->wanted == MJ_FILES_LANDMARKS && mj_tree_entry_is_tree(entry)
               ? search_subtree(l, entry)
               : mj_tree_each_leaf(l->repo, &l->path, entry, list_leaf, l));
  }
  return MJ_OK;
}

static mj_status list_commit(listing *l, const mj_id *commit) {
  if (l->wanted == MJ_FILES_LANDMARKS && !l->repo->native->has_barren_trees) {
    MJ_TRY(learn_from_index(l->repo));
    l->repo->native->has_barren_trees = true;
  }
  git_tree *tree;
  MJ_TRY(mj_native_tree_of(&tree, l->repo, commit));
  mj_status status = list_tree(l, tree);
  git_tree_free(tree);
  mj_buf_free(&l->path);
  return status;
}

mj_status mj_native_files(mj_files *out, mj_repo *repo, const mj_id *commit,
                          mj_files_wanted wanted) {
  if (commit)
    return list_commit(&(listing){.repo = repo, .files = out, .wanted = wanted}, commit);
  const mj_index *index;
  MJ_TRY(mj_native_index(&index, repo));
  return list_index(out, index, wanted);
}
