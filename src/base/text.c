#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <utf8proc.h>

#define UTF16_LE_BOM MJ_STR("\xff\xfe")
#define UTF16_BE_BOM MJ_STR("\xfe\xff")

bool mj_text_is_utf16(mj_str raw) {
  return mj_str_starts(raw, UTF16_LE_BOM) || mj_str_starts(raw, UTF16_BE_BOM);
}

/* As UTF-16 does when it has no mark and starts with an ASCII character. */
static bool starts_with_nul(mj_str raw) {
  return raw.len >= 2 && mj_str_has(mj_str_first(raw, 2), '\0');
}

static mj_status fail_at_nul(void) {
  return MJ_FAIL(MJ_INVALID, "a NUL byte: binary data, or UTF-16 with no byte-order mark; "
                             "save it as UTF-8");
}

bool mj_text_needs_decoding(mj_str raw) {
  return mj_text_is_utf16(raw) || mj_str_starts(raw, MJ_UTF8_BOM) || starts_with_nul(raw) ||
         mj_str_has(raw, '\r');
}

/* Two bytes of UTF-16 give at most three of UTF-8. */
static mj_status from_utf16(mj_buf *out, mj_buf raw) {
  size_t room = raw.count / 2 * 3;
  MJ_TRY(MJ_RESERVE(out, room + 1));
  bool is_little_endian = mj_str_starts(mj_buf_str(&raw), UTF16_LE_BOM);
  iconv_t decoder = iconv_open("UTF-8", is_little_endian ? "UTF-16LE" : "UTF-16BE");
  if ((intptr_t)decoder == -1)
    return MJ_FAIL_ERRNO(errno, "cannot decode UTF-16");
  char *end = out->items;
  int cause = iconv(decoder, &raw.items, &raw.count, &end, &room) == (size_t)-1 ? errno : 0;
  iconv_close(decoder);
  *end = '\0';
  out->count = (size_t)(end - out->items);
  if (cause == EINVAL)
    return MJ_FAIL(MJ_INVALID, "UTF-16 text that ends in half a character");
  if (cause)
    return MJ_FAIL(MJ_INVALID, "UTF-16 text with an unpaired surrogate, or binary data");
  return MJ_OK;
}

mj_status mj_text_decode(mj_buf *text) {
  if (!mj_text_needs_decoding(mj_buf_str(text)))
    return MJ_OK;
  if (mj_text_is_utf16(mj_buf_str(text))) {
    MJ_SCOPED(mj_buf) utf16 = *text;
    *text = (mj_buf){0};
    MJ_TRY(from_utf16(text, utf16));
  }
  mj_str rest = mj_buf_str(text);
  mj_str_take(&rest, MJ_UTF8_BOM);
  if (starts_with_nul(rest))
    return fail_at_nul();
  bool lines_end_in_cr = !mj_str_has(rest, '\n');
  size_t kept = 0;
  for (size_t i = 0; i < rest.len; i++) {
    if (rest.ptr[i] != '\r')
      text->items[kept++] = rest.ptr[i];
    else if (i + 1 == rest.len || rest.ptr[i + 1] != '\n')
      text->items[kept++] = lines_end_in_cr ? '\n' : '\r';
  }
  mj_buf_cut(text, kept);
  return MJ_OK;
}

size_t mj_text_line_at(mj_str text, size_t offset) {
  size_t line = 1;
  for (size_t i = 0; i < offset && i < text.len; i++)
    line += text.ptr[i] == '\n';
  return line;
}

mj_status mj_text_check(size_t *line, mj_str text) {
  *line = 0;
  for (mj_str row; mj_str_next(&row, &text, '\n');) {
    ++*line;
    if (mj_str_has(row, '\0'))
      return fail_at_nul();
    if (mj_str_starts(row, MJ_STR("<<<<<<< ")) || mj_str_starts(row, MJ_STR(">>>>>>> ")))
      return MJ_FAIL(MJ_INVALID, "an unresolved merge conflict marker");
  }
  *line = 0;
  return MJ_OK;
}

/* Ordering a run of combining marks takes quadratic time. */
enum { LONGEST = 4096 };

/* utf8proc works in place, on code points. Two bytes decompose to at most three of them. */
static mj_status normalize(mj_buf *out, mj_str text, utf8proc_option_t form) {
  if (text.len > LONGEST)
    return MJ_BUF_SET(out, text);
  size_t room = 2 * text.len;
  out->count = 0;
  MJ_TRY(MJ_RESERVE(out, (room + 1) * sizeof(utf8proc_int32_t)));
  utf8proc_int32_t *points = (void *)out->items;
  utf8proc_ssize_t count =
      utf8proc_decompose((const utf8proc_uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, points,
                         (utf8proc_ssize_t)room, form);
  if (count < 0 || (size_t)count > room)
    return MJ_BUF_SET(out, text);
  out->count = (size_t)utf8proc_reencode(points, count, form);
  return MJ_OK;
}

mj_status mj_accents_compose(mj_buf *out, mj_str text) {
  return normalize(out, text, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

mj_status mj_accents_decompose(mj_buf *out, mj_str text) {
  return normalize(out, text, UTF8PROC_STABLE | UTF8PROC_DECOMPOSE);
}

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
