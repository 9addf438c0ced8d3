#include "declare/declarations.h"

#include "base/publish.h"
#include "glob/pattern.h"

#define STORE_SOURCE "record-store"

static mj_status source_in(const mj_source **out, mj_rules *rules, const char *name,
                           const mj_declaration *declaration) {
  mj_str real_file = mj_buf_str(&declaration->real_file);
  mj_source source = {mj_str_of(name), declaration->yaml.file, &real_file, 1,
                      .is_counted = strcmp(name, STORE_SOURCE) != 0};
  return mj_rules_source(out, rules, source);
}

static mj_status warn_of_item(mj_yaml *yaml, const mj_yaml_node *item, const char *expected) {
  return mj_warn(yaml->warnings, yaml->file, item->line,
                 "expected %s, but found %s; it gives no rule", expected, mj_yaml_describe(item));
}

/* To YAML, "- a: b" is a mapping. A key with a slash, a dot or a star is plainly part of a path. */
static mj_status text_of_pair(mj_str *out, mj_yaml *yaml, const mj_yaml_node *pair) {
  mj_str key = pair->items[0]->text;
  MJ_TRY(MJ_ARENA_JOIN(out, &yaml->arena, key, MJ_STR(": "), pair->items[1]->text));
  if (mj_str_until(key, "/.*") < key.len)
    return MJ_OK;
  return mj_warn(yaml->warnings, yaml->file, pair->line,
                 "'%.*s' is a mapping, and is taken as one path; quote it if you meant that",
                 MJ_SHOW(*out));
}

static mj_status read_globs(mj_rules *rules, mj_declaration *scope, const char *name,
                            const char *key, mj_rule_form form) {
  mj_yaml *yaml = &scope->yaml;
  const mj_source *source;
  const mj_yaml_node *list;
  MJ_TRY(source_in(&source, rules, name, scope));
  MJ_TRY(mj_yaml_get(&list, yaml, yaml->root, key));
  for (size_t i = 0; i < mj_yaml_length(list); i++) {
    const mj_yaml_node *item = mj_yaml_item(list, i);
    mj_str text = item->text;
    if (item->is_block_pair && item != list)
      MJ_TRY(text_of_pair(&text, yaml, item));
    if (item->runs_on)
      MJ_TRY(mj_warn(yaml->warnings, yaml->file, item->line,
                     "an item runs over several lines: check their indent; it gives no rule"));
    else if (item->kind == MJ_YAML_TEXT || text.len)
      MJ_TRY(mj_rules_add(rules, (mj_rule){source, form, text, .line = item->line}));
    else
      MJ_TRY(warn_of_item(yaml, item, "a glob"));
  }
  return MJ_OK;
}

static mj_status read_scope(mj_rules *rules, mj_declaration *scope) {
  const mj_yaml_node *const *misplaced = mj_yaml_pair(scope->yaml.root, MJ_STR("generated"));
  if (misplaced)
    MJ_TRY(mj_warn(&rules->warnings, scope->yaml.file, misplaced[0]->line,
                   "the key 'generated' is not read here: it belongs under 'out'"));
  MJ_TRY(read_globs(rules, scope, "scope-generated", "out.generated.paths", MJ_RULE_GLOB));
  MJ_TRY(read_globs(rules, scope, "scope-generated-name", "out.generated.names", MJ_RULE_NAME));
  return read_globs(rules, scope, "scope-never-read", "out.paths", MJ_RULE_GLOB);
}

/* A mode that cannot be read is taken as "region", which hides less. */
static mj_status read_mode(mj_extent *out, mj_yaml *yaml, const mj_yaml_node *projection) {
  const mj_yaml_node *mode;
  size_t misses = yaml->misses;
  MJ_TRY(mj_yaml_get_text(&mode, yaml, projection, "mode"));
  bool is_region =
      mode ? mode->text.len && !mj_str_equal(mode->text, MJ_STR("file")) : yaml->misses > misses;
  *out = is_region ? MJ_EXTENT_REGION : MJ_EXTENT_ALL;
  if (!mode || !is_region || mj_str_equal(mode->text, MJ_STR("region")))
    return MJ_OK;
  return mj_warn(yaml->warnings, yaml->file, mode->line,
                 "the mode '%.*s' is neither 'file' nor 'region'; it is taken as 'region'",
                 MJ_SHOW(mode->text));
}

static mj_status read_projection(mj_rules *rules, const mj_source *source, mj_yaml *yaml,
                                 const mj_yaml_node *projection) {
  if (projection->kind != MJ_YAML_MAP)
    return warn_of_item(yaml, projection, "a mapping with a target");
  const mj_yaml_node *target;
  size_t misses = yaml->misses;
  MJ_TRY(mj_yaml_get_text(&target, yaml, projection, "target"));
  if (!target && yaml->misses > misses) /* the look-up has said why */
    return MJ_OK;
  if (!target)
    return mj_warn(yaml->warnings, yaml->file, projection->line,
                   "a projection's target is empty or absent; it gives no rule");
  mj_rule rule = {source, MJ_RULE_FILE, target->text, .line = target->line};
  MJ_TRY(read_mode(&rule.extent, yaml, projection));
  return mj_rules_add(rules, rule);
}

