/* Why a path is excluded, and the two kinds of rule that can say so. */
#ifndef MJ_CLASSIFY_VERDICT_H
#define MJ_CLASSIFY_VERDICT_H

#include "base/path.h"
#include "declare/rules.h"
#include "git/attr_files.h"
#include "glob/match.h"

/* It borrows from the classifier that gave it. */
typedef struct {
  const mj_rule *rule; /* NULL for work */
  /* The rule's own, or for an attribute rule those of the line that gave the attribute. */
  mj_str file, pattern;
  size_t line;
} mj_verdict;

typedef MJ_VEC(mj_verdict) mj_verdicts;

typedef struct {
  mj_str path;
  mj_verdict verdict;
} mj_exclusion;

typedef MJ_VEC(mj_exclusion) mj_exclusions;

/* Whether `path` is `file` or is on the way to it, as a directory, a link or a submodule. */
static inline bool mj_path_holds(mj_str path, mj_str file) {
  return mj_path_within(file, path);
}

/* Rules that cover paths by their spelling, as one set of globs. A zeroed one is empty. */
typedef struct {
  mj_globset set;
  MJ_VEC(const mj_rule *) rules; /* one for each glob */
  mj_glob_cursor cursor;
  mj_buf glob;
} mj_pattern_rules;

mj_status mj_pattern_rules_add(mj_pattern_rules *rules, const mj_rule *rule);

/* Adds the first rule that covers `path`, or with `all` each of them. */
mj_status mj_pattern_rules_match(mj_verdicts *out, mj_pattern_rules *rules, mj_str path, bool all);

void mj_pattern_rules_free(mj_pattern_rules *rules);

mj_verdict mj_verdict_of_rule(const mj_rule *rule);

/* Whether `path` is, or holds, a file that the rule was read from. */
bool mj_rule_spares(const mj_rule *rule, mj_str path);

/* Whether `path`, which a store's rule covers, is where and named as a writer would put it. */
bool mj_rule_holds_record(const mj_rule *rule, mj_str path);

/* A rule that covers the paths which have a certain attribute. */
typedef struct {
  const mj_rule *rule;
  mj_attr_name *name;
  mj_attr_value value;
} mj_attribute_rule;

mj_status mj_attribute_rule_init(mj_attribute_rule *out, mj_attr_files *files, const mj_rule *rule);

/* Adds the line that gives `path` the attribute, if one does. With `all`, it also adds each line
 * that would take over if those before it were removed. */
mj_status mj_attribute_rule_match(mj_verdicts *out, const mj_attribute_rule *rule,
                                  mj_attr_files *files, mj_str path, bool all);

/* Adds every line read so far that gives the attribute. */
mj_status mj_attribute_rule_lines(mj_verdicts *out, const mj_attribute_rule *rule,
                                  mj_attr_files *files);

#endif
