/* One pattern in git's wildmatch syntax, read a path segment at a time. */
#pragma once

#include "base/buf.h"

/* A token below 256 is that byte. MJ_TOKEN_CLASS is followed by a bit for each byte. */
typedef uint16_t mj_token;
enum { MJ_TOKEN_ANY = 256, MJ_TOKEN_STAR, MJ_TOKEN_CLASS };
enum { MJ_CLASS_TOKENS = 256 / 16 };

typedef MJ_VEC(mj_token) mj_tokens;

typedef enum {
  MJ_SEGMENT_LITERAL,   /* bytes alone */
  MJ_SEGMENT_WILD,      /* has a `*`, a `?` or a class */
  MJ_SEGMENT_GLOBSTAR,  /* `**`: any number of directories */
  MJ_SEGMENT_GLOBPLUS,  /* `**` before an escaped slash, which git reads as one or more */
  MJ_SEGMENT_MALFORMED, /* an open class, an unknown class name or a final backslash */
} mj_segment_kind;

typedef struct {
  mj_segment_kind kind;
  bool last;
  mj_tokens tokens; /* no two stars in a row */
} mj_segment;

/* Reads the next segment from the front of `pattern`, reusing the memory of `segment`. With `fold`
 * the tokens are for text that has been put in lower case. */
mj_status mj_segment_read(mj_segment *segment, mj_str *pattern, bool fold);

/* Reads all of `pattern` into a zeroed `segment`, with a slash as a byte like any other. */
mj_status mj_segment_read_whole(mj_segment *segment, mj_str pattern);

static inline size_t mj_token_width(mj_token token) {
  return token == MJ_TOKEN_CLASS ? 1 + MJ_CLASS_TOKENS : 1;
}

/* Whether the tokens match all of `name`, in time at most the product of their lengths. */
bool mj_tokens_match(const mj_token *tokens, size_t count, mj_str name);

/* Appends a pattern that matches `literal` and nothing else. */
mj_status mj_pattern_add_literal(mj_buf *pattern, mj_str literal);
