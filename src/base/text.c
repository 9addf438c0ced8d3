#include "base/text.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400 };

static bool is_big_endian(mj_str raw) {
  return raw.ptr[0] == '\xfe' || raw.ptr[0] == '\0';
}

bool mj_text_is_utf16(mj_str raw) {
  if (mj_str_starts(raw, MJ_STR("\xff\xfe")) || mj_str_starts(raw, MJ_STR("\xfe\xff")))
    return true;
  /* Without a mark, it shows by starting with two ASCII characters of two bytes each. */
  if (raw.len < 4 || raw.len % 2)
    return false;
  size_t low = is_big_endian(raw);
  return raw.ptr[low] && raw.ptr[low + 2] && !raw.ptr[1 - low] && !raw.ptr[3 - low];
}

mj_status mj_utf8_add(mj_buf *out, uint32_t code_point) {
  static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
  size_t more = (size_t)(code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  char bytes[4];
  for (size_t i = more; i > 0; i--, code_point >>= 6)
    bytes[i] = (char)(0x80 | (code_point & 0x3f));
  bytes[0] = (char)(lead[more] | code_point);
  return mj_buf_add(out, (mj_str){bytes, more + 1});
}

static uint32_t unit_at(mj_str raw, size_t at) {
  size_t low = is_big_endian(raw);
  return (uint32_t)(unsigned char)raw.ptr[at + 1 - low] << 8 | (unsigned char)raw.ptr[at + low];
}

static mj_status from_utf16(mj_buf *out, mj_str raw) {
  if (raw.len % 2)
    return MJ_FAIL(MJ_INVALID, "UTF-16 text that ends in half a character");
  for (size_t at = 0; at < raw.len; at += 2) {
    uint32_t code_point = unit_at(raw, at);
    uint32_t high = code_point - HIGH_SURROGATE;
    if (high < 2 * SURROGATES) {
      at += 2;
      uint32_t low = at < raw.len ? unit_at(raw, at) - LOW_SURROGATE : SURROGATES;
      if (high >= SURROGATES || low >= SURROGATES)
        return MJ_FAIL(MJ_INVALID, "UTF-16 text with an unpaired surrogate, or binary data");
      code_point = 0x10000 + high * SURROGATES + low;
    }
    MJ_TRY(mj_utf8_add(out, code_point));
  }
  return MJ_OK;
}

mj_status mj_text_decode(mj_buf *text) {
  if (mj_text_is_utf16(mj_buf_str(text))) {
    mj_buf utf16 = *text;
    *text = (mj_buf){0};
    mj_status status = from_utf16(text, mj_buf_str(&utf16));
    mj_buf_free(&utf16);
    MJ_TRY(status);
  }
  mj_str rest = mj_buf_str(text);
  if (!mj_str_take(&rest, MJ_UTF8_BOM) && !mj_str_has(rest, '\r'))
    return MJ_OK;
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
      return MJ_FAIL(MJ_INVALID, "binary data (a NUL byte), not text");
    if (mj_str_starts(row, MJ_STR("<<<<<<< ")) || mj_str_starts(row, MJ_STR(">>>>>>> ")))
      return MJ_FAIL(MJ_INVALID, "an unresolved merge conflict marker");
  }
  *line = 0;
  return MJ_OK;
}
