/* git's conversion of CRLF to LF on the way into the repository. */
#ifndef MJ_GIT_LINE_ENDS_H
#define MJ_GIT_LINE_ENDS_H

#include "git/attr_line.h"

typedef enum {
  MJ_CONVERT_NEVER,
  MJ_CONVERT_ALWAYS,
  MJ_CONVERT_IF_TEXT, /* and only if the staged content has no CRLF itself */
} mj_conversion;

/* From a path's `text`, `crlf` and `eol` attributes, and whether core.autocrlf is other than off.
 */
mj_conversion mj_conversion_of(mj_attr_value text, mj_attr_value crlf, mj_attr_value eol,
                               bool autocrlf);

/* What a content holds, counted piece by piece. No piece may end inside a CRLF. */
typedef struct {
  uintmax_t crlfs, printable, control;
  bool has_nul_or_lone_cr, ends_in_control_z;
} mj_byte_counts;

void mj_count_bytes(mj_byte_counts *counts, mj_str piece);

/* Whether git takes the content for text, and it has a CRLF. */
bool mj_is_text_with_crlf(const mj_byte_counts *counts);

/* Converts in place, and returns the new length. */
size_t mj_convert_line_ends(char *piece, size_t length);

#endif
