/* Tells work from generated files by the rules that it is given. It has none of its own.
 *
 * Initialise it, add to its `rules` (mj_declarations_read, and any others), then compile it. From
 * then on it needs no repository. It keeps pointers into itself, so it may not be moved. */
#ifndef MJ_CLASSIFY_CLASSIFIER_H
#define MJ_CLASSIFY_CLASSIFIER_H

#include "classify/verdict.h"

typedef struct {
  mj_rules rules;
  mj_warnings warnings; /* matching may add to them */

  mj_pattern_rules by_pattern;
  MJ_VEC(mj_attribute_rule) by_attribute;
  mj_attr_files attribute_files;
  mj_files special_files; /* the tracked attribute files and submodules */
  mj_map submodules;
  mj_map warned; /* the patterns that matching has warned of */
  mj_verdicts found;
  mj_buf directory, spelling;
} mj_classifier;

void mj_classifier_init(mj_classifier *classifier);

/* Reads the attribute files of `commit`, or of the work tree where that is NULL. */
mj_status mj_classifier_compile(mj_classifier *classifier, mj_repo *repo, const mj_id *commit);

/* Searches the whole work tree for attribute files now, so that no later edit shows. */
mj_status mj_classifier_freeze(mj_classifier *classifier);

/* The first rule that covers a root-relative path. One with a final slash is a directory, and is
 * covered only if all that could be in it is. */
mj_status mj_classifier_match(mj_verdict *out, mj_classifier *classifier, mj_str path);

/* Every rule that covers it, in order, in place of what `out` held. */
mj_status mj_classifier_explain(mj_verdicts *out, mj_classifier *classifier, mj_str path);

mj_status mj_classifier_rules(mj_verdicts *out, mj_classifier *classifier);

/* A zeroed classifier may be freed too. */
void mj_classifier_free(mj_classifier *classifier);

#endif
