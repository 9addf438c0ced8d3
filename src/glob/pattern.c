#include "glob/pattern.h"

typedef struct {
  mj_token bits[MJ_CLASS_TOKENS];
} byte_class;

/* Each class is pairs of bytes, the ends of its ranges. git's `space` lacks \v and \f. */
static const struct {
  const char *name, *ranges;
} named_classes[] = {
    {"alnum", "09AZaz"},   {"alpha", "AZaz"}, {"blank", "\t\t  "},     {"cntrl", "\1\37\177\177"},
    {"digit", "09"},       {"graph", "!~"},   {"lower", "az"},         {"print", " ~"},
    {"punct", "!/:@[`{~"}, {"upper", "AZ"},   {"space", "\t\n\r\r  "}, {"xdigit", "09AFaf"},
};

static void class_add(byte_class *class, unsigned char byte) {
  class->bits[byte / 16] |= (mj_token)(1U << byte % 16);
}

static void class_add_range(byte_class *class, char low, char high, bool fold) {
  for (unsigned byte = (unsigned char)low; byte <= (unsigned char)high; byte++)
    class_add(class, (unsigned char)(fold ? mj_lower((char)byte) : (char)byte));
}

static bool class_add_named(byte_class *class, mj_str name, bool fold) {
  for (size_t i = 0; i < MJ_COUNT(named_classes); i++)
    if (mj_str_equal(name, mj_str_of(named_classes[i].name))) {
      for (const char *range = named_classes[i].ranges; *range; range += 2)
        class_add_range(class, range[0], range[1], fold);
      return true;
    }
  return false;
}

/* Takes one byte, or the byte after a backslash. False where the pattern ends first. */
static bool take_byte(char *byte, mj_str *pattern) {
  mj_str_take(pattern, MJ_STR("\\"));
  if (!pattern->len)
    return false;
  *byte = pattern->ptr[0];
  *pattern = mj_str_skip(*pattern, 1);
  return true;
}

/* The length of a leading "[:name:]", or 0. */
static size_t named_class_length(mj_str pattern) {
  if (!mj_str_starts(pattern, MJ_STR("[:")))
    return 0;
  size_t close = mj_str_find(pattern, ']');
  return close < pattern.len && close > 2 && pattern.ptr[close - 1] == ':' ? close + 1 : 0;
}

/* Reads what follows a "[". False where it is malformed. */
static bool read_class(byte_class *class, mj_str *pattern, bool fold) {
  bool negated = mj_str_take(pattern, MJ_STR("!")) || mj_str_take(pattern, MJ_STR("^"));
  char low = 0; /* the member just read, if a range may start from it */
  do {
    size_t named = named_class_length(*pattern);
    if (low && pattern->len > 1 && pattern->ptr[0] == '-' && pattern->ptr[1] != ']') {
      char high;
      *pattern = mj_str_skip(*pattern, 1);
      if (!take_byte(&high, pattern))
        return false;
      class_add_range(class, low, high, fold);
      low = 0;
    } else if (named) {
      if (!class_add_named(class, (mj_str){pattern->ptr + 2, named - 4}, fold))
        return false;
      *pattern = mj_str_skip(*pattern, named);
      low = 0;
    } else if (take_byte(&low, pattern)) {
      class_add(class, (unsigned char)low); /* git folds ranges but not single members */
    } else {
      return false;
    }
  } while (!mj_str_take(pattern, MJ_STR("]")));
  for (size_t i = 0; negated && i < MJ_CLASS_TOKENS; i++)
    class->bits[i] = (mj_token) ~class->bits[i];
  return true;
}

/* Takes the slash that ends a segment, or notes that the pattern has ended. */
static bool take_end(mj_segment *segment, mj_str *pattern) {
  segment->last = !pattern->len;
  return segment->last || mj_str_take(pattern, MJ_STR("/")) || mj_str_take(pattern, MJ_STR("\\/"));
}

