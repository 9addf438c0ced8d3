#include "base/unquote.h"

#include <utf8proc.h>

/* The number that the first `count` bytes spell, or -1. */
static long long take_number(mj_str *text, size_t count, size_t base) {
  long long number = 0;
  for (size_t i = 0; i < count; i++) {
    size_t digit =
        i < text->len ? mj_str_find(MJ_STR("0123456789abcdef"), mj_lower(text->ptr[i])) : base;
    if (digit >= base)
      return -1;
    number = number * (long long)base + (long long)digit;
  }
  *text = mj_str_skip(*text, count);
  return number;
}

/* What follows a backslash. Git's octal escapes are bytes, and all others are characters. */
static bool take_escape(mj_buf *out, mj_str *text, bool or_yaml) {
  static const int meanings[] = {7,   8,    12,  10,  13,   9,    11,     27,
                                 '"', '\\', '/', ' ', 0x85, 0xa0, 0x2028, 0x2029};
  if (!text->len || !(or_yaml || mj_is_one_of(text->ptr[0], "abfnrtv\"\\0123")))
    return false;
  if (mj_is_one_of(text->ptr[0], "0123")) {
    long long byte = take_number(text, 3, 8);
    out->items[out->count++] = (char)byte;
    return byte >= 0;
  }
  size_t letter = mj_str_find(MJ_STR("abfnrtve\"\\/ N_LP"), text->ptr[0]);
  size_t width = mj_str_find(MJ_STR("xuU"), text->ptr[0]); /* of 2, 4 or 8 digits */
  *text = mj_str_skip(*text, 1);
  long long code = letter < MJ_COUNT(meanings) ? meanings[letter] : -1;
  if (width < 3)
    code = take_number(text, (size_t)2 << width, 16);
  if (code < 0 || code > 0x10ffff)
    return false;
  out->count += (size_t)utf8proc_encode_char((int32_t)code, (uint8_t *)out->items + out->count);
  return true;
}

bool mj_unquote(mj_buf *out, mj_str *text, bool or_yaml) {
  if (!text->len || !mj_is_one_of(text->ptr[0], or_yaml ? "\"'" : "\""))
    return false;
  char quote = text->ptr[0];
  for (*text = mj_str_skip(*text, 1); text->len;) {
    char byte = text->ptr[0];
    *text = mj_str_skip(*text, 1);
    if (byte == quote && !(quote == '\'' && mj_str_take(text, MJ_STR("'"))))
      return true;
    if (byte != '\\' || quote == '\'')
      out->items[out->count++] = byte;
    else if (!take_escape(out, text, or_yaml))
      return false;
  }
  return false;
}
