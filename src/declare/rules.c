#include "declare/rules.h"

#include "base/path.h"
#include "base/publish.h"
#include "git/attr.h"
#include "glob/pattern.h"

mj_status mj_rules_source(const mj_source **out, mj_rules *rules, mj_source source) {
  mj_source *kept = mj_arena_alloc(&rules->arena, sizeof *kept);
  mj_str *read_from = mj_arena_alloc(&rules->arena, (source.read_from_count + 1) * sizeof(mj_str));
  if (!kept || !read_from)
    return MJ_NO_MEMORY;
  *kept = (mj_source){.read_from = read_from,
                      .read_from_count = source.read_from_count + 1,
                      .is_counted = source.is_counted};
  MJ_TRY(mj_arena_copy(&kept->name, &rules->arena, source.name));
  MJ_TRY(mj_arena_copy(&kept->file, &rules->arena, source.file));
  for (size_t i = 0; i < source.read_from_count; i++)
    MJ_TRY(mj_arena_copy(&read_from[i], &rules->arena, source.read_from[i]));
  read_from[source.read_from_count] = kept->file;
  *out = kept;
  return MJ_OK;
}

static mj_str body_of(mj_str text) {
  while (mj_str_take(&text, MJ_STR("./")) || mj_str_take(&text, MJ_STR("/")))
    continue;
  return text;
}

static mj_status check_attribute(mj_str text) {
  mj_attr_word word;
  MJ_TRY(mj_attr_parse_word(&word, text));
  return word.value.kind >= MJ_ATTR_SET
             ? MJ_OK
             : MJ_FAIL(MJ_INVALID, "'%.*s' is neither 'name' nor 'name=value'", MJ_SHOW(text));
}

static mj_status check_path(mj_rule_form form, mj_str text) {
  mj_str body = body_of(text);
  const char *fault = NULL;
  mj_segment glob = {0};
  bool may_be_malformed = form != MJ_RULE_FILE && mj_str_until(body, "[\\") < body.len;
  mj_status status = may_be_malformed ? mj_segment_read_whole(&glob, body) : MJ_OK;
  free(glob.tokens.items);
  MJ_TRY(status);
  if (!mj_str_trim(text, " \t").len)
    return MJ_FAIL(MJ_INVALID, "an empty item");
  if (!body.len || mj_str_equal(body, MJ_STR(".")))
    fault = "would cover the whole work tree";
  else if (text.ptr[0] == '!')
    fault = "starts with '!', but there is no negation here";
  else if (mj_path_climbs(body))
    fault = "has a '..' segment";
  else if (mj_str_contains(body, MJ_STR("//")) || mj_str_contains(body, MJ_STR("/./")) ||
           mj_str_ends(body, MJ_STR("/.")))
    fault = "has an empty or '.' segment, which no path has";
  else if (mj_str_has(body, '\0'))
    fault = "holds a NUL byte";
  else if (form == MJ_RULE_NAME && mj_str_has(body, '/'))
    fault = "holds a '/', which no file name does: list it under paths";
  else if (glob.kind == MJ_SEGMENT_MALFORMED)
    fault = "is not a valid glob: look for an open '[' or a final '\\'";
  return fault ? MJ_FAIL(MJ_INVALID, "'%.*s' %s", MJ_SHOW(text), fault) : MJ_OK;
}

static mj_status check(mj_rule_form form, mj_str text) {
  if (text.len > MJ_LONGEST_RULE)
    return MJ_FAIL(MJ_LIMIT, "longer than the limit of %d bytes", MJ_LONGEST_RULE);
  if (form == MJ_RULE_STORE)
    return MJ_OK; /* the resolver has confined it */
  return form == MJ_RULE_ATTRIBUTE ? check_attribute(text) : check_path(form, text);
}

mj_status mj_rules_add(mj_rules *rules, mj_rule rule) {
  const mj_source *source = rule.source;
  if (source->is_counted && rules->counted == MJ_MOST_RULES) {
    bool told = rules->cut_off == source;
    rules->cut_off = source;
    return told ? MJ_OK
                : mj_warn(&rules->warnings, source->file, rule.line,
                          "past the limit of %d rules; the rest of %s is skipped", MJ_MOST_RULES,
                          source->name.ptr);
  }
  mj_status status = check(rule.form, rule.pattern);
  if (status)
    return mj_warn_of_failure(&rules->warnings, source->file, rule.line, status,
                              "it gives no rule");
  MJ_TRY(mj_arena_copy(&rule.pattern, &rules->arena, rule.pattern));
  rule.body = body_of(rule.pattern);
  rules->counted += source->is_counted;
  return MJ_PUSH(&rules->list, rule);
}

bool mj_rule_holds_record(const mj_rule *rule, mj_str path) {
  mj_str name = mj_path_name(path);
  mj_str after_time = mj_str_skip(name, mj_str_span(name, "0123456789T"));
  return mj_path_directory(path).len == rule->body.len + 1 &&
         (mj_str_starts(name, MJ_STR(MJ_TEMPORARY_PREFIX)) ||
          (mj_str_starts(after_time, MJ_STR("Z--")) && mj_str_ends(name, MJ_STR(".md"))));
}

void mj_rules_free(mj_rules *rules) {
  free(rules->list.items);
  mj_warnings_free(&rules->warnings);
  mj_arena_free(&rules->arena);
}