static mj_status read_token(mj_segment *segment, mj_str *pattern, bool fold) {
  mj_tokens *tokens = &segment->tokens;
  MJ_TRY(MJ_RESERVE(tokens, 1 + MJ_CLASS_TOKENS));
  mj_token *token = tokens->items + tokens->count;
  char first = pattern->ptr[0];
  char byte = 0;
  bool well_formed = take_byte(&byte, pattern);
  if (first == '*') {
    *pattern = mj_str_skip(*pattern, mj_str_span(*pattern, "*"));
    *token = MJ_TOKEN_STAR;
  } else if (first == '?') {
    *token = MJ_TOKEN_ANY;
  } else if (first == '[') {
    byte_class class = {{0}};
    well_formed = read_class(&class, pattern, fold);
    *token = MJ_TOKEN_CLASS;
    memcpy(token + 1, class.bits, sizeof class.bits);
  } else {
    *token = (unsigned char)(fold && first != '\\' ? mj_lower(byte) : byte);
  }
  tokens->count += mj_token_width(*token);
  if (!well_formed)
    segment->kind = MJ_SEGMENT_MALFORMED;
  else if (*token >= MJ_TOKEN_ANY)
    segment->kind = MJ_SEGMENT_WILD;
  return MJ_OK;
}

mj_status mj_segment_read(mj_segment *segment, mj_str *pattern, bool fold) {
  segment->kind = MJ_SEGMENT_LITERAL;
  segment->tokens.count = 0;
  size_t stars = mj_str_span(*pattern, "*");
  mj_str after_stars = mj_str_skip(*pattern, stars);
  bool escaped = mj_str_starts(after_stars, MJ_STR("\\"));
  if (stars >= 2 && take_end(segment, &after_stars)) {
    *pattern = after_stars;
    segment->kind = escaped ? MJ_SEGMENT_GLOBPLUS : MJ_SEGMENT_GLOBSTAR;
    return MJ_PUSH(&segment->tokens, MJ_TOKEN_STAR);
  }
  while (segment->kind != MJ_SEGMENT_MALFORMED && !take_end(segment, pattern))
    MJ_TRY(read_token(segment, pattern, fold));
  segment->last |= segment->kind == MJ_SEGMENT_MALFORMED;
  return MJ_OK;
}

mj_status mj_segment_read_whole(mj_segment *segment, mj_str pattern) {
  while (pattern.len && segment->kind != MJ_SEGMENT_MALFORMED)
    MJ_TRY(read_token(segment, &pattern, false));
  return MJ_OK;
}

static bool accepts(const mj_token *token, unsigned char byte) {
  return *token == byte || *token == MJ_TOKEN_ANY ||
         (*token == MJ_TOKEN_CLASS && (token[1 + byte / 16] >> byte % 16 & 1));
}

/* Only the latest star is ever retried: whatever an earlier one could take, this one can. */
bool mj_tokens_match(const mj_token *tokens, size_t count, mj_str name) {
  const mj_token *end = tokens + count;
  const mj_token *after_star = NULL;
  size_t at = 0;
  size_t retry_at = 0;
  for (;;) {
    if (tokens < end && *tokens == MJ_TOKEN_STAR) {
      after_star = ++tokens;
      if (after_star == end)
        return true;
      retry_at = at;
    } else if (at == name.len) {
      return tokens == end;
    } else if (tokens < end && accepts(tokens, (unsigned char)name.ptr[at])) {
      tokens += mj_token_width(*tokens);
      at++;
      continue;
    } else if (after_star) {
      retry_at++;
    } else {
      return false;
    }
    while (retry_at < name.len && !accepts(after_star, (unsigned char)name.ptr[retry_at]))
      retry_at++;
    tokens = after_star;
    at = retry_at;
  }
}

mj_status mj_pattern_add_literal(mj_buf *pattern, mj_str literal) {
  for (;;) {
    size_t plain = mj_str_until(literal, "*?[\\");
    MJ_TRY(mj_buf_add(pattern, mj_str_first(literal, plain)));
    if (plain == literal.len)
      return MJ_OK;
    MJ_TRY(mj_buf_add(pattern, (mj_str){(const char[]){'\\', literal.ptr[plain]}, 2}));
    literal = mj_str_skip(literal, plain + 1);
  }
}
