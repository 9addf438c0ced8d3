#include "git/status_parts.h"

#include "base/path.h"

mj_status mj_status_parts_add_untracked(mj_status_parts *parts, mj_untracked_file file) {
  MJ_TRY(mj_arena_copy(&file.path, &parts->arena, file.path));
  return MJ_PUSH(&parts->untracked, file);
}

/* git names the source of an unstaged rename if it has a staged change. It is then a deletion of
 * its own, and the new name an addition. */
static mj_status split_renames_of_staged_files(mj_status_parts *parts) {
  for (size_t i = 0, count = parts->unstaged.list.count; i < count; i++) {
    mj_change *change = &parts->unstaged.list.items[i];
    if (!change->renamed_from.len || !mj_changes_find(&parts->staged, change->renamed_from))
      continue;
    mj_change deletion = {change->renamed_from, .status = MJ_DELETED, .before = change->before};
    *change = (mj_change){change->path, .status = MJ_ADDED, .after = change->after};
    MJ_TRY(MJ_PUSH(&parts->unstaged.list, deletion));
  }
  return MJ_OK;
}

mj_status mj_status_parts_settle(mj_status_parts *parts) {
  MJ_SORT(&parts->staged.list, mj_str_order);
  MJ_TRY(split_renames_of_staged_files(parts));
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

mj_status mj_status_parts_sum(mj_changes *out, const mj_status_parts *parts,
                              mj_untracked untracked) {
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

void mj_status_parts_free(mj_status_parts *parts) {
  mj_changes_free(&parts->staged);
  mj_changes_free(&parts->unstaged);
  free(parts->untracked.items);
  mj_paths_free(&parts->plain_directories);
  mj_warnings_free(&parts->warnings);
  mj_arena_free(&parts->arena);
  *parts = (mj_status_parts){0};
}
