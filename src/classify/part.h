/* Parting changes into work and generated files. */
#ifndef MJ_CLASSIFY_PART_H
#define MJ_CLASSIFY_PART_H

#include "classify/classifier.h"
#include "classify/pathspec.h"

typedef struct {
  mj_id base;              /* the commit that the changes count from */
  const mj_changes *dirty; /* the status, if the changes lead to the work tree; else NULL */
  /* Only what `paths` matches, beneath the directory `within`, is listed or counted. */
  const mj_pathspec *paths;
  mj_str within;
  /* From a path to the mj_rule that leaves it out if no declaration does. */
  const mj_map *left_out;
} mj_part_options;

/* One line of the list: a file, or an untracked directory that stands for all that is in it. */
typedef struct {
  mj_str path, renamed_from;
  mj_change_status status;
} mj_work;

typedef struct {
  mj_str path;
  mj_verdict verdict;
} mj_exclusion;

typedef MJ_VEC(mj_exclusion) mj_exclusions;

/* A zeroed one is empty. It borrows from the changes and the classifier. Both lists are in byte
 * order, with no path twice. */
typedef struct {
  MJ_VEC(mj_work) work;
  mj_exclusions excluded;
  mj_warnings warnings;
} mj_parted;

/* The changes may be in any order. */
mj_status mj_part(mj_parted *out, mj_repo *repo, mj_classifier *classifier,
                  const mj_changes *changes, const mj_part_options *options);

void mj_parted_free(mj_parted *parted);

/* Whether a file has one region on both sides of a change, with the same text around it. The commit
 * `base` stands in for an old side that is not known. One that is not stored, as a baseline's may
 * be, counts as different. With `in_work_tree`, the new side is the file there. */
mj_status mj_region_holds_change(bool *out, mj_repo *repo, const mj_change *change,
                                 const mj_id *base, bool in_work_tree);

/* Warns of each file of declarations among `excluded`, the sorted changes since the commit `base`
 * that are left out, whose change may have hidden others. */
mj_status mj_warn_of_hidden_declarations(mj_warnings *warnings, const mj_exclusions *excluded,
                                         const mj_classifier *classifier, mj_repo *repo,
                                         const mj_id *base);

#endif
