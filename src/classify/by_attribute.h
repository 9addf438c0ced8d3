/* Rules that cover the paths which have a certain attribute. */
#ifndef MJ_CLASSIFY_BY_ATTRIBUTE_H
#define MJ_CLASSIFY_BY_ATTRIBUTE_H

#include "classify/verdict.h"
#include "git/attr_files.h"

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
