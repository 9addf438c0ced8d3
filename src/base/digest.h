/* SHA-1 and SHA-256 of plain bytes. libgit2 hashes only objects. */
#pragma once

#include <nettle/sha1.h>
#include <nettle/sha2.h>

#include "base/str.h"

enum { MJ_SHA1_SIZE = SHA1_DIGEST_SIZE, MJ_SHA256_SIZE = SHA256_DIGEST_SIZE };

/* `size` is one of those two, and chooses the hash. */
void mj_digest(unsigned char *digest, size_t size, mj_str data);

/* For data that comes in parts. */
typedef struct {
  size_t size;
  union {
    struct sha1_ctx sha1;
    struct sha256_ctx sha256;
  } state;
} mj_digester;

void mj_digester_start(mj_digester *digester, size_t size);
void mj_digester_add(mj_digester *digester, mj_str data);
void mj_digester_finish(unsigned char *digest, mj_digester *digester);
