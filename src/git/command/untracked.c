/* Working out, from all untracked files, the directories that `git status` would show instead. */
#include "base/path.h"
#include "git/command/questions.h"

typedef struct {
  const mj_files *tracked;
  bool fold; /* git matches directories in any letter case */
  mj_map directories;
  mj_buf folded;
  mj_arena arena;
} index_view;

static mj_status fold(mj_str *path, index_view *view) {
  if (!view->fold)
    return MJ_OK;
  MJ_TRY(MJ_BUF_SET(&view->folded, *path));
  mj_buf_lower(&view->folded);
  *path = mj_buf_str(&view->folded);
  return MJ_OK;
}

static mj_str parent_of(mj_str directory) {
  return mj_path_directory(mj_str_first(directory, directory.len - 1));
}

static mj_status read_index(index_view *view, mj_repo *repo) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  view->fold = mj_config_bool(config, "core.ignorecase", false);
  MJ_TRY(mj_repo_tracked(&view->tracked, repo));
  for (size_t i = 0; i < view->tracked->list.count; i++) {
    mj_str directory = mj_path_directory(view->tracked->list.items[i].path);
    MJ_TRY(fold(&directory, view));
    for (; directory.len && !mj_map_get(&view->directories, directory);
         directory = parent_of(directory)) {
      MJ_TRY(mj_arena_copy(&directory, &view->arena, directory));
      MJ_TRY(mj_map_put(&view->directories, directory, view));
    }
  }
  return MJ_OK;
}

static mj_status group(mj_untracked_file *file, index_view *view) {
  mj_str directory = mj_path_directory(file->path);
  MJ_TRY(fold(&directory, view));
  for (; directory.len && !mj_map_get(&view->directories, directory);
       directory = parent_of(directory))
    file->shown_as = directory.len;
  file->replaces_file =
      file->shown_as && mj_files_find(view->tracked, mj_str_first(file->path, file->shown_as - 1));
  return MJ_OK;
}

mj_status mj_command_group_untracked(mj_status_parts *parts, mj_repo *repo) {
  index_view view = {0};
  mj_status status = MJ_OK;
  for (size_t i = 0; !status && i < parts->untracked.count; i++) {
    mj_untracked_file *file = &parts->untracked.items[i];
    if (!mj_str_has(file->path, '/'))
      continue;
    if (!view.tracked)
      status = read_index(&view, repo);
    if (!status)
      status = group(file, &view);
  }
  mj_map_free(&view.directories);
  mj_buf_free(&view.folded);
  mj_arena_free(&view.arena);
  return status;
}
