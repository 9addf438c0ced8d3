#include "classify/verdict.h"

#include "base/publish.h"

static mj_status add_glob(mj_pattern_rules *rules, const mj_rule *rule) {
  MJ_TRY(MJ_PUSH(&rules->rules, rule));
  return mj_globset_add(&rules->set, mj_buf_str(&rules->glob));
}

mj_status mj_pattern_rules_add(mj_pattern_rules *rules, const mj_rule *rule) {
  mj_str body = rule->body;
  bool is_literal = rule->form == MJ_RULE_FILE || rule->form == MJ_RULE_STORE;
  bool is_directory = mj_path_is_directory(body);
  body.len -= is_directory;
  MJ_TRY(MJ_BUF_SET(&rules->glob, rule->form == MJ_RULE_NAME ? MJ_STR("**/") : MJ_STR("")));
  MJ_TRY(is_literal ? mj_pattern_add_literal(&rules->glob, body) : mj_buf_add(&rules->glob, body));
  if (!is_directory)
    MJ_TRY(add_glob(rules, rule));

  bool is_plain_glob = rule->form == MJ_RULE_GLOB && mj_str_until(body, "*?[") == body.len;
  if (!is_directory && !is_plain_glob && rule->form != MJ_RULE_STORE)
    return MJ_OK;
  MJ_TRY(mj_buf_add(&rules->glob, MJ_STR("/**")));
  return add_glob(rules, rule);
}

mj_verdict mj_verdict_of_rule(const mj_rule *rule) {
  return (mj_verdict){rule, rule->source->file, rule->pattern, rule->line};
}

bool mj_rule_spares(const mj_rule *rule, mj_str path) {
  for (size_t i = 0; i < rule->source->read_from_count; i++)
    if (mj_path_holds(path, rule->source->read_from[i]))
      return true;
  return false;
}

bool mj_rule_holds_record(const mj_rule *rule, mj_str path) {
  mj_str name = mj_path_name(path);
  mj_str after_time = mj_str_skip(name, mj_str_span(name, "0123456789T"));
  return mj_path_directory(path).len == rule->body.len + 1 &&
         (mj_str_starts(name, MJ_STR(MJ_TEMPORARY_PREFIX)) ||
          (mj_str_starts(after_time, MJ_STR("Z--")) && mj_str_ends(name, MJ_STR(".md"))));
}

mj_status mj_pattern_rules_match(mj_verdicts *out, mj_pattern_rules *rules, mj_str path, bool all) {
  mj_match_mode mode = mj_path_is_directory(path) ? MJ_MATCH_BENEATH : MJ_MATCH_PATH;
  uint32_t first;
  MJ_TRY(mj_glob_first(&first, &rules->cursor, &rules->set, path, mode));
  if (first == MJ_GLOB_NONE)
    return MJ_OK;
  if (!all && !mj_rule_spares(rules->rules.items[first], path))
    return MJ_PUSH(out, mj_verdict_of_rule(rules->rules.items[first]));

  MJ_TRY(mj_glob_all(&rules->cursor, &rules->set, path, mode));
  for (size_t i = rules->cursor.found.count; i-- > 0;) {
    const mj_rule *rule = rules->rules.items[rules->cursor.found.items[i]];
    if (!mj_rule_spares(rule, path))
      MJ_TRY(MJ_PUSH(out, mj_verdict_of_rule(rule)));
  }
  return MJ_OK;
}

void mj_pattern_rules_free(mj_pattern_rules *rules) {
  mj_globset_free(&rules->set);
  mj_glob_cursor_free(&rules->cursor);
  mj_buf_free(&rules->glob);
  free(rules->rules.items);
}

mj_status mj_attribute_rule_init(mj_attribute_rule *out, mj_attr_files *files,
                                 const mj_rule *rule) {
  mj_attr_word word;
  MJ_TRY(mj_attr_parse_word(&word, rule->pattern));
  *out = (mj_attribute_rule){.rule = rule, .value = word.value};
  return mj_attrs_name(&out->name, &files->attrs, word.name);
}

static bool gives(const mj_attribute_rule *rule, mj_attr_value value) {
  if (rule->value.kind == MJ_ATTR_SET && value.kind == MJ_ATTR_SET)
    return true;
  mj_str wanted = rule->value.kind == MJ_ATTR_SET ? MJ_STR("true") : rule->value.text;
  return value.kind == MJ_ATTR_TEXT && mj_str_equal(value.text, wanted);
}

