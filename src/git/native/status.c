/* Status in process: what is staged, then what the work tree adds to that. */
#include "git/content.h"
#include "git/native/fallback.h"
#include "git/native/questions.h"
#include "git/native/renames.h"
#include "git/native/scan.h"

/* The comparison of the work tree with the index. */
typedef struct {
  mj_changes *out;
  mj_repo *repo;
  mj_renames renames;
  mj_hasher hasher;
} comparison;

static const char *rename_setting(const mj_config *config) {
  return mj_config_get(config, "status.renames") ? "status.renames" : "diff.renames";
}

static mj_status report_entry(comparison *c, const mj_index_entry *entry, mj_scanned_file file) {
  mj_change change = {entry->path, .after.mode = file.mode};
  if (!entry->intent_to_add)
    change.before = mj_entry_side(entry);
  /* A directory counts only if it is a repository with a commit. */
  if (file.mode == MJ_MODE_SUBMODULE) {
    MJ_TRY(mj_nested_side(&change.after, c->repo, entry->path));
    change.after = (mj_side){.mode = change.after.id.hex[0] ? MJ_MODE_SUBMODULE : 0};
  }
  change.status = entry->stage ? MJ_CONFLICTED : mj_change_status_of(&change);
  if (change.status == MJ_DELETED)
    return mj_renames_note_deletion(&c->renames,
                                    (mj_rename_end){entry->path, .side = change.before});
  if (change.status == MJ_ADDED) {
    if (c->renames.deleted.count)
      MJ_TRY(mj_hash_file(&change.after.id, &c->hasher, entry->path, &change.before.id));
    return mj_renames_note_addition(&c->renames,
                                    (mj_rename_end){entry->path, .side = change.after});
  }
  if (!entry->stage && file.freshness == MJ_ENTRY_SUSPECT) {
    MJ_TRY(mj_hash_file(&change.after.id, &c->hasher, entry->path, &change.before.id));
    if (mj_id_equal(&change.after.id, &change.before.id))
      return MJ_OK;
  }
  return mj_changes_add(c->out, change);
}

static bool needs_report(const mj_scan *scan, size_t at) {
  const mj_index_entry *entry = &scan->index->entries.items[at];
  if (entry->stage)
    return !mj_index_repeats_path(scan->index, entry);
  return scan->files[at].freshness != MJ_ENTRY_CLEAN && !entry->assume_unchanged;
}

/* A file with an intent to add may be the new name of one that has gone. Those that have gone
 * come first, so that it is hashed only if there are any. */
static mj_status report_entries(mj_changes *out, mj_repo *repo, const mj_scan *scan) {
  const mj_config *config = &repo->native->config;
  comparison c = {.out = out, .repo = repo, .hasher.repo = repo};
  mj_status status = MJ_OK;
  for (int gone = 1; gone >= 0; gone--)
    for (size_t at = 0; !status && at < scan->index->entries.count; at++)
      if ((scan->files[at].freshness == MJ_ENTRY_GONE) == gone && needs_report(scan, at))
        status = report_entry(&c, &scan->index->entries.items[at], scan->files[at]);
  if (!status)
    status = mj_renames_report(out, &c.renames, config, rename_setting(config));
  mj_renames_free(&c.renames);
  mj_hasher_free(&c.hasher);
  return status;
}

mj_status mj_native_status(mj_status_parts *out, mj_repo *repo, const mj_id *head,
                           bool with_untracked) {
  const mj_config *config = &repo->native->config;
  const mj_index *index;
  MJ_TRY(mj_native_index(&index, repo));
  MJ_TRY(mj_fallback_check_status(config, index));
  MJ_TRY(mj_staged_changes(&out->staged, repo, head, rename_setting(config)));

  mj_ignore excludes = {0};
  mj_scan scan = {.repo = repo,
                  .index = index,
                  .ignore = &excludes,
                  .with_untracked = with_untracked,
                  .trust = mj_trust_of(config, index),
                  .files = calloc(index->entries.count + 1, sizeof *scan.files)};
  mj_status status =
      scan.files ? mj_ignore_read_excludes(&excludes, repo, &out->warnings) : MJ_FAIL_MEMORY();
  if (!status)
    status = mj_scan_run(out, &scan);
  if (!status)
    status = report_entries(&out->unstaged, repo, &scan);
  mj_ignore_free(&excludes);
  free(scan.files);
  return status;
}
