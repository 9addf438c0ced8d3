/* Finding the changes that a list is about. No declaration has a say in this. */
#pragma once

#include "git/repo.h"

typedef struct {
  const char *since; /* a revision, "NONE" for the empty tree, or NULL for HEAD */
  const char *to;    /* a revision in place of the work tree, or NULL */
  bool direct;       /* with `to`, count from `since` itself and not from a merge base */
  bool staged;       /* the index in place of the work tree */
  mj_untracked untracked;
  bool follows_config; /* in place of `untracked` */
  bool for_record;     /* a personal "no" in the config must not drop new files from a record */
} mj_find_options;

/* A zeroed one is empty. Each list is sorted, and has its own warnings. */
typedef struct {
  mj_changes uncommitted; /* from HEAD to the work tree or the index; empty with `to` */
  mj_changes since_base;  /* with `since`, the net of the commits and of those; none is a rename */
  mj_id base;             /* the commit that the changes count from */
  mj_id to;
} mj_found;

/* It may restart the snapshot, so it comes before any other question. MJ_INVALID for options that
 * do not go together. */
mj_status mj_find_changes(mj_found *out, mj_repo *repo, mj_find_options options);

/* Sets `base` to the merge base of `since` and `head`, and `since_base` to the commits' changes. */
mj_status mj_find_committed(mj_found *out, mj_repo *repo, const char *since, mj_id head);

/* Makes `since_base` the net of itself and of `later`, which may be in any order. */
mj_status mj_found_add_later(mj_found *found, const mj_changes *later);

void mj_found_free(mj_found *found);

/* A rename as two changes: what happened at the old name. Its path is empty if the change is no
 * rename. */
static inline mj_change mj_rename_removal(const mj_change *change) {
  return (mj_change){.path = change->renamed_from, .status = MJ_DELETED, .before = change->before};
}

/* What happened at the new name: the change itself, if it is no rename. */
static inline mj_change mj_rename_arrival(const mj_change *change) {
  if (!change->renamed_from.len)
    return *change;
  return (mj_change){.path = change->path,
                     .status = change->status == MJ_RENAMED ? MJ_ADDED : change->status,
                     .after = change->after,
                     .shown_as = change->shown_as};
}

/* Whether a directory could be where this change's path was a file. */
static inline bool mj_may_be_replaced(const mj_change *change) {
  return change->status == MJ_DELETED || change->status == MJ_CONFLICTED ||
         change->status == MJ_TYPECHANGE;
}
