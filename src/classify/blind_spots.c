#include "classify/blind_spots.h"

#include "declare/layout.h"

static mj_status casts_shadow(bool *out, mj_buf *absolute, const mj_repo *repo,
                              mj_classifier *classifier, const mj_change *change) {
  *out = false;
  if (change->shown_as || mj_path_is_directory(change->path) ||
      mj_map_get(&classifier->submodules, change->path))
    return MJ_OK;
  mj_verdict verdict;
  MJ_TRY(mj_classifier_match(&verdict, classifier, change->path));
  if (!verdict.rule)
    return MJ_OK;
  struct stat info;
  MJ_TRY(MJ_BUF_SET(absolute, mj_buf_str(&repo->root), MJ_STR("/"), change->path));
  *out = lstat(absolute->items, &info) == 0 && S_ISDIR(info.st_mode);
  return MJ_OK;
}

static mj_status add_if_shadowed(mj_changes *changes, const mj_map *shadows, mj_str path) {
  for (size_t slash = 0; slash < path.len; slash++)
    if (path.ptr[slash] == '/' && mj_map_get(shadows, mj_str_first(path, slash)))
      return mj_changes_add(changes, (mj_change){.path = path, .shown_as = slash + 1});
  return MJ_OK;
}

static mj_status add_from_shadows(mj_changes *changes, mj_repo *repo, const mj_map *shadows) {
  size_t named = changes->list.count;
  mj_changes all = {0};
  mj_status status = mj_repo_status(&all, repo, MJ_UNTRACKED_ALL);
  for (size_t i = 0; !status && i < all.list.count; i++)
    if (!bsearch(&all.list.items[i], changes->list.items, named, sizeof(mj_change), mj_str_order))
      status = add_if_shadowed(changes, shadows, all.list.items[i].path);
  mj_changes_free(&all);
  return status;
}

mj_status mj_add_shadowed_files(mj_changes *changes, mj_repo *repo, mj_classifier *classifier) {
  mj_map shadows = {0};
  mj_buf absolute = {0};
  mj_status status = MJ_OK;
  for (size_t i = 0; !status && i < changes->list.count; i++) {
    bool casts;
    status = casts_shadow(&casts, &absolute, repo, classifier, &changes->list.items[i]);
    if (!status && casts)
      status = mj_map_put(&shadows, changes->list.items[i].path, &shadows);
  }
  if (!status && shadows.count)
    status = add_from_shadows(changes, repo, &shadows);
  mj_buf_free(&absolute);
  mj_map_free(&shadows);
  return status;
}

mj_status mj_warn_of_hidden_declarations(mj_changed *changed) {
  const mj_exclusion *excluded = changed->excluded.items;
  size_t count = changed->excluded.count;
  mj_map in_use = {0};
  /* The manifest says which scope and policy are read. */
  mj_status status = count > 1 ? mj_map_put(&in_use, MJ_STR(MJ_MANIFEST), &in_use) : MJ_OK;
  for (size_t i = 0; !status && i < count; i++)
    status = mj_map_put(&in_use, excluded[i].verdict.file, &in_use);
  for (size_t i = 0; !status && i < count; i++)
    if (mj_map_get(&in_use, excluded[i].path))
      status = mj_warn(&changed->changes.warnings, excluded[i].path, 0,
                       "it decides what is left out and has changed, but '%.*s' excludes it",
                       MJ_SHOW(excluded[i].verdict.pattern));
  mj_map_free(&in_use);
  return status;
}
