#include "base/str.h"

size_t mj_str_span(mj_str str, const char *set) {
  size_t at = 0;
  while (at < str.len && mj_is_one_of(str.ptr[at], set))
    at++;
  return at;
}

size_t mj_str_until(mj_str str, const char *set) {
  for (; *set; set++)
    str.len = mj_str_find(str, *set);
  return str.len;
}

bool mj_str_any(bool (*test)(mj_str, mj_str), mj_str str, const char *const *words) {
  while (*words && !test(str, mj_str_of(*words)))
    words++;
  return *words != NULL;
}

mj_str mj_str_trim(mj_str str, const char *set) {
  while (str.len && mj_is_one_of(str.ptr[str.len - 1], set))
    str.len--;
  return mj_str_skip(str, mj_str_span(str, set));
}

bool mj_str_equal_fold(mj_str a, mj_str b) {
  if (a.len != b.len)
    return false;
  for (size_t i = 0; i < a.len; i++)
    if (mj_lower(a.ptr[i]) != mj_lower(b.ptr[i]))
      return false;
  return true;
}

bool mj_str_contains(mj_str str, mj_str part) {
  return !part.len || (str.len && memmem(str.ptr, str.len, part.ptr, part.len));
}

bool mj_str_is_ascii(mj_str str) {
  unsigned seen = 0;
  for (size_t i = 0; i < str.len; i++)
    seen |= (unsigned char)str.ptr[i];
  return seen < 0x80;
}

int mj_str_order(const void *a, const void *b) {
  return mj_str_compare(*(const mj_str *)a, *(const mj_str *)b);
}
