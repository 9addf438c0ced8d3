/* One rule may exclude the very edit that makes another rule exclude more. */
#include "classify/part.h"

#include "declare/declarations.h"

static mj_status note_files_behind(mj_map *files, mj_verdict verdict) {
  const mj_source *source = verdict.rule->source;
  for (size_t i = 0; i < source->read_from_count; i++)
    MJ_TRY(mj_map_put(files, source->read_from[i], files));
  if (verdict.rule->form == MJ_RULE_ATTRIBUTE)
    MJ_TRY(mj_map_put(files, MJ_STR(MJ_ATTRIBUTES_FILE), files)); /* it holds the macros */
  return mj_map_put(files, verdict.file, files);
}

static mj_status read_earlier_attributes(mj_classifier *out, const mj_parting *p) {
  for (size_t i = 0; i < p->classifier->by_attribute.count; i++)
    MJ_TRY(MJ_PUSH(&out->rules.list, *p->classifier->by_attribute.items[i].rule));
  return mj_classifier_compile(out, p->repo, &p->base);
}

/* Removing a "-merge" line lets another file's line apply, and no rule then points to the edited
 * file. So look for a path beneath it that attributes leave out now, and did not at the base.
 * `earlier` gets the attribute rules as they were there, once they are needed. */
static mj_status excludes_more(bool *out, const mj_parting *p, mj_classifier *earlier, size_t at) {
  const mj_exclusion *excluded = p->declared.items;
  mj_side before;
  MJ_TRY(mj_repo_side(&before, p->repo, &p->base, excluded[at].path));
  mj_str directory = mj_path_directory(excluded[at].path);
  while (at && mj_str_starts(excluded[at - 1].path, directory))
    at--;
  for (; before.mode && !*out && at < p->declared.count; at++) {
    if (!mj_str_starts(excluded[at].path, directory))
      break;
    if (excluded[at].verdict.rule->form != MJ_RULE_ATTRIBUTE)
      continue;
    if (!earlier->rules.list.count)
      MJ_TRY(read_earlier_attributes(earlier, p));
    mj_verdict verdict;
    MJ_TRY(mj_classifier_match(&verdict, earlier, excluded[at].path));
    *out = !verdict.rule;
  }
  return MJ_OK;
}

mj_status mj_warn_of_hidden_declarations(mj_parting *parting) {
  MJ_SCOPED(mj_map) deciding = {0}; /* the files that decide what is left out */
  MJ_SCOPED(mj_classifier) earlier = {0};
  const mj_exclusions *excluded = &parting->declared;
  /* The manifest says which scope and policy are read. */
  MJ_TRY(mj_map_put(&deciding, MJ_STR(MJ_MANIFEST), parting));
  for (size_t i = 0; i < excluded->count; i++)
    MJ_TRY(note_files_behind(&deciding, excluded->items[i].verdict));
  for (size_t i = 0; i < excluded->count; i++) {
    mj_str path = excluded->items[i].path;
    bool decides = mj_map_get(&deciding, path);
    if (!decides && mj_str_equal(mj_path_name(path), MJ_STR(MJ_ATTRIBUTES_FILE)))
      MJ_TRY(excludes_more(&decides, parting, &earlier, i));
    if (decides)
      MJ_TRY(mj_warn(&parting->warnings, path, 0,
                     "it decides what is left out and has changed, but '%.*s' covers it",
                     MJ_SHOW(excluded->items[i].verdict.pattern)));
  }
  return MJ_OK;
}
