#include "git/line_ends.h"

static bool is_word(mj_attr_value value, const char *word) {
  return value.kind == MJ_ATTR_TEXT && mj_str_equal(value.text, mj_str_of(word));
}

static bool says_anything(mj_attr_value value) {
  return value.kind == MJ_ATTR_SET || value.kind == MJ_ATTR_UNSET || is_word(value, "input") ||
         is_word(value, "auto");
}

mj_conversion mj_conversion_of(mj_attr_value text, mj_attr_value crlf, mj_attr_value eol,
                               bool autocrlf) {
  mj_attr_value said = says_anything(text) ? text : crlf;
  if (said.kind == MJ_ATTR_UNSET)
    return MJ_CONVERT_NEVER;
  if (is_word(said, "auto"))
    return MJ_CONVERT_IF_TEXT;
  if (says_anything(said) || is_word(eol, "lf") || is_word(eol, "crlf"))
    return MJ_CONVERT_ALWAYS;
  return autocrlf ? MJ_CONVERT_IF_TEXT : MJ_CONVERT_NEVER;
}

static bool is_crlf_at(mj_str content, size_t at) {
  return content.ptr[at] == '\r' && at + 1 < content.len && content.ptr[at + 1] == '\n';
}

void mj_count_bytes(mj_byte_counts *counts, mj_str piece) {
  for (size_t at = 0; at < piece.len; at++) {
    unsigned char byte = (unsigned char)piece.ptr[at];
    if (byte >= ' ' ? byte != 0x7f : mj_is_one_of((char)byte, "\b\t\033\f"))
      counts->printable++;
    else if (is_crlf_at(piece, at))
      counts->crlfs++;
    else if (byte == '\0' || byte == '\r')
      counts->has_nul_or_lone_cr = true;
    else if (byte != '\n')
      counts->control++;
  }
  counts->ends_in_control_z = mj_str_ends(piece, MJ_STR("\032"));
}

/* Text may have one control byte in 128, besides the ^Z with which DOS ends a file. */
bool mj_is_text_with_crlf(const mj_byte_counts *counts) {
  return counts->crlfs && !counts->has_nul_or_lone_cr &&
         counts->control - counts->ends_in_control_z <= counts->printable / 128;
}

size_t mj_convert_line_ends(char *piece, size_t length) {
  size_t kept = 0;
  for (size_t at = 0; at < length; at++)
    if (!is_crlf_at((mj_str){piece, length}, at))
      piece[kept++] = piece[at];
  return kept;
}
