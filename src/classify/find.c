#include "classify/find.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"

static mj_status choose_untracked(mj_find_options *options, mj_repo *repo) {
  static const char key[] = "status.showuntrackedfiles";
  const mj_config *config;
  if (!options->follows_config)
    return MJ_OK;
  MJ_TRY(mj_repo_config(&config, repo));
  bool says_no = !mj_config_bool(config, key, true) && !options->for_record;
  options->untracked = mj_config_is(config, key, "all") ? MJ_UNTRACKED_ALL
                       : says_no                        ? MJ_UNTRACKED_NO
                                                        : MJ_UNTRACKED_NORMAL;
  return MJ_OK;
}

typedef struct {
  mj_changes *changes;
  size_t named; /* how many of them git's status gave */
  mj_map *replaced;
} search;

static mj_status add_unless_named(search *s, mj_change change, size_t shown_as) {
  change.shown_as = shown_as;
  return bsearch(&change, s->changes->list.items, s->named, sizeof change, mj_str_order)
             ? MJ_OK
             : mj_changes_add(s->changes, change);
}

static mj_status examine(search *s, const mj_repo *repo, mj_str file) {
  struct stat info;
  const char *path = MJ_PATH("%s/%.*s", repo->root.items, MJ_WHOLE(file));
  if (lstat(path, &info) != 0 || !S_ISDIR(info.st_mode))
    return MJ_OK;
  if (lstat(MJ_PATH("%s/.git", path), &info) != 0)
    return mj_map_put(s->replaced, file, s);
  /* git status does not show a repository that has replaced a tracked file, even with -uall. */
  mj_str repository = mj_str_of(MJ_PATH("%.*s/", MJ_WHOLE(file)));
  mj_change change = {.path = repository, .status = MJ_UNTRACKED, .after.mode = MJ_MODE_SUBMODULE};
  return add_unless_named(s, change, file.len);
}

/* `change` is a copy, because the list that holds it may move as it grows. */
static mj_status examine_change(search *s, const mj_repo *repo, mj_change change) {
  if (change.before.mode == MJ_MODE_SUBMODULE)
    return MJ_OK;
  if (change.renamed_from.len)
    MJ_TRY(examine(s, repo, change.renamed_from));
  return mj_may_be_replaced(&change) ? examine(s, repo, change.path) : MJ_OK;
}

static mj_status add_if_inside(search *s, mj_change change) {
  for (size_t end = 0; end < change.path.len; end++)
    if (change.path.ptr[end] == '/' && mj_map_get(s->replaced, mj_str_first(change.path, end)))
      return add_unless_named(s, change, end);
  return MJ_OK;
}

/* git's status names only the file, so whatever leaves that out would hide such a directory too.
 * This adds what they hold to a sorted status, each shown as the file, and keeps it sorted. */
static mj_status add_replacing_directories(mj_changes *changes, mj_repo *repo,
                                           mj_untracked untracked) {
  MJ_SCOPED(mj_map) replaced = {0};
  MJ_SCOPED(mj_changes) all = {0};
  search s = {changes, changes->list.count, &replaced};
  for (size_t i = 0; untracked != MJ_UNTRACKED_NO && i < s.named; i++)
    MJ_TRY(examine_change(&s, repo, changes->list.items[i]));
  if (replaced.count && untracked == MJ_UNTRACKED_NORMAL)
    MJ_TRY(mj_repo_status(&all, repo, MJ_UNTRACKED_ALL));
  for (size_t i = 0; i < all.list.count; i++)
    MJ_TRY(add_if_inside(&s, all.list.items[i]));
  if (changes->list.count > s.named)
    MJ_SORT(&changes->list, mj_str_order);
  return MJ_OK;
}

