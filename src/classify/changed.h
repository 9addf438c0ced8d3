/* A work tree's changed paths, parted into work and exhaust. */
#ifndef MJ_CLASSIFY_CHANGED_H
#define MJ_CLASSIFY_CHANGED_H

#include "classify/classifier.h"

typedef struct {
  const char *since; /* a revision, "NONE" for the empty tree, or NULL */
  enum {
    MJ_FOLLOW_CONFIG,
    MJ_FOLLOW_CONFIG_BUT_NO, /* a personal "no" must not drop new files from a record */
    MJ_FOLLOW_OPTION,
  } follow;
  mj_untracked untracked; /* with MJ_FOLLOW_OPTION */
} mj_changed_options;

typedef struct {
  mj_str path;
  mj_verdict verdict;
} mj_exclusion;

/* A zeroed one is empty. Both lists are in byte order, with no path twice. */
typedef struct {
  mj_strs files;
  MJ_VEC(mj_exclusion) excluded;
  bool dirty;         /* git's status named something */
  mj_changes changes; /* owns the paths, and has the repository's warnings */
} mj_changed;

mj_status mj_changed_find(mj_changed *out, mj_repo *repo, mj_classifier *classifier,
                          mj_changed_options options);

void mj_changed_free(mj_changed *changed);

#endif
