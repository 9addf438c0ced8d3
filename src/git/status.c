/* The status: its parts, read once and from one state of HEAD and the index, and their sum. */
#include "git/backend.h"

enum { MOST_ATTEMPTS = 3 };

/* Sorts the parts. git names the source of an unstaged rename if it has a staged change. It is then
 * a deletion of its own, and the new name an addition. */
static mj_status settle(mj_status_parts *parts) {
  MJ_SORT(&parts->staged.list, mj_str_order);
  for (size_t i = 0, count = parts->unstaged.list.count; i < count; i++) {
    mj_change *change = &parts->unstaged.list.items[i];
    if (!change->renamed_from.len || !mj_changes_find(&parts->staged, change->renamed_from))
      continue;
    mj_change deletion = {change->renamed_from, .status = MJ_DELETED, .before = change->before};
    *change = (mj_change){change->path, .status = MJ_ADDED, .after = change->after};
    MJ_TRY(MJ_PUSH(&parts->unstaged.list, deletion));
  }
  MJ_SORT(&parts->unstaged.list, mj_str_order);
  MJ_SORT(&parts->untracked, mj_str_order);
  return MJ_OK;
}

/* A path that was only taken out of the index is still a deletion, as it is to `git diff HEAD`. */
static mj_change sum_of(const mj_change *staged, const mj_change *unstaged,
                        const mj_untracked_file *file) {
  if (staged && unstaged)
    return mj_change_join(staged, unstaged);
  if (staged || unstaged)
    return staged ? *staged : *unstaged;
  uint32_t type = mj_path_is_directory(file->path) ? MJ_MODE_SUBMODULE : MJ_MODE_FILE;
  return (mj_change){file->path, .status = MJ_UNTRACKED, .after.mode = type};
}

/* A sorted array of structs that begin with their path. */
typedef struct {
  const char *items;
  size_t left, item_size;
} cursor;

#define CURSOR(vec) ((cursor){(const char *)(vec).items, (vec).count, sizeof *(vec).items})

static const mj_str *first_path(const cursor *cursors, size_t count) {
  const mj_str *first = NULL;
  for (size_t i = 0; i < count; i++)
    if (cursors[i].left && (!first || mj_str_order(cursors[i].items, first) < 0))
      first = (const mj_str *)cursors[i].items;
  return first;
}

/* The next item, if it is at `path`. */
static const void *take(cursor *from, const mj_str *path) {
  const char *item = from->items;
  if (!from->left || mj_str_order(item, path) != 0)
    return NULL;
  from->items += from->item_size;
  from->left--;
  return item;
}

/* Adds the net change of each path, and the warnings, to `out`. */
static mj_status sum_parts(mj_changes *out, const mj_status_parts *parts, mj_untracked untracked) {
  cursor lists[] = {CURSOR(parts->staged.list), CURSOR(parts->unstaged.list),
                    CURSOR(parts->untracked)};
  if (untracked == MJ_UNTRACKED_NO)
    lists[2].left = 0;
  MJ_TRY(MJ_RESERVE(&out->list, lists[0].left + lists[1].left + lists[2].left));
  bool by_directory = untracked == MJ_UNTRACKED_NORMAL;
  for (const mj_str *path; (path = first_path(lists, MJ_COUNT(lists)));) {
    const mj_change *staged = take(&lists[0], path);
    const mj_change *unstaged = take(&lists[1], path);
    const mj_untracked_file *file = take(&lists[2], path);
    if (file && file->replaces_file && by_directory)
      file = NULL;
    if (!staged && !unstaged && !file)
      continue;
    mj_change change = sum_of(staged, unstaged, file);
    change.shown_as = file && by_directory ? file->shown_as : 0;
    MJ_TRY(mj_changes_add(out, change));
  }
  return mj_warnings_append(&out->warnings, &parts->warnings);
}

static mj_status read_parts(mj_repo *repo, bool with_untracked) {
  mj_cache *cache = &repo->cache;
  mj_id head;
  MJ_TRY(mj_repo_head_commit(&head, repo));
  mj_repo_note_index(repo);
  mj_status_parts_free(&cache->status);
  MJ_ASK(repo, status, &cache->status, repo, &head, with_untracked);
  return settle(&cache->status);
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
  MJ_TRY(settle(parts));
  return mj_warn(&parts->warnings, MJ_STR(""), 0,
                 "HEAD or the index changed while the repository was being read, so the list has "
                 "the paths of both states");
}

/* git replaces the index by a rename, so even a change within one tick of the clock shows. */
static bool index_has_changed(const mj_repo *repo) {
  const struct stat *before = &repo->cache.index_info;
  struct stat now = mj_file_info(repo->index_file.items);
  return now.st_ino != before->st_ino || now.st_size != before->st_size ||
         now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
         now.st_mtim.tv_nsec != before->st_mtim.tv_nsec;
}

static mj_status read_status(mj_repo *repo, bool with_untracked) {
  mj_cache *cache = &repo->cache;
  bool head_is_in_use = cache->has_head; /* an earlier answer rests on it */
  for (int attempt = 1;; attempt++) {
    mj_id current_head;
    MJ_TRY(read_parts(repo, with_untracked));
    MJ_ASK(repo, head, &current_head, repo);
    bool head_moved = !mj_id_equal(&current_head, &cache->head);
    if (!head_moved && !index_has_changed(repo))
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
  return sum_parts(out, &cache->status, untracked);
}

mj_status mj_repo_staged(mj_changes *out, mj_repo *repo) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  mj_changes_free(out);
  /* `git status` finds the same renames as `git diff`, unless one of these two is set. */
  if (repo->cache.has_status && !mj_config_get(config, "status.renames") &&
      !mj_config_get(config, "status.renamelimit"))
    return sum_parts(out, &(mj_status_parts){.staged = repo->cache.status.staged}, MJ_UNTRACKED_NO);
  mj_id head;
  MJ_TRY(mj_repo_head_commit(&head, repo));
  mj_repo_note_index(repo);
  MJ_ASK(repo, staged, out, repo, &head);
  MJ_SORT(&out->list, mj_str_order);
  return MJ_OK;
}
