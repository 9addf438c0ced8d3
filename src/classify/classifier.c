#include "classify/classifier.h"

#include "base/text.h"

/* No file system holds a longer path, and matching takes memory for each of its segments. */
enum { LONGEST_PATH = 32 * 1024 };

/* A submodule counts as a directory, unless a file has replaced it in the work tree. */
static bool is_replaced(const mj_repo *repo, mj_str submodule) {
  struct stat info;
  return lstat(MJ_PATH("%s/%.*s", repo->root.items, MJ_WHOLE(submodule)), &info) == 0 &&
         !S_ISDIR(info.st_mode);
}

static mj_status add_glob(mj_classifier *c, const mj_rule *rule) {
  MJ_TRY(MJ_PUSH(&c->by_glob, rule));
  return mj_globset_add(&c->globs, mj_buf_str(&c->scratch));
}

static mj_status add_pattern_rule(mj_classifier *c, const mj_rule *rule) {
  mj_buf *glob = &c->scratch;
  mj_str body = rule->body;
  bool is_literal = rule->form == MJ_RULE_FILE || rule->form == MJ_RULE_STORE;
  bool is_directory = mj_path_is_directory(body);
  body.len -= is_directory;
  MJ_TRY(MJ_BUF_SET(glob, rule->form == MJ_RULE_NAME ? MJ_STR("**/") : MJ_STR("")));
  MJ_TRY(is_literal ? mj_pattern_add_literal(glob, body) : mj_buf_add(glob, body));
  if (!is_directory)
    MJ_TRY(add_glob(c, rule));

  bool is_plain_glob = rule->form == MJ_RULE_GLOB && mj_str_until(body, "*?[") == body.len;
  if (!is_directory && !is_plain_glob && rule->form != MJ_RULE_STORE)
    return MJ_OK;
  MJ_TRY(mj_buf_add(glob, MJ_STR("/**")));
  return add_glob(c, rule);
}

static mj_status add_attribute_rule(mj_classifier *c, const mj_rule *rule) {
  mj_attr_word word;
  mj_attr_name *name;
  MJ_TRY(mj_attr_parse_word(&word, rule->pattern));
  MJ_TRY(mj_attrs_name(&name, &c->attribute_files.attrs, word.name));
  return MJ_PUSH(&c->by_attribute, (mj_attribute_rule){rule, name, word.value});
}

mj_status mj_classifier_compile(mj_classifier *c, mj_repo *repo, const mj_id *commit) {
  size_t most_lines = MJ_MOST_RULES - c->rules.counted;
  MJ_TRY(mj_attr_files_open(&c->attribute_files, repo, commit, most_lines, &c->rules.warnings));
  for (size_t i = 0; i < c->attribute_files.special.list.count; i++) {
    mj_file *file = &c->attribute_files.special.list.items[i];
    if (file->side.mode == MJ_MODE_SUBMODULE && (commit || !is_replaced(repo, file->path)))
      MJ_TRY(mj_map_put(&c->submodules, file->path, file));
  }

  for (size_t i = 0; i < c->rules.list.count; i++) {
    const mj_rule *rule = &c->rules.list.items[i];
    MJ_TRY(rule->form == MJ_RULE_ATTRIBUTE ? add_attribute_rule(c, rule)
                                           : add_pattern_rule(c, rule));
  }
  memcpy(c->fallback_reason, repo->fallback_reason, sizeof c->fallback_reason);
  return MJ_OK;
}

static mj_status add_verdict(mj_verdicts *out, const mj_rule *rule) {
  return MJ_PUSH(out, (mj_verdict){rule, rule->source->file, rule->pattern, rule->line});
}

/* Whether `path` is a file that the rule was read from, or is on the way to one, as a directory, a
 * link or a submodule. */
static bool spares(const mj_rule *rule, mj_str path) {
  for (size_t i = 0; i < rule->source->read_from_count; i++)
    if (mj_path_within(rule->source->read_from[i], path))
      return true;
  return false;
}

/* Adds the first rule that covers `path` by its spelling, or with `all` each of them. */
static mj_status match_globs(mj_verdicts *out, mj_classifier *c, mj_str path, bool all) {
  mj_match_mode mode = mj_path_is_directory(path) ? MJ_MATCH_BENEATH : MJ_MATCH_PATH;
  uint32_t first;
  MJ_TRY(mj_glob_first(&first, &c->cursor, &c->globs, path, mode));
  if (first == MJ_GLOB_NONE)
    return MJ_OK;
  if (!all && !spares(c->by_glob.items[first], path))
    return add_verdict(out, c->by_glob.items[first]);

  MJ_TRY(mj_glob_all(&c->cursor, &c->globs, path, mode));
  for (size_t i = c->cursor.found.count; i-- > 0;) {
    const mj_rule *rule = c->by_glob.items[c->cursor.found.items[i]];
    if (!spares(rule, path))
      MJ_TRY(add_verdict(out, rule));
  }
  return MJ_OK;
}

/* Moves the verdicts from `from` on to their places among the earlier ones, and drops repeats.
 * The lines of one attribute rule keep their order. */
static void merge(mj_verdicts *verdicts, size_t from) {
  size_t kept = from;
  for (size_t i = from; i < verdicts->count; i++) {
    mj_verdict added = verdicts->items[i];
    size_t at = kept;
    while (at && verdicts->items[at - 1].rule > added.rule)
      at--;
    if (at && verdicts->items[at - 1].rule == added.rule && added.rule->form != MJ_RULE_ATTRIBUTE)
      continue;
    memmove(&verdicts->items[at + 1], &verdicts->items[at], (kept++ - at) * sizeof added);
    verdicts->items[at] = added;
  }
  verdicts->count = kept;
}

