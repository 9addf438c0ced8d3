/* Parting changes into work and generated files. */
#pragma once

#include "classify/classifier.h"
#include "classify/pathspec.h"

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

/* The caller zeroes it, and sets the first group of fields. */
typedef struct {
  mj_repo *repo;
  mj_classifier *classifier;
  mj_id base;              /* the commit that the changes count from */
  const mj_changes *dirty; /* the status, if the changes lead to the work tree; else NULL */
  mj_pathspec paths;       /* only what these match is listed or counted, */
  mj_str within;           /* and only beneath this directory */
  mj_map left_out; /* from a path to the mj_rule that leaves it out if no declaration does */

  /* Both are in byte order, with no path twice, and borrow from the changes and the classifier. */
  MJ_VEC(mj_work) work;
  mj_exclusions excluded;
  mj_warnings warnings;

  mj_exclusions declared; /* all that a declaration covers, whether or not it was asked for */
  mj_map opened;          /* untracked directories that cannot stand for what they hold */
  mj_map listed_as_gone;  /* tracked files that a directory may have replaced */
  MJ_VEC(const mj_change *) beneath; /* work that git shows as a directory above it */
  mj_verdicts rules;
} mj_parting;

/* The changes may be in any order. */
mj_status mj_part(mj_parting *parting, const mj_changes *changes);

void mj_parting_free(mj_parting *parting);

/* Whether a file has one region on both sides of a change, with the same text around it. An old
 * side that is not stored, as a baseline's may be, counts as different. */
mj_status mj_region_holds_change(bool *out, const mj_parting *parting, const mj_change *change);

/* Warns of each file of declarations that is left out, and whose change may have hidden others. */
mj_status mj_warn_of_hidden_declarations(mj_parting *parting);