static mj_status find_uncommitted(mj_changes *out, mj_repo *repo, mj_find_options options) {
  if (options.staged)
    return mj_repo_staged(out, repo);
  MJ_TRY(choose_untracked(&options, repo));
  MJ_TRY(mj_repo_status(out, repo, options.untracked));
  return add_replacing_directories(out, repo, options.untracked);
}

mj_status mj_find_committed(mj_found *out, mj_repo *repo, const char *since, mj_id head) {
  mj_id start = {{0}};
  if (strcmp(since, "NONE") != 0)
    MJ_TRY(mj_repo_resolve(&start, repo, since));
  MJ_TRY(mj_repo_merge_base(&out->base, repo, &start, &head));
  bool is_unrelated = start.hex[0] && !out->base.hex[0];
  if (is_unrelated)
    out->base = start;
  MJ_TRY(mj_repo_diff(&out->since_base, repo, &out->base, &head));
  if (!is_unrelated)
    return MJ_OK;
  return mj_warn(&out->since_base.warnings, MJ_STR(""), 0,
                 "there is no merge base with '%.*s', so all that differs from it is listed, "
                 "whoever changed it; deepen a shallow clone with 'git fetch --unshallow' or "
                 "'git fetch --deepen=N'",
                 MJ_SHOW(mj_str_of(since)));
}

/* An untracked file's mode is not known, so its status cannot be told from its two sides. */
static void follow_with(mj_change *first, const mj_change *later) {
  *first = mj_change_join(first, later);
  if (later->status == MJ_UNTRACKED)
    first->status = first->before.mode ? MJ_MODIFIED : MJ_UNTRACKED;
}

/* Joins one half of each later change to the sorted list, and keeps that sorted. */
static mj_status apply(mj_changes *all, const mj_changes *later,
                       mj_change (*half)(const mj_change *)) {
  size_t sorted = all->list.count;
  for (size_t i = 0; i < later->list.count; i++) {
    mj_change change = half(&later->list.items[i]);
    if (!change.path.len)
      continue;
    mj_change *first =
        sorted ? bsearch(&change, all->list.items, sorted, sizeof change, mj_str_order) : NULL;
    if (first)
      follow_with(first, &change);
    else
      MJ_TRY(mj_changes_add(all, change));
  }
  if (all->list.count > sorted)
    MJ_SORT(&all->list, mj_str_order);
  return MJ_OK;
}

/* Changes between commits have no renames, so a later one counts as a removal and an addition. */
mj_status mj_found_add_later(mj_found *found, const mj_changes *later) {
  MJ_TRY(apply(&found->since_base, later, mj_rename_removal));
  return apply(&found->since_base, later, mj_rename_arrival);
}

mj_status mj_find_changes(mj_found *out, mj_repo *repo, mj_find_options options) {
  if (options.to && options.staged)
    return MJ_FAIL(MJ_INVALID, "'to' compares two commits, so it does not go with 'staged'");
  if (options.to && !options.since)
    return MJ_FAIL(MJ_INVALID, "'to' needs 'since', the revision to count from");
  if (options.direct && !options.to)
    return MJ_FAIL(MJ_INVALID, "'direct' needs 'to'");
  if (options.to) {
    MJ_TRY(mj_repo_resolve(&out->to, repo, options.to));
    if (!options.direct || strcmp(options.since, "NONE") == 0)
      return mj_find_committed(out, repo, options.since, out->to);
    MJ_TRY(mj_repo_resolve(&out->base, repo, options.since));
    return mj_repo_diff(&out->since_base, repo, &out->base, &out->to);
  }
  MJ_TRY(find_uncommitted(&out->uncommitted, repo, options));
  MJ_TRY(mj_repo_head_commit(&out->base, repo));
  if (!options.since)
    return MJ_OK;
  MJ_TRY(mj_find_committed(out, repo, options.since, out->base));
  return mj_found_add_later(out, &out->uncommitted);
}

void mj_found_free(mj_found *found) {
  mj_changes_free(&found->uncommitted);
  mj_changes_free(&found->since_base);
}
