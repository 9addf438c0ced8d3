/* A borrowed run of bytes. Paths are bytes, so nothing here knows a locale or an encoding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *ptr;
  size_t len;
} mj_str;

#define MJ_STR(literal) ((mj_str){"" literal, sizeof(literal) - 1})
#define MJ_COUNT(array) (sizeof(array) / sizeof *(array))

/* The arguments for "%.*s", cut to a length that suits a message. */
#define MJ_SHOW(str) (int)((str).len < 300 ? (str).len : 300), (str).ptr

static inline mj_str mj_str_of(const char *string) {
  return (mj_str){string, strlen(string)};
}

static inline mj_str mj_str_first(mj_str str, size_t count) {
  return (mj_str){str.ptr, count};
}

static inline mj_str mj_str_skip(mj_str str, size_t count) {
  return (mj_str){str.ptr + count, str.len - count};
}

static inline bool mj_str_starts(mj_str str, mj_str prefix) {
  return str.len >= prefix.len && (!prefix.len || memcmp(str.ptr, prefix.ptr, prefix.len) == 0);
}

static inline bool mj_str_equal(mj_str a, mj_str b) {
  return a.len == b.len && mj_str_starts(a, b);
}

static inline bool mj_str_ends(mj_str str, mj_str suffix) {
  return str.len >= suffix.len && mj_str_starts(mj_str_skip(str, str.len - suffix.len), suffix);
}

/* The offset of the first `byte`, or the length where there is none. */
static inline size_t mj_str_find(mj_str str, char byte) {
  const char *found = str.len ? memchr(str.ptr, byte, str.len) : NULL;
  return found ? (size_t)(found - str.ptr) : str.len;
}

static inline bool mj_str_has(mj_str str, char byte) {
  return mj_str_find(str, byte) < str.len;
}

/* Takes the text before the next `separator` from `rest`, and drops the separator. */
static inline mj_str mj_str_field(mj_str *rest, char separator) {
  mj_str field = mj_str_first(*rest, mj_str_find(*rest, separator));
  *rest = mj_str_skip(*rest, field.len + (field.len < rest->len));
  return field;
}

/* The same, for a loop. False once `rest` is empty. */
static inline bool mj_str_next(mj_str *part, mj_str *rest, char separator) {
  if (!rest->len)
    return false;
  *part = mj_str_field(rest, separator);
  return true;
}

/* Drops `prefix` from the front of `str`, if it is there. */
static inline bool mj_str_take(mj_str *str, mj_str prefix) {
  if (!mj_str_starts(*str, prefix))
    return false;
  *str = mj_str_skip(*str, prefix.len);
  return true;
}

static inline int mj_str_compare(mj_str a, mj_str b) {
  size_t shared = a.len < b.len ? a.len : b.len;
  int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
  return order ? order : (a.len > b.len) - (a.len < b.len);
}

static inline char mj_lower(char byte) {
  return (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

static inline bool mj_is_one_of(char byte, const char *set) {
  return byte && strchr(set, byte);
}

/* The length of the leading run of bytes that are in `set`, and of those that are not. */
size_t mj_str_span(mj_str str, const char *set);
size_t mj_str_until(mj_str str, const char *set);

/* Whether `test`, such as mj_str_starts, holds for `str` and one of the C strings that follow. */
#define MJ_ANY(test, str, ...) mj_str_any((test), (str), (const char *const[]){__VA_ARGS__, NULL})
bool mj_str_any(bool (*test)(mj_str, mj_str), mj_str str, const char *const *words);

mj_str mj_str_trim(mj_str str, const char *set);
bool mj_str_equal_fold(mj_str a, mj_str b);
bool mj_str_contains(mj_str str, mj_str part);
bool mj_str_is_ascii(mj_str str);

/* For qsort, on mj_str or on any struct that begins with one. */
int mj_str_order(const void *a, const void *b);
