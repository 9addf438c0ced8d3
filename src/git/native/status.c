/* Status in process: what is staged, then what the work tree adds to that. */
#include "git/native/scan.h"

static mj_status report_entry(mj_changes *out, mj_hasher *hasher, const mj_index_entry *entry,
                              mj_scanned_file file) {
  mj_change change = {entry->path, .after.mode = file.mode};
  if (!entry->intent_to_add)
    change.before = mj_entry_side(entry);
  /* A directory counts only if it is a repository with a commit. */
  if (file.mode == MJ_MODE_SUBMODULE) {
    MJ_TRY(mj_nested_side(&change.after, hasher->repo, entry->path));
    change.after = (mj_side){.mode = change.after.id.hex[0] ? MJ_MODE_SUBMODULE : 0};
  }
  change.status = entry->stage ? MJ_CONFLICTED : mj_change_status_of(&change);
  if (!entry->stage && file.freshness == MJ_ENTRY_SUSPECT) {
    MJ_TRY(mj_hash_file(&change.after.id, hasher, entry->path, &change.before.id));
    if (mj_id_equal(&change.after.id, &change.before.id))
      return MJ_OK;
  }
  return mj_changes_add(out, change);
}

static bool needs_report(const mj_scan *scan, size_t at) {
  const mj_index_entry *entry = &scan->index->entries.items[at];
  if (entry->stage)
    return !mj_index_repeats_path(scan->index, entry);
  return scan->files[at].freshness != MJ_ENTRY_CLEAN && !entry->assume_unchanged;
}

static mj_status report_entries(mj_changes *out, mj_hasher *hasher, const mj_scan *scan) {
  for (size_t at = 0; at < scan->index->entries.count; at++)
    if (needs_report(scan, at))
      MJ_TRY(report_entry(out, hasher, &scan->index->entries.items[at], scan->files[at]));
  /* A file with an intent to add may be the new name of one that has gone, if there are any. */
  bool has_deletion = false;
  for (size_t i = 0; i < out->list.count; i++)
    has_deletion |= out->list.items[i].status == MJ_DELETED;
  for (size_t i = 0; has_deletion && i < out->list.count; i++) {
    mj_change *change = &out->list.items[i];
    if (change->status == MJ_ADDED)
      MJ_TRY(mj_hash_file(&change->after.id, hasher, change->path, &change->before.id));
  }
  return MJ_OK;
}

mj_status mj_native_status(mj_status_parts *out, mj_repo *repo, const mj_id *head,
                           bool with_untracked) {
  const mj_config *config = &repo->cache.config;
  const char *renames = mj_config_get(config, "status.renames") ? "status.renames" : "diff.renames";
  const mj_index *index;
  MJ_TRY(mj_native_index(&index, repo));
  MJ_TRY(mj_fallback_check_status(config, index));
  MJ_TRY(mj_staged_changes(&out->staged, repo, head));
  MJ_TRY(mj_find_renames(&out->staged, config, renames));

  MJ_SCOPED(mj_ignore) excludes = {0};
  MJ_SCOPED(mj_hasher) hasher = mj_hasher_of(repo, config);
  MJ_SCOPED(mj_arena) arena = {0};
  mj_scanned_file *files = mj_arena_alloc(&arena, index->entries.count * sizeof *files);
  if (!files)
    return MJ_NO_MEMORY;
  mj_scan scan = {repo, index, &excludes, with_untracked, mj_trust_of(config, index), files};
  MJ_TRY(mj_ignore_read_excludes(&excludes, repo, &out->warnings));
  MJ_TRY(mj_scan_run(out, &scan));
  MJ_TRY(report_entries(&out->unstaged, &hasher, &scan));
  return mj_find_renames(&out->unstaged, config, renames);
}