/* Without `all`, only the first verdict is sure to be there. */
static mj_status find(mj_verdicts *out, mj_classifier *c, mj_str path, bool all) {
  out->count = 0;
  while (mj_str_take(&path, MJ_STR("./")))
    path = mj_str_skip(path, mj_str_span(path, "/"));
  if (!path.len || path.len > LONGEST_PATH || path.ptr[0] == '/')
    return MJ_OK;

  MJ_TRY(match_globs(out, c, path, all));
  if (mj_map_get(&c->submodules, path)) {
    MJ_TRY(MJ_BUF_SET(&c->scratch, path, MJ_STR("/")));
    MJ_TRY(match_globs(out, c, mj_buf_str(&c->scratch), all));
  }
  if (out->count > 1)
    merge(out, 1);
  for (size_t i = 0; i < c->by_attribute.count; i++) {
    const mj_attribute_rule *rule = &c->by_attribute.items[i];
    size_t known = out->count;
    if ((all || !known || rule->rule < out->items[0].rule) && !spares(rule->rule, path))
      MJ_TRY(mj_attribute_rule_match(out, rule, &c->attribute_files, path, all));
    if (known)
      merge(out, known);
  }
  /* "generated/../src/a.c" may match a rule, but it is not in "generated". */
  if (out->count && mj_path_climbs(path))
    out->count = 0;
  return MJ_OK;
}

/* A name with an accent has two spellings that look alike. A rule covers only its own. */
static mj_status warn_of_other_spelling(mj_classifier *c, mj_str path) {
  static mj_status (*const spellings[])(mj_buf *, mj_str) = {mj_accents_compose,
                                                             mj_accents_decompose};
  for (size_t i = 0; i < MJ_COUNT(spellings) && !c->found.count; i++) {
    MJ_TRY(spellings[i](&c->spelling, path));
    if (!mj_str_equal(mj_buf_str(&c->spelling), path))
      MJ_TRY(find(&c->found, c, mj_buf_str(&c->spelling), false));
  }
  if (!c->found.count || mj_map_get(&c->warned, c->found.items[0].pattern))
    return MJ_OK;
  mj_verdict near = c->found.items[0];
  MJ_TRY(mj_map_put(&c->warned, near.pattern, c));
  return mj_warn(&c->rules.warnings, near.file, near.line,
                 "'%.*s' spells its accents in another Unicode form (NFC or NFD) than the path "
                 "%.*s, so it does not cover it",
                 MJ_SHOW(near.pattern), MJ_SHOW(path));
}

/* A link can make any directory a record store. If git ignores the link, no review has shown it, so
 * warn when it hides a file that is no record. */
static mj_status warn_of_linked_store(mj_classifier *c, const mj_rule *rule, mj_str path) {
  if (mj_rule_holds_record(rule, path) || mj_map_get(&c->warned, rule->pattern))
    return MJ_OK;
  MJ_TRY(mj_map_put(&c->warned, rule->pattern, c));
  return mj_warn(&c->rules.warnings, path, 0,
                 "it is no record, but a symbolic link makes %.*s a record store: give the records "
                 "a directory of their own",
                 MJ_SHOW(rule->pattern));
}

mj_status mj_classifier_match(mj_verdict *out, mj_classifier *c, mj_str path) {
  MJ_TRY(find(&c->found, c, path, false));
  *out = c->found.count ? c->found.items[0] : (mj_verdict){0};
  if (out->rule && out->rule->extent == MJ_EXTENT_RECORDS)
    return warn_of_linked_store(c, out->rule, path);
  bool has_accents = c->globs.beyond_ascii || c->attribute_files.attrs.set.beyond_ascii;
  if (out->rule || !has_accents || path.len > LONGEST_PATH || mj_str_is_ascii(path))
    return MJ_OK;
  return warn_of_other_spelling(c, path);
}

mj_status mj_classifier_explain(mj_verdicts *out, mj_classifier *c, mj_str path) {
  MJ_TRY(find(out, c, path, true));
  bool may_warn = !out->count || out->items[0].rule->extent == MJ_EXTENT_RECORDS;
  return may_warn ? mj_classifier_match(&(mj_verdict){0}, c, path) : MJ_OK;
}

mj_status mj_classifier_rules(mj_verdicts *out, mj_classifier *c) {
  const mj_attribute_rule *by_attribute = c->by_attribute.items;
  for (size_t i = 0; i < c->rules.list.count; i++) {
    const mj_rule *rule = &c->rules.list.items[i];
    MJ_TRY(rule->form == MJ_RULE_ATTRIBUTE
               ? mj_attribute_rule_lines(out, by_attribute++, &c->attribute_files)
               : add_verdict(out, rule));
  }
  return MJ_OK;
}

void mj_classifier_free(mj_classifier *c) {
  mj_rules_free(&c->rules);
  mj_globset_free(&c->globs);
  free(c->by_glob.items);
  mj_glob_cursor_free(&c->cursor);
  free(c->by_attribute.items);
  mj_attr_files_free(&c->attribute_files);
  mj_map_free(&c->submodules);
  mj_map_free(&c->warned);
  free(c->found.items);
  mj_buf_free(&c->scratch);
  mj_buf_free(&c->spelling);
}
