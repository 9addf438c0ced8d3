/* What attribute files and ignore files have in common. */
#ifndef MJ_GIT_SYNTAX_H
#define MJ_GIT_SYNTAX_H

#include "base/buf.h"

/* Sets `out` to the glob on whole paths that `pattern` means in a file in `directory`: with no
 * slash it matches a name at any depth, and with one it is relative to the directory. */
mj_status mj_git_pattern(mj_buf *out, mj_str directory, mj_str pattern);

/* Takes the next line from `text`, without its LF or CRLF. */
bool mj_git_next_line(mj_str *line, mj_str *text);

#endif
