/* What the index says of the repository's files. */
#include "base/path.h"
#include "git/native/questions.h"

mj_status mj_native_tracked(mj_files *out, mj_repo *repo, mj_files_wanted wanted) {
  const mj_index *index;
  MJ_TRY(mj_native_index(&index, repo));
  for (size_t i = 0; i < index->entries.count; i++) {
    const mj_index_entry *entry = &index->entries.items[i];
    bool is_submodule = mj_entry_type(entry) == MJ_MODE_SUBMODULE;
    if (!mj_files_want(wanted, entry->path, is_submodule))
      continue;
    mj_side side = mj_entry_side(entry);
    MJ_TRY(
        mj_files_add(out, (mj_file){entry->path, side.id, is_submodule, side.mode}, entry->stage));
  }
  return MJ_OK;
}

static mj_status note_directories_above(mj_map *directories, mj_str path) {
  while (path.len) {
    path = mj_path_directory(mj_str_first(path, path.len - 1));
    MJ_TRY(mj_map_put(directories, path, directories));
  }
  return MJ_OK;
}

/* A commit shares most of its trees with the index, and it is far quicker to search the index than
 * to read those trees. */
mj_status mj_native_ordinary_trees(mj_paths *out, mj_repo *repo) {
  const mj_index *index;
  mj_status status = mj_native_index(&index, repo);
  if (status)
    return status == MJ_NO_MEMORY ? status : MJ_OK; /* the trees can answer without it */
  mj_files listed = {0};
  mj_map holders = {0};
  status = mj_native_tracked(&listed, repo, MJ_FILES_ATTRIBUTES_AND_SUBMODULES);
  for (size_t i = 0; !status && i < listed.list.count; i++)
    status = note_directories_above(&holders, listed.list.items[i].path);
  for (size_t i = 0; !status && i < index->trees.count; i++)
    if (!mj_map_get(&holders, index->trees.items[i].directory))
      status = mj_paths_add(out, MJ_STR(""), (mj_str){index->trees.items[i].id, MJ_SHA1_SIZE});
  mj_map_free(&holders);
  mj_files_free(&listed);
  return status;
}
