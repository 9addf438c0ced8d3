/* Reading a record's front matter, and skimming many records to order them and choose among them.
 */
#pragma once

#include "base/buf.h"
#include "base/map.h"

typedef struct {
  enum { MJ_ENTRY_SCALAR, MJ_ENTRY_LIST, MJ_ENTRY_NESTED, MJ_ENTRY_COMMENT } kind;
  mj_str key;   /* of a comment, its text up to any ": " */
  mj_str value; /* the rest of the key's line, as a scalar */
  mj_str yaml;  /* of a nested one, all its lines with the key's */
  size_t first_item, item_count;
} mj_entry;

/* It borrows from the text. A zeroed one is empty, and one may be used for many texts in turn. */
typedef struct {
  MJ_VEC(mj_entry) entries;
  mj_strs items;
  mj_str body;
  mj_buf unquoted;
  bool skips_fingerprints; /* the caller's: they are half of the lines, and no search needs them */
} mj_front_matter;

/* `text` has LF line ends. After MJ_INVALID, `out` has the entries above the fault. */
mj_status mj_front_matter_read(mj_front_matter *out, mj_str text);

/* The first entry with that key, or NULL. */
const mj_entry *mj_front_matter_find(const mj_front_matter *matter, mj_str key, bool is_comment);

/* False unless `created_at` is a real time, spelt as we write it. */
bool mj_front_matter_time(long long *seconds, const mj_front_matter *matter);

void mj_front_matter_free(mj_front_matter *matter);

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

/* Fills in each file from its `path`, which is relative to `directory`. One that cannot be read is
 * left undated. One with a fault or with nested YAML may be wanted, and is left to the caller. */
mj_status mj_skim(mj_skimmed *files, size_t count, int directory, const mj_wanted *wanted);

/* For qsort: by time, then by the digits at the end of the name, then by path. */
int mj_skimmed_order(const void *a, const void *b);

/* Whether an item of a record's list is one of `paths`, lies beneath one, or is a "dir/" above one.
 * They have no final slash, and the empty one is the root. */
bool mj_item_concerns(mj_str item, const mj_strs *paths);