static mj_verdict verdict_of(const mj_attribute_rule *rule, const mj_attr_line *line) {
  return (mj_verdict){rule->rule, line->file->name, line->pattern, line->number};
}

/* Whether `path` is, or holds, a file that the line just found depends on. */
static bool is_spared(const mj_attrs *attrs, const mj_attr_line *line, mj_str path) {
  return mj_path_holds(path, line->file->name) || mj_attrs_used_macro_of(attrs, path);
}

/* Whether a line of higher precedence than `giver` may take the attribute away from some path
 * beneath the directory that was last looked up. */
static mj_status may_be_undone(bool *out, const mj_attribute_rule *rule, mj_attrs *attrs,
                               const mj_attr_line *giver) {
  *out = false;
  for (uint32_t i = 0; !*out && i < attrs->lines.count; i++) {
    const mj_attr_line *line = &attrs->lines.items[i];
    if (!mj_attr_line_wins(line, giver))
      continue;
    mj_attr_effect effect;
    MJ_TRY(mj_attrs_effect(&effect, attrs, line, rule->name));
    *out = (effect.decides ? !gives(rule, effect.value) : effect.cancels_macro) &&
           mj_glob_may_match_beneath(&attrs->cursor, i);
  }
  return MJ_OK;
}

/* `*out` is NULL unless the deciding line gives the attribute, and may cover the path. */
static mj_status find_giver(const mj_attr_line **out, const mj_attribute_rule *rule,
                            mj_attr_files *files, mj_str path) {
  mj_attr_value value;
  mj_match_mode mode = mj_path_is_directory(path) ? MJ_MATCH_BENEATH : MJ_MATCH_PATH;
  MJ_TRY(mj_attrs_seek(&files->attrs, path, mode));
  MJ_TRY(mj_attrs_first(out, &value, &files->attrs, rule->name));
  if (*out && (!gives(rule, value) || is_spared(&files->attrs, *out, path) ||
               !mj_attr_files_know(files, path)))
    *out = NULL;
  return MJ_OK;
}

/* The search beneath a directory is costly, so it waits until there is something to undo. */
static mj_status find_giver_for_all(const mj_attr_line **out, const mj_attribute_rule *rule,
                                    mj_attr_files *files, mj_str directory) {
  MJ_TRY(mj_attr_files_reach_all(files, directory));
  MJ_TRY(find_giver(out, rule, files, directory));
  bool undone = false;
  if (*out)
    MJ_TRY(may_be_undone(&undone, rule, &files->attrs, *out));
  if (!undone)
    return find_giver(out, rule, files, directory); /* to resume the look-up that was ended */
  *out = NULL;
  return MJ_OK;
}

mj_status mj_attribute_rule_match(mj_verdicts *out, const mj_attribute_rule *rule,
                                  mj_attr_files *files, mj_str path, bool all) {
  const mj_attr_line *line;
  MJ_TRY(mj_attr_files_reach(files, mj_path_directory(path)));
  if (!files->attrs.lines.count)
    return MJ_OK;
  MJ_TRY(find_giver(&line, rule, files, path));
  if (line && mj_path_is_directory(path))
    MJ_TRY(find_giver_for_all(&line, rule, files, path));
  for (mj_attr_value value = rule->value; line && gives(rule, value);) {
    if (!is_spared(&files->attrs, line, path))
      MJ_TRY(MJ_PUSH(out, verdict_of(rule, line)));
    if (!all)
      break;
    MJ_TRY(mj_attrs_next(&line, &value, &files->attrs, rule->name));
  }
  return MJ_OK;
}

mj_status mj_attribute_rule_lines(mj_verdicts *out, const mj_attribute_rule *rule,
                                  mj_attr_files *files) {
  for (size_t i = 0; i < files->attrs.lines.count; i++) {
    const mj_attr_line *line = &files->attrs.lines.items[i];
    mj_attr_effect effect;
    MJ_TRY(mj_attrs_effect(&effect, &files->attrs, line, rule->name));
    if (effect.decides && gives(rule, effect.value) && mj_attr_files_know(files, line->file->name))
      MJ_TRY(MJ_PUSH(out, verdict_of(rule, line)));
  }
  return MJ_OK;
}
