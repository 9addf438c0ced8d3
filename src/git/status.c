/* The status, read once and from one state of HEAD and the index. */
#include "git/backend.h"

enum { MOST_ATTEMPTS = 3 };

static mj_status read_parts(mj_repo *repo, bool with_untracked) {
  mj_cache *cache = &repo->cache;
  mj_id head;
  MJ_TRY(mj_repo_head_commit(&head, repo));
  mj_cache_note_index(cache, repo->index_file.items);
  mj_status_parts_free(&cache->status);
  MJ_ASK(repo, status, &cache->status, repo, &head, with_untracked);
  return mj_status_parts_settle(&cache->status);
}

/* git may have compared the index with the old HEAD or the new one. Adding the paths in which the
 * two commits differ covers both cases. */
static mj_status cover_both_states(mj_repo *repo, const mj_id *current_head) {
  mj_status_parts *parts = &repo->cache.status;
  MJ_SCOPED(mj_changes) between = {0};
  MJ_TRY(mj_repo_diff(&between, repo, &repo->cache.head, current_head));
  size_t kept = 0;
  for (size_t i = 0; i < between.list.count; i++)
    if (!mj_changes_find(&parts->staged, between.list.items[i].path))
      between.list.items[kept++] = between.list.items[i];
  for (size_t i = 0; i < kept; i++)
    MJ_TRY(mj_changes_add(&parts->staged, between.list.items[i]));
  MJ_TRY(mj_status_parts_settle(parts));
  return mj_warn(&parts->warnings, MJ_STR(""), 0,
                 "HEAD or the index changed while the repository was being read, so the list has "
                 "the paths of both states");
}

static mj_status read_status(mj_repo *repo, bool with_untracked) {
  mj_cache *cache = &repo->cache;
  bool head_is_in_use = cache->has_head; /* an earlier answer rests on it */
  for (int attempt = 1;; attempt++) {
    mj_id current_head;
    MJ_TRY(read_parts(repo, with_untracked));
    MJ_ASK(repo, head, &current_head, repo);
    bool head_moved = !mj_id_equal(&current_head, &cache->head);
    if (!head_moved && !mj_cache_index_has_changed(cache, repo->index_file.items))
      return MJ_OK;
    if (attempt == MOST_ATTEMPTS || (head_moved && head_is_in_use))
      return cover_both_states(repo, &current_head);
    cache->has_index_info = cache->has_tracked = false;
    cache->has_native_index = cache->has_index_listing = false;
    cache->head = current_head;
  }
}

mj_status mj_repo_status(mj_changes *out, mj_repo *repo, mj_untracked untracked) {
  mj_cache *cache = &repo->cache;
  bool with_untracked = untracked != MJ_UNTRACKED_NO;
  if (!cache->has_status || (with_untracked && !cache->has_untracked)) {
    cache->has_status = false;
    MJ_TRY(read_status(repo, with_untracked));
    cache->has_status = true;
    cache->has_untracked = with_untracked;
  }
  mj_changes_free(out);
  return mj_status_parts_sum(out, &cache->status, untracked);
}

mj_status mj_repo_staged(mj_changes *out, mj_repo *repo) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  mj_changes_free(out);
  /* `git status` finds the same renames as `git diff`, unless one of these two is set. */
  if (repo->cache.has_status && !mj_config_get(config, "status.renames") &&
      !mj_config_get(config, "status.renamelimit"))
    return mj_status_parts_sum(out, &(mj_status_parts){.staged = repo->cache.status.staged},
                               MJ_UNTRACKED_NO);
  mj_id head;
  MJ_TRY(mj_repo_head_commit(&head, repo));
  mj_cache_note_index(&repo->cache, repo->index_file.items);
  MJ_ASK(repo, staged, out, repo, &head);
  MJ_SORT(&out->list, mj_str_order);
  return MJ_OK;
}
