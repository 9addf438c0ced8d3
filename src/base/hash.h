/* A fast hash for in-memory tables. Its high bits are the best, so tables index by those. */
#pragma once

#include "base/str.h"

static inline uint64_t mj_hash_mix(uint64_t hash, uint64_t word) {
  return ((hash << 29 | hash >> 35) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline uint64_t mj_load64(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

static inline uint32_t mj_load32(const char *bytes) {
  uint32_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

static inline uint32_t mj_load_be32(const void *bytes) {
  const unsigned char *at = bytes;
  return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* Up to eight bytes as one word, different for any two runs of the same length. */
static inline uint64_t mj_load_short(const char *bytes, size_t len) {
  if (len == 8)
    return mj_load64(bytes);
  if (len >= 4)
    return (uint64_t)mj_load32(bytes) << 32 | mj_load32(bytes + len - 4);
  if (!len)
    return 0;
  const unsigned char *at = (const unsigned char *)bytes;
  return (uint64_t)at[0] << 16 | (uint64_t)at[len / 2] << 8 | at[len - 1];
}

static inline uint64_t mj_hash(mj_str str) {
  uint64_t hash = mj_hash_mix(0, str.len + 1);
  if (str.len <= 8)
    return mj_hash_mix(hash, mj_load_short(str.ptr, str.len));
  for (size_t at = 0; at + 8 < str.len; at += 8)
    hash = mj_hash_mix(hash, mj_load64(str.ptr + at));
  return mj_hash_mix(hash, mj_load64(str.ptr + str.len - 8));
}
