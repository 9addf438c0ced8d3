/* Pairing additions with deletions of the same content, in the order that git does. */
#include "git/native/native.h"

/* git gives up looking for a deletion of the same name after this many of the same content. */
enum { MOST_CANDIDATES = 100 };

/* The deletions of one content, in path order. One that has been paired loses its path. */
typedef struct deletion {
  mj_change *change;
  const struct deletion *next;
} deletion;

static mj_status list_deletions(mj_map *by_content, mj_arena *arena, const mj_changes *changes) {
  for (size_t i = changes->list.count; i--;) {
    mj_change *change = &changes->list.items[i];
    if (change->status != MJ_DELETED)
      continue;
    deletion *first = mj_arena_alloc(arena, sizeof *first);
    if (!first)
      return MJ_NO_MEMORY;
    mj_str content = mj_str_of(change->before.id.hex);
    *first = (deletion){change, mj_map_get(by_content, content)};
    MJ_TRY(mj_map_put(by_content, content, first));
  }
  return MJ_OK;
}

/* The first free deletion with the same content and file name, or else the first with the same
 * content. A link pairs only with a link. */
static mj_change *source_of(const deletion *same, const mj_change *added) {
  mj_change *best = NULL;
  for (size_t candidates = 0; same && candidates < MOST_CANDIDATES; same = same->next) {
    mj_change *deleted = same->change;
    if (!deleted->path.len || (deleted->before.mode ^ added->after.mode) & MJ_MODE_TYPE)
      continue;
    if (mj_str_equal(mj_path_name(deleted->path), mj_path_name(added->path)))
      return deleted;
    if (!candidates++)
      best = deleted;
  }
  return best;
}

mj_status mj_find_renames(mj_changes *changes, const mj_config *config, const char *setting) {
  MJ_SCOPED(mj_map) deletions = {0};
  MJ_SCOPED(mj_arena) arena = {0};
  if (mj_config_bool(config, setting, true))
    MJ_TRY(list_deletions(&deletions, &arena, changes));
  const char *unpaired = NULL;
  for (size_t i = 0; deletions.count && i < changes->list.count; i++) {
    mj_change *added = &changes->list.items[i];
    if (added->status != MJ_ADDED)
      continue;
    if (mj_config_is(config, setting, "copies") || mj_config_is(config, setting, "copy"))
      return MJ_FAIL(MJ_UNSUPPORTED, "%s asks for copies to be found", setting);
    mj_change *source = source_of(mj_map_get(&deletions, mj_str_of(added->after.id.hex)), added);
    if (source) {
      *added =
          (mj_change){added->path, source->path, MJ_RENAMED, source->before, .after = added->after};
      source->path.len = 0;
    } else {
      unpaired = added->path.ptr;
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < changes->list.count; i++) {
    const mj_change *change = &changes->list.items[i];
    if (unpaired && change->status == MJ_DELETED && change->path.len)
      return MJ_FAIL(MJ_UNSUPPORTED, "%s may have been renamed to %s, with edits", change->path.ptr,
                     unpaired);
    if (change->path.len)
      changes->list.items[kept++] = *change;
  }
  changes->list.count = kept;
  return MJ_OK;
}
