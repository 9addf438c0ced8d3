/* A look into many stored records at once, to put them in order and to pass over those that cannot
 * be wanted. A record with a fault or with nested YAML may be, and is left to the caller. */
#ifndef MJ_RECORDS_SKIM_H
#define MJ_RECORDS_SKIM_H

#include "base/buf.h"
#include "base/map.h"

typedef struct {
  mj_str branch;  /* or empty, for any */
  mj_strs values; /* each must be the value of some line */
  mj_strs paths;  /* one must be listed, unless there are none */
  mj_map words;   /* empty, or one is the start of an id in it, or perhaps a path that it lists */
  size_t limit;   /* the size of the largest record */
  bool is_brief;  /* keep the text of each, less its list */
} mj_wanted;

typedef struct {
  mj_str path;     /* a NUL follows it */
  size_t position; /* the caller's */
  double seconds;  /* if `is_dated` */
  bool is_dated;   /* its created_at is spelt as we write it */
  bool may_be_wanted;
  mj_buf brief;      /* or empty. The caller frees it. A record that has one does list a path. */
  size_t item_count; /* of the list that was cut from it */
} mj_skimmed;

/* Fills in each file from its `path`, which is relative to `directory`. A file that cannot be read
 * is left undated. */
mj_status mj_skim(mj_skimmed *files, size_t count, int directory, const mj_wanted *wanted);

/* For qsort: by time, then by the digits at the end of the name, then by path. */
int mj_skimmed_order(const void *a, const void *b);

/* Whether an item of a record's list is one of `paths`, lies beneath one, or is a "dir/" above one.
 * They have no final slash, and the empty one is the root. */
bool mj_item_concerns(mj_str item, const mj_strs *paths);

#endif
