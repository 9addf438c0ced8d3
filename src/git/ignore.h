/* Ignore files. Each is compiled once and never changes, so threads may share it.
 * Attribute files have the same lines and patterns. */
#pragma once

#include "git/repo.h"
#include "glob/match.h"

/* Sets `out` to the glob on whole paths that `pattern` means in a file in `directory`: with no
 * slash it matches a name at any depth, and with one it is relative to the directory. */
mj_status mj_git_pattern(mj_buf *out, mj_str directory, mj_str pattern);

/* Takes the next line from `text`, without its LF or CRLF. */
bool mj_git_next_line(mj_str *line, mj_str *text);

typedef struct {
  bool negated, directories_only;
} mj_ignore_line;

typedef struct mj_ignore {
  const struct mj_ignore *outer; /* the file that decides what this one does not */
  size_t directory_length;       /* of the directory that its patterns are relative to */
  mj_globset set;
  MJ_VEC(mj_ignore_line) lines; /* one for each pattern */
} mj_ignore;

/* Adds a file's lines, which win over those added before. */
mj_status mj_ignore_add(mj_ignore *ignore, mj_str text);

/* Judges `path`, which has no final slash, by itself. As in git, the caller must not look inside a
 * directory that is ignored. */
mj_status mj_ignore_test(bool *ignored, mj_glob_cursor *cursor, const mj_ignore *innermost,
                         mj_str path, bool is_directory);

void mj_ignore_free(mj_ignore *ignore);

#define MJ_IGNORE_FILE ".gitignore"

/* Adds an ignore file, if it exists. One that cannot be read is a warning, as it is to git. */
mj_status mj_ignore_read_file(mj_ignore *ignore, int directory, mj_str path, bool no_follow,
                              mj_warnings *warnings);

/* Adds the files that apply where no .gitignore decides. */
mj_status mj_ignore_read_excludes(mj_ignore *ignore, mj_repo *repo, mj_warnings *warnings);

/* Whether git would pass over a new file of this root-relative path. It scans nothing. */
mj_status mj_is_ignored(bool *out, mj_repo *repo, mj_str path);
