/* An accented letter can be one code point or a letter and a combining mark. This converts between
 * the two for Latin, Greek, Cyrillic and kana. It is not full Unicode normalisation: it serves to
 * recognise two spellings of a name, never to decide that a rule covers a path. */
#ifndef MJ_BASE_ACCENTS_H
#define MJ_BASE_ACCENTS_H

#include "base/buf.h"

/* Each replaces `out`. Bytes that are not UTF-8 pass through. */
mj_status mj_accents_compose(mj_buf *out, mj_str text);
mj_status mj_accents_decompose(mj_buf *out, mj_str text);

#endif