static mj_status read_policy(mj_rules *rules, mj_declaration *policy) {
  mj_yaml *yaml = &policy->yaml;
  const mj_source *source;
  const mj_yaml_node *list;
  MJ_TRY(source_in(&source, rules, "policy-projection", policy));
  MJ_TRY(mj_yaml_get(&list, yaml, yaml->root, "projections"));
  for (size_t i = 0; i < mj_yaml_length(list); i++)
    MJ_TRY(read_projection(rules, source, yaml, mj_yaml_item(list, i)));
  return MJ_OK;
}

static mj_status read_file(mj_rules *rules, const mj_reader *reader, mj_place place,
                           mj_status (*read)(mj_rules *, mj_declaration *)) {
  if (!place.path.len)
    return MJ_OK;
  MJ_SCOPED(mj_declaration) declaration = {0};
  MJ_TRY(mj_declaration_read(&declaration, reader, place.path, MJ_FILE_SKIPPED));
  return read(rules, &declaration);
}

/* The state directory holds others' files too, so only ours are covered there. */
static mj_status add_state_files(mj_rules *rules, const mj_source *source, mj_place state,
                                 mj_buf *path) {
  static const char *const names[] = {MJ_OPEN_SESSION, MJ_OPEN_SESSIONS, MJ_BASELINES};
  size_t line = state.line;
  for (size_t i = 0; i < MJ_COUNT(names); i++) {
    MJ_TRY(MJ_BUF_SET(path, state.path, MJ_STR("/"), mj_str_of(names[i])));
    MJ_TRY(mj_rules_add(rules, (mj_rule){source, MJ_RULE_STORE, mj_buf_str(path), .line = line}));
  }
  mj_buf_cut(path, 0);
  MJ_TRY(mj_pattern_add_literal(path, state.path));
  MJ_TRY(mj_buf_add(path, MJ_STR("/" MJ_TEMPORARY_PREFIX "*")));
  return mj_rules_add(rules, (mj_rule){source, MJ_RULE_GLOB, mj_buf_str(path), .line = line});
}

static mj_status read_stores(mj_rules *rules, mj_layout *layout) {
  const mj_source *declared, *by_default;
  MJ_TRY(source_in(&declared, rules, STORE_SOURCE, &layout->manifest));
  MJ_TRY(mj_rules_source(&by_default, rules, (mj_source){.name = declared->name}));
  for (mj_place_name name = MJ_PLACE_SESSIONS; name < MJ_PLACES; name++) {
    mj_place place = layout->places[name];
    mj_rule rule = {place.line ? declared : by_default, MJ_RULE_STORE, place.path, place.line,
                    .extent = place.is_linked ? MJ_EXTENT_RECORDS : MJ_EXTENT_ALL};
    if (place.path.len)
      MJ_TRY(name == MJ_PLACE_STATE ? add_state_files(rules, rule.source, place, &layout->scratch)
                                    : mj_rules_add(rules, rule));
  }
  return MJ_OK;
}

mj_status mj_declarations_read(mj_rules *rules, mj_repo *repo, const mj_id *commit) {
  const mj_reader reader = {repo, commit, &rules->warnings};
  mj_rule derived = {.form = MJ_RULE_ATTRIBUTE, .pattern = MJ_STR("merge=derived")};
  mj_source attributes = {.name = MJ_STR("gitattributes-derived")};
  MJ_SCOPED(mj_layout) layout = {0};
  MJ_TRY(mj_layout_resolve(&layout, repo, commit));
  MJ_TRY(mj_warnings_append(&rules->warnings, &layout.warnings));
  MJ_TRY(read_file(rules, &reader, layout.places[MJ_PLACE_SCOPE], read_scope));
  MJ_TRY(read_file(rules, &reader, layout.places[MJ_PLACE_POLICY], read_policy));
  MJ_TRY(mj_rules_source(&derived.source, rules, attributes));
  MJ_TRY(mj_rules_add(rules, derived));
  return read_stores(rules, &layout);
}

static void add_file(mj_digester *digester, mj_str path, const char *content) {
  mj_digester_add(digester, (mj_str){path.ptr, path.len + 1}); /* each with its NUL */
  mj_digester_add(digester, (mj_str){content, strlen(content) + 1});
}

mj_status mj_fingerprint(unsigned char out[MJ_SHA1_SIZE], mj_repo *repo, const mj_id *commit) {
  MJ_SCOPED(mj_layout) layout = {0};
  MJ_SCOPED(mj_files) special = {0};
  MJ_TRY(mj_layout_resolve(&layout, repo, commit));
  MJ_TRY(mj_repo_special_files(&special, repo, commit));
  mj_digester digester;
  mj_digester_start(&digester, MJ_SHA1_SIZE);
  const mj_str declarations[] = {MJ_STR(MJ_MANIFEST), layout.places[MJ_PLACE_SCOPE].path,
                                 layout.places[MJ_PLACE_POLICY].path};
  for (size_t i = 0; i < MJ_COUNT(declarations); i++) {
    mj_id blob = {{0}};
    if (declarations[i].len)
      MJ_TRY(mj_repo_find_file(&blob, repo, commit, declarations[i].ptr));
    add_file(&digester, declarations[i], blob.hex);
  }
  for (size_t i = 0; i < special.list.count; i++) {
    const mj_file *file = &special.list.items[i];
    add_file(&digester, file->path, file->side.mode == MJ_MODE_SUBMODULE ? "" : file->side.id.hex);
  }
  mj_digester_finish(out, &digester);
  return MJ_OK;
}
