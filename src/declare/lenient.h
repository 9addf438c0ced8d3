/* Majordomus reads YAML a line at a time, so real files hold values that a YAML parser rejects. */
#ifndef MJ_DECLARE_LENIENT_H
#define MJ_DECLARE_LENIENT_H

#include "base/buf.h"

/* Copies `text` with quotes around each value that is plainly text but is not legal unquoted: one
 * that starts with `*`, `@`, a backtick, `%` or `!`, holds ": ", or only starts like a list, as
 * "[Bb]uild/" does. Every line keeps its number. */
mj_status mj_lenient_quote(mj_buf *out, mj_str text);

#endif
