/* The one reader of a record's front matter. Older tools pasted git's output into their lists
 * unescaped, so it goes a line at a time, and leaves only what is nested to a YAML parser. */
#ifndef MJ_RECORDS_FRONT_MATTER_H
#define MJ_RECORDS_FRONT_MATTER_H

#include "base/buf.h"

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

#endif
