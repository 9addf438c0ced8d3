/* One rule may exclude the very edit that makes another rule exclude more. */
#include "classify/part.h"

#include "declare/declarations.h"

typedef struct {
  mj_parting *parting;
  mj_map deciding;       /* the files that decide what is left out */
  mj_classifier earlier; /* the attribute rules as they were at the base, once they are needed */
} search;

static mj_status note_files_behind(mj_map *files, mj_verdict verdict) {
  const mj_source *source = verdict.rule->source;
  for (size_t i = 0; i < source->read_from_count; i++)
    MJ_TRY(mj_map_put(files, source->read_from[i], files));
  if (verdict.rule->form == MJ_RULE_ATTRIBUTE)
    MJ_TRY(mj_map_put(files, MJ_STR(MJ_ATTRIBUTES_FILE), files)); /* it holds the macros */
  return mj_map_put(files, verdict.file, files);
}

static mj_status read_earlier_attributes(search *s) {
  const mj_classifier *now = s->parting->classifier;
  for (size_t i = 0; i < now->by_attribute.count; i++)
    MJ_TRY(MJ_PUSH(&s->earlier.rules.list, *now->by_attribute.items[i].rule));
  return mj_classifier_compile(&s->earlier, s->parting->repo, &s->parting->base);
}

/* Removing a "-merge" line lets another file's line apply, and no rule then points to the edited
 * file. So look for a path beneath it that attributes leave out now, and did not at the base. */
static mj_status excludes_more(bool *out, search *s, size_t at) {
  const mj_exclusion *excluded = s->parting->declared.items;
  size_t count = s->parting->declared.count;
  mj_str directory = mj_path_directory(excluded[at].path);
  while (at && mj_str_starts(excluded[at - 1].path, directory))
    at--;
  *out = false;
  for (; !*out && at < count && mj_str_starts(excluded[at].path, directory); at++) {
    if (excluded[at].verdict.rule->form != MJ_RULE_ATTRIBUTE)
      continue;
    if (!s->earlier.rules.list.count)
      MJ_TRY(read_earlier_attributes(s));
    mj_verdict earlier;
    MJ_TRY(mj_classifier_match(&earlier, &s->earlier, excluded[at].path));
    *out = !earlier.rule;
  }
  return MJ_OK;
}

static mj_status decides(bool *out, search *s, size_t at) {
  mj_str path = s->parting->declared.items[at].path;
  *out = mj_map_get(&s->deciding, path);
  if (*out || !mj_str_equal(mj_path_name(path), MJ_STR(MJ_ATTRIBUTES_FILE)))
    return MJ_OK;
  mj_side earlier;
  MJ_TRY(mj_repo_side(&earlier, s->parting->repo, &s->parting->base, path));
  return earlier.mode ? excludes_more(out, s, at) : MJ_OK;
}

static mj_status warn(search *s) {
  const mj_exclusions *excluded = &s->parting->declared;
  /* The manifest says which scope and policy are read. */
  MJ_TRY(mj_map_put(&s->deciding, MJ_STR(MJ_MANIFEST), s));
  for (size_t i = 0; i < excluded->count; i++)
    MJ_TRY(note_files_behind(&s->deciding, excluded->items[i].verdict));
  for (size_t i = 0; i < excluded->count; i++) {
    bool is_deciding;
    MJ_TRY(decides(&is_deciding, s, i));
    if (is_deciding)
      MJ_TRY(mj_warn(&s->parting->warnings, excluded->items[i].path, 0,
                     "it decides what is left out and has changed, but '%.*s' covers it",
                     MJ_SHOW(excluded->items[i].verdict.pattern)));
  }
  return MJ_OK;
}

mj_status mj_warn_of_hidden_declarations(mj_parting *parting) {
  search s = {.parting = parting};
  mj_status status = warn(&s);
  mj_map_free(&s.deciding);
  mj_classifier_free(&s.earlier);
  return status;
}
