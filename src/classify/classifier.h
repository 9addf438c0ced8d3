/* Tells work from generated files by the rules that it is given. It has none of its own.
 *
 * Zero it, add to its `rules` (mj_declarations_read, and any others), then compile it. From
 * then on it needs no repository. It keeps pointers into itself, so it may not be moved. */
#pragma once

#include "base/path.h"
#include "declare/rules.h"
#include "git/attr_files.h"
#include "glob/match.h"

/* Why a path is excluded. It borrows from the classifier that gave it. */
typedef struct {
  const mj_rule *rule; /* NULL for work */
  /* The rule's own, or for an attribute rule those of the line that gave the attribute. */
  mj_str file, pattern;
  size_t line;
} mj_verdict;

typedef MJ_VEC(mj_verdict) mj_verdicts;

/* A rule that covers the paths which have a certain attribute. */
typedef struct {
  const mj_rule *rule;
  mj_attr_name *name;
  mj_attr_value value;
} mj_attribute_rule;

typedef struct {
  mj_rules rules;                        /* matching may add to their warnings */
  char fallback_reason[MJ_MESSAGE_SIZE]; /* the repository's, when it was compiled */

  mj_globset globs; /* of the rules that cover paths by their spelling */
  MJ_VEC(const mj_rule *) by_glob;
  mj_glob_cursor cursor;
  MJ_VEC(mj_attribute_rule) by_attribute;
  mj_attr_files attribute_files;
  mj_map submodules;
  mj_map warned; /* the patterns that matching has warned of */
  mj_verdicts found;
  mj_buf scratch, spelling;
} mj_classifier;

/* Reads the attribute files of `commit`, or of the work tree where that is NULL. */
mj_status mj_classifier_compile(mj_classifier *classifier, mj_repo *repo, const mj_id *commit);

/* The first rule that covers a root-relative path. One with a final slash is a directory, and is
 * covered only if all that could be in it is. */
mj_status mj_classifier_match(mj_verdict *out, mj_classifier *classifier, mj_str path);

/* Every rule that covers it, in order, in place of what `out` held. */
mj_status mj_classifier_explain(mj_verdicts *out, mj_classifier *classifier, mj_str path);

mj_status mj_classifier_rules(mj_verdicts *out, mj_classifier *classifier);

void mj_classifier_free(mj_classifier *classifier);

/* Adds the line that gives `path` the attribute, if one does. With `all`, it also adds each line
 * that would take over if those before it were removed. */
mj_status mj_attribute_rule_match(mj_verdicts *out, const mj_attribute_rule *rule,
                                  mj_attr_files *files, mj_str path, bool all);

/* Adds every line read so far that gives the attribute. */
mj_status mj_attribute_rule_lines(mj_verdicts *out, const mj_attribute_rule *rule,
                                  mj_attr_files *files);
