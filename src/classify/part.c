#include "classify/part.h"

#include "classify/find.h"

/* Whether a rule that covers the path also covers this change to it. */
static mj_status covers_change(bool *out, mj_parting *p, mj_verdict verdict,
                               const mj_change *change) {
  mj_extent extent = verdict.rule->extent;
  *out = extent == MJ_EXTENT_ALL ||
         (extent == MJ_EXTENT_RECORDS && mj_rule_holds_record(verdict.rule, change->path));
  if (extent != MJ_EXTENT_REGION || change->status != MJ_MODIFIED ||
      change->before.mode != change->after.mode)
    return MJ_OK;
  return mj_region_holds_change(out, p, change);
}

static mj_status find_declaration(mj_verdict *out, mj_parting *p, const mj_change *change) {
  MJ_TRY(mj_classifier_match(out, p->classifier, change->path));
  if (!out->rule || out->rule->extent == MJ_EXTENT_ALL)
    return MJ_OK;
  MJ_TRY(mj_classifier_explain(&p->rules, p->classifier, change->path));
  bool covers = false;
  for (size_t i = 0; !covers && i < p->rules.count; i++) {
    *out = p->rules.items[i];
    MJ_TRY(covers_change(&covers, p, *out, change));
  }
  if (!covers)
    *out = (mj_verdict){0};
  return MJ_OK;
}

static mj_status judge(mj_verdict *out, mj_parting *p, const mj_change *change) {
  MJ_TRY(find_declaration(out, p, change));
  if (out->rule)
    return MJ_PUSH(&p->declared, (mj_exclusion){change->path, *out});
  *out = (mj_verdict){mj_map_get(&p->left_out, change->path), .pattern = change->path};
  return MJ_OK;
}

static bool is_asked_for(const mj_parting *p, mj_str path, bool as_directory) {
  return path.len > p->within.len && mj_str_starts(path, p->within) &&
         mj_pathspec_matches(&p->paths, path, as_directory);
}

/* The next longer directory on the way to `path`, or the path itself. */
static mj_str one_deeper(mj_str path, mj_str directory) {
  size_t slash = directory.len + mj_str_find(mj_str_skip(path, directory.len), '/');
  return mj_str_first(path, slash + (slash < path.len));
}

static mj_status open_directories(mj_parting *p, const mj_change *change) {
  for (mj_str above = mj_str_first(change->path, change->shown_as);
       change->shown_as && above.len < change->path.len; above = one_deeper(change->path, above))
    MJ_TRY(mj_map_put(&p->opened, above, p));
  return MJ_OK;
}

static mj_status add_work(mj_parting *p, const mj_change *change) {
  if (mj_may_be_replaced(change))
    MJ_TRY(mj_map_put(&p->listed_as_gone, change->path, p));
  return MJ_PUSH(&p->work, (mj_work){change->path, change->renamed_from, change->status});
}

static mj_status exclude(mj_parting *p, mj_str path, mj_verdict verdict) {
  return MJ_PUSH(&p->excluded, (mj_exclusion){path, verdict});
}

typedef enum { NOT_ASKED_FOR, EXCLUDED, WORK } outcome;

static bool is_submodule(const mj_change *change) {
  return change->before.mode == MJ_MODE_SUBMODULE || change->after.mode == MJ_MODE_SUBMODULE;
}

/* A rename stays one entry only if its new name is work and the pathspecs take its old name. So a
 * file that was moved into a generated directory is still listed, as deleted. */
static mj_status part_rename(mj_parting *p, const mj_change *change, outcome at_new_name) {
  mj_change removal = mj_rename_removal(change);
  mj_change arrival = mj_rename_arrival(change);
  mj_verdict verdict;
  MJ_TRY(judge(&verdict, p, &removal));
  bool wants_old_name = is_asked_for(p, removal.path, is_submodule(change));
  if (at_new_name == WORK)
    return add_work(p, wants_old_name ? change : &arrival);
  if (wants_old_name && !verdict.rule)
    return add_work(p, &removal);
  return wants_old_name && at_new_name == NOT_ASKED_FOR ? exclude(p, removal.path, verdict) : MJ_OK;
}

