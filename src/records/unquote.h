/* Quoted text, as git and YAML write it. */
#ifndef MJ_RECORDS_UNQUOTE_H
#define MJ_RECORDS_UNQUOTE_H

#include "base/buf.h"

/* No text grows by more than this factor: "\L" stands for three bytes. */
enum { MJ_UNQUOTE_GROWTH = 2 };

/* Takes a string in single or double quotes off the front of `text`, and appends its value to
 * `out`, which must have the room. False where there is none, or it is broken. */
bool mj_unquote(mj_buf *out, mj_str *text);

#endif
