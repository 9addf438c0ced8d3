#include "git/attr_line.h"

#define BLANKS " \t\r\n"

enum { LONGEST_LINE = 2047 };

static bool is_blank(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static mj_str take_word(mj_str *line) {
  *line = mj_str_skip(*line, mj_str_span(*line, BLANKS));
  mj_str word = mj_str_first(*line, 0);
  while (word.len < line->len && !is_blank(word.ptr[word.len]))
    word.len++;
  *line = mj_str_skip(*line, word.len);
  return word;
}

/* Takes what follows a backslash in a C string. -1 where it is no escape. */
static int take_escape(mj_str *text) {
  static const char letters[] = "abfnrtv\\\"";
  static const char bytes[] = "\a\b\f\n\r\t\v\\\"";
  const char *at = text->ptr;
  if (text->len && mj_is_one_of(at[0], letters)) {
    *text = mj_str_skip(*text, 1);
    return bytes[strchr(letters, at[0]) - letters];
  }
  if (mj_str_span(*text, "01234567") < 3 || at[0] > '3')
    return -1;
  *text = mj_str_skip(*text, 3);
  return (at[0] - '0') * 64 + (at[1] - '0') * 8 + (at[2] - '0');
}

/* Takes a leading C string. Like git, it leaves a broken one to be read as a plain word. */
static mj_status take_quoted(bool *taken, mj_buf *out, mj_str *line) {
  mj_str rest = *line;
  *taken = false;
  if (!mj_str_take(&rest, MJ_STR("\"")))
    return MJ_OK;
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  while (rest.len && rest.ptr[0] != '"') {
    int byte = (unsigned char)rest.ptr[0];
    rest = mj_str_skip(rest, 1);
    if (byte == '\\')
      byte = take_escape(&rest);
    if (byte < 0)
      return MJ_OK;
    MJ_TRY(mj_buf_add_byte(out, (char)byte));
  }
  *taken = mj_str_take(&rest, MJ_STR("\""));
  if (*taken)
    *line = rest;
  return MJ_OK;
}

static mj_status check_name(mj_str name) {
  bool valid = name.len && name.ptr[0] != '-';
  for (size_t i = 0; valid && i < name.len; i++) {
    char byte = mj_lower(name.ptr[i]);
    valid = (byte >= 'a' && byte <= 'z') || mj_is_one_of(byte, "-._0123456789");
  }
  if (valid)
    return MJ_OK;
  if (!name.len)
    return MJ_FAIL(MJ_INVALID, "an attribute has no name: write name=value with no spaces");
  if (mj_str_starts(name, MJ_STR("#")))
    return MJ_FAIL(MJ_INVALID, "a comment cannot follow attributes: give it a line of its own");
  return MJ_FAIL(MJ_INVALID, "'%.*s' is not a valid attribute name", MJ_SHOW(name));
}

mj_status mj_attr_parse_word(mj_attr_word *out, mj_str word) {
  *out = (mj_attr_word){.name = mj_str_first(word, mj_str_find(word, '='))};
  if (mj_str_take(&out->name, MJ_STR("-")))
    out->value.kind = MJ_ATTR_UNSET;
  else if (mj_str_take(&out->name, MJ_STR("!")))
    out->value.kind = MJ_ATTR_UNSPECIFIED;
  else if (out->name.len == word.len)
    out->value.kind = MJ_ATTR_SET;
  else
    out->value = (mj_attr_value){MJ_ATTR_TEXT, mj_str_skip(word, out->name.len + 1)};
  return check_name(out->name);
}

mj_status mj_attr_parse_line(mj_attr_syntax *out, mj_str line) {
  mj_str rest = mj_str_skip(line, mj_str_span(line, BLANKS));
  out->kind = MJ_LINE_BLANK;
  out->words.count = 0;
  if (!rest.len || rest.ptr[0] == '#')
    return MJ_OK;
  if (line.len > LONGEST_LINE)
    return MJ_FAIL(MJ_INVALID, "longer than git's limit of %d bytes", LONGEST_LINE);

  bool quoted;
  MJ_TRY(take_quoted(&quoted, &out->unquoted, &rest));
  out->subject = quoted ? mj_str_of(out->unquoted.items) : take_word(&rest);
  out->kind = MJ_LINE_PATTERN;
  if (out->subject.len > strlen("[attr]") && mj_str_take(&out->subject, MJ_STR("[attr]"))) {
    out->kind = MJ_LINE_MACRO;
    out->subject = take_word(&(mj_str){out->subject.ptr, out->subject.len});
    MJ_TRY(check_name(out->subject));
  } else if (mj_str_starts(out->subject, MJ_STR("!"))) {
    return MJ_FAIL(MJ_INVALID, "a pattern cannot be negated with '!': write 'PATTERN -merge'");
  }
  for (mj_str text; (text = take_word(&rest)).len;) {
    mj_attr_word word;
    MJ_TRY(mj_attr_parse_word(&word, text));
    MJ_TRY(MJ_PUSH(&out->words, word));
  }
  return MJ_OK;
}

void mj_attr_syntax_free(mj_attr_syntax *syntax) {
  free(syntax->words.items);
  mj_buf_free(&syntax->unquoted);
}
