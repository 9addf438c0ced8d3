/* The syntax of one line of an attribute file. */
#ifndef MJ_GIT_ATTR_LINE_H
#define MJ_GIT_ATTR_LINE_H

#include "base/buf.h"

typedef enum {
  MJ_ATTR_UNSPECIFIED, /* !name */
  MJ_ATTR_UNSET,       /* -name */
  MJ_ATTR_SET,         /* name */
  MJ_ATTR_TEXT,        /* name=text */
} mj_attr_kind;

typedef struct {
  mj_attr_kind kind;
  mj_str text;
} mj_attr_value;

typedef struct {
  mj_str name;
  mj_attr_value value;
} mj_attr_word;

/* It borrows from the line's text and from its own `unquoted`, which the next line reuses. */
typedef struct {
  enum { MJ_LINE_BLANK, MJ_LINE_PATTERN, MJ_LINE_MACRO } kind;
  mj_str subject; /* the pattern, or the macro's name */
  MJ_VEC(mj_attr_word) words;
  mj_buf unquoted;
} mj_attr_syntax;

/* MJ_INVALID for a line that git drops. */
mj_status mj_attr_parse_line(mj_attr_syntax *out, mj_str line);

/* Reads "name", "-name", "!name" or "name=text". MJ_INVALID for a name that git rejects. */
mj_status mj_attr_parse_word(mj_attr_word *out, mj_str word);

void mj_attr_syntax_free(mj_attr_syntax *syntax);

#endif