/* A path outside the pathspecs is judged too: it may be a declaration whose edit hides a path
 * inside them. */
static mj_status part_change(mj_parting *p, const mj_change *change) {
  mj_verdict verdict;
  MJ_TRY(judge(&verdict, p, change));
  outcome found = verdict.rule ? EXCLUDED : WORK;
  if (!is_asked_for(p, change->path, is_submodule(change)))
    found = NOT_ASKED_FOR;
  if (found == EXCLUDED)
    MJ_TRY(exclude(p, change->path, verdict));
  if (change->shown_as)
    MJ_TRY(found == WORK ? MJ_PUSH(&p->beneath, change) : open_directories(p, change));
  if (change->renamed_from.len)
    return part_rename(p, change, found);
  /* After `git rm --cached`, a path is listed by name even if its untracked directory is listed
   * too. */
  bool is_named = !change->shown_as || change->status != MJ_UNTRACKED;
  return found == WORK && is_named ? add_work(p, change) : MJ_OK;
}

/* Of two entries for one path, a tracked one comes first, and is kept. */
static int work_order(const void *a, const void *b) {
  const mj_work *left = a;
  const mj_work *right = b;
  int order = mj_str_compare(left->path, right->path);
  return order ? order : (left->status == MJ_UNTRACKED) - (right->status == MJ_UNTRACKED);
}

/* Sorts items that begin with a path, and keeps the first of each. Returns how many are left. */
static size_t sort_uniquely(void *items, size_t count, size_t size,
                            int (*order)(const void *, const void *)) {
  char *bytes = items;
  size_t sorted = 1;
  while (sorted < count && order(bytes + (sorted - 1) * size, bytes + sorted * size) <= 0)
    sorted++;
  if (sorted < count)
    qsort(items, count, size, order);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (!kept || mj_str_order(bytes + (kept - 1) * size, bytes + i * size))
      memmove(bytes + kept++ * size, bytes + i * size, size);
  return kept;
}

#define SORT_UNIQUELY(vec, order) \
  ((vec)->count = sort_uniquely((vec)->items, (vec)->count, sizeof *(vec)->items, (order)))

/* Whether `shown` can be listed in place of the untracked files beneath it. It is a directory, or a
 * tracked file that one has replaced. */
static bool stands_for_contents(const mj_parting *p, mj_str shown) {
  return !mj_map_get(&p->opened, shown) &&
         (mj_path_is_directory(shown) ? is_asked_for(p, shown, false)
                                      : mj_map_get(&p->listed_as_gone, shown) != NULL);
}

static mj_str shown_name(const mj_parting *p, const mj_change *change) {
  mj_str shown = mj_str_first(change->path, change->shown_as);
  while (shown.len < change->path.len && !stands_for_contents(p, shown))
    shown = one_deeper(change->path, shown);
  return shown;
}

mj_status mj_part(mj_parting *p, const mj_changes *changes) {
  for (size_t i = 0; i < changes->list.count; i++)
    MJ_TRY(part_change(p, &changes->list.items[i]));
  mj_str previous = {0};
  for (size_t i = 0; i < p->beneath.count; i++) {
    mj_str shown = shown_name(p, p->beneath.items[i]);
    if (!mj_str_equal(shown, previous))
      MJ_TRY(MJ_PUSH(&p->work, (mj_work){.path = shown, .status = MJ_UNTRACKED}));
    previous = shown;
  }
  SORT_UNIQUELY(&p->work, work_order);
  SORT_UNIQUELY(&p->excluded, mj_str_order);
  SORT_UNIQUELY(&p->declared, mj_str_order);
  return mj_warn_of_hidden_declarations(p);
}

void mj_parting_free(mj_parting *p) {
  mj_pathspec_free(&p->paths);
  mj_map_free(&p->left_out);
  free(p->work.items);
  free(p->excluded.items);
  mj_warnings_free(&p->warnings);
  free(p->declared.items);
  mj_map_free(&p->opened);
  mj_map_free(&p->listed_as_gone);
  free(p->beneath.items);
  free(p->rules.items);
}
