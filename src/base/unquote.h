/* Quoted text, as git and YAML write it. */
#ifndef MJ_BASE_UNQUOTE_H
#define MJ_BASE_UNQUOTE_H

#include "base/buf.h"

/* No text grows by more than this factor: "\L" stands for three bytes. */
enum { MJ_UNQUOTE_GROWTH = 2 };

/* Takes a string in git's quotes off the front of `text`, and appends its value to `out`, which
 * must have the room. With `or_yaml`, YAML's quotes and escapes count too. False where there is no
 * such string, or it is broken. */
bool mj_unquote(mj_buf *out, mj_str *text, bool or_yaml);

#endif
