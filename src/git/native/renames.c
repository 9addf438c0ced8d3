/* Pairing additions with deletions of the same content, in the order that git does. */
#include "git/native/native.h"

/* git gives up looking for a deletion of the same name after this many of the same content. */
enum { MOST_CANDIDATES = 100 };

/* One that has been paired loses its path. */
typedef MJ_VEC(mj_change *) deletions;

static int by_content_then_path(const void *a, const void *b) {
  const mj_change *left = *(mj_change *const *)a;
  const mj_change *right = *(mj_change *const *)b;
  int order = strcmp(left->before.id.hex, right->before.id.hex);
  return order ? order : mj_str_compare(left->path, right->path);
}

static size_t first_with_content(const deletions *all, const mj_id *id) {
  size_t from = 0;
  for (size_t to = all->count; from < to;) {
    size_t middle = from + (to - from) / 2;
    if (strcmp(all->items[middle]->before.id.hex, id->hex) < 0)
      from = middle + 1;
    else
      to = middle;
  }
  return from;
}

/* The first free deletion with the same content and file name, or else the first with the same
 * content. A link pairs only with a link. */
static mj_change *source_of(const deletions *all, const mj_change *added) {
  mj_change *best = NULL;
  size_t candidates = 0;
  for (size_t i = first_with_content(all, &added->after.id);
       i < all->count && candidates < MOST_CANDIDATES; i++) {
    mj_change *deleted = all->items[i];
    if (!mj_id_equal(&deleted->before.id, &added->after.id))
      break;
    if (!deleted->path.len || (deleted->before.mode ^ added->after.mode) & MJ_MODE_TYPE)
      continue;
    if (mj_str_equal(mj_path_name(deleted->path), mj_path_name(added->path)))
      return deleted;
    if (!candidates++)
      best = deleted;
  }
  return best;
}

static mj_status pair(mj_changes *changes, deletions *all, const mj_config *config,
                      const char *setting) {
  for (size_t i = 0; i < changes->list.count; i++)
    if (changes->list.items[i].status == MJ_DELETED)
      MJ_TRY(MJ_PUSH(all, &changes->list.items[i]));
  MJ_SORT(all, by_content_then_path);
  bool finds_copies =
      mj_config_is(config, setting, "copies") || mj_config_is(config, setting, "copy");
  const mj_change *unpaired = NULL;
  for (size_t i = 0; all->count && i < changes->list.count; i++) {
    mj_change *added = &changes->list.items[i];
    if (added->status != MJ_ADDED)
      continue;
    if (finds_copies)
      return MJ_FAIL(MJ_UNSUPPORTED, "%s asks for copies to be found", setting);
    mj_change *source = source_of(all, added);
    if (source) {
      *added =
          (mj_change){added->path, source->path, MJ_RENAMED, source->before, .after = added->after};
      source->path.len = 0;
    } else {
      unpaired = added;
    }
  }
  for (size_t i = 0; unpaired && i < all->count; i++)
    if (all->items[i]->path.len)
      return MJ_FAIL(MJ_UNSUPPORTED, "%s may have been renamed to %s, with edits",
                     all->items[i]->path.ptr, unpaired->path.ptr);
  return MJ_OK;
}

mj_status mj_find_renames(mj_changes *changes, const mj_config *config, const char *setting) {
  deletions all = {0};
  mj_status status =
      mj_config_bool(config, setting, true) ? pair(changes, &all, config, setting) : MJ_OK;
  free(all.items);
  size_t kept = 0;
  for (size_t i = 0; i < changes->list.count; i++)
    if (changes->list.items[i].path.len)
      changes->list.items[kept++] = changes->list.items[i];
  changes->list.count = kept;
  return status;
}
