/* The syntax of one line of an attribute file. */
#include "base/text.h"
#include "git/attr.h"

#define BLANKS " \t\r\n"

enum { LONGEST_LINE = 2047 };

static mj_str take_word(mj_str *line) {
  *line = mj_str_skip(*line, mj_str_span(*line, BLANKS));
  mj_str word = mj_str_first(*line, mj_str_until(*line, BLANKS));
  *line = mj_str_skip(*line, word.len);
  return word;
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

  out->unquoted.count = 0;
  MJ_TRY(MJ_RESERVE(&out->unquoted, rest.len + 1));
  mj_str after = rest;
  if (mj_unquote(&out->unquoted, &after, false)) {
    mj_buf_cut(&out->unquoted, out->unquoted.count);
    out->subject = mj_str_of(out->unquoted.items);
    rest = after;
  } else {
    out->subject = take_word(&rest); /* as git reads broken quotes */
  }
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
