/* Rules that cover the paths which have a certain attribute. */
#include "classify/classifier.h"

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
  return mj_path_within(line->file->name, path) || mj_attrs_used_macro_of(attrs, path);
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
