/* SHA-1 as a checksum. libgit2 hashes objects, but offers no hash of plain bytes. */
#ifndef MJ_BASE_SHA1_H
#define MJ_BASE_SHA1_H

#include "base/str.h"

enum { MJ_SHA1_SIZE = 20 };

void mj_sha1(unsigned char digest[MJ_SHA1_SIZE], mj_str data);

static inline uint32_t mj_load_be32(const void *bytes) {
  const unsigned char *at = bytes;
  return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

#endif
