#include "base/sha1.h"

#if defined(__x86_64__) && defined(__GNUC__) && !defined(MJ_PORTABLE)
#define HAVE_SHA_INSTRUCTIONS
#include <cpuid.h>
#include <immintrin.h>
#endif

enum { BLOCK = 64, WORDS = 5 };

typedef void (*compressor)(uint32_t state[WORDS], const char *blocks, size_t count);

static uint32_t rotate(uint32_t word, int bits) {
  return word << bits | word >> (32 - bits);
}

static void compress_plain(uint32_t state[WORDS], const char *blocks, size_t count) {
  for (; count; count--, blocks += BLOCK) {
    uint32_t w[16];
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
#pragma GCC unroll 80
    for (size_t t = 0; t < 80; t++) {
      w[t % 16] = t < 16
                      ? mj_load_be32(blocks + 4 * t)
                      : rotate(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1);
      uint32_t mixed = t < 20   ? (d ^ (b & (c ^ d))) + 0x5a827999
                       : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                       : t < 60 ? ((b & c) | (d & (b | c))) + 0x8f1bbcdc
                                : (b ^ c ^ d) + 0xca62c1d6;
      uint32_t next = rotate(a, 5) + mixed + e + w[t % 16];
      e = d, d = c, c = rotate(b, 30), b = a, a = next;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
  }
}

#if defined(HAVE_SHA_INSTRUCTIONS)
/* The same 80 rounds, four at a time. */
__attribute__((target("sha,sse4.1"))) static void compress_fast(uint32_t state[WORDS],
                                                                const char *blocks, size_t count) {
  const __m128i reverse = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  __m128i abcd = _mm_shuffle_epi32(_mm_loadu_si128((const void *)state), 0x1b);
  __m128i e = _mm_set_epi32((int)state[4], 0, 0, 0);
  for (; count; count--, blocks += BLOCK) {
    __m128i w[4];
    __m128i start = abcd, previous = abcd;
#pragma GCC unroll 20
    for (size_t t = 0; t < 20; t++) {
      if (t < 4) {
        w[t] = _mm_shuffle_epi8(_mm_loadu_si128((const void *)(blocks + 16 * t)), reverse);
      } else {
        __m128i half = _mm_xor_si128(_mm_sha1msg1_epu32(w[t % 4], w[(t + 1) % 4]), w[(t + 2) % 4]);
        w[t % 4] = _mm_sha1msg2_epu32(half, w[(t + 3) % 4]);
      }
      __m128i input = t ? _mm_sha1nexte_epu32(previous, w[t % 4]) : _mm_add_epi32(e, w[0]);
      previous = abcd;
      abcd = t < 5    ? _mm_sha1rnds4_epu32(abcd, input, 0)
             : t < 10 ? _mm_sha1rnds4_epu32(abcd, input, 1)
             : t < 15 ? _mm_sha1rnds4_epu32(abcd, input, 2)
                      : _mm_sha1rnds4_epu32(abcd, input, 3);
    }
    e = _mm_sha1nexte_epu32(previous, e);
    abcd = _mm_add_epi32(abcd, start);
  }
  _mm_storeu_si128((void *)state, _mm_shuffle_epi32(abcd, 0x1b));
  state[4] = (uint32_t)_mm_extract_epi32(e, 3);
}
#endif

static compressor best_compressor(void) {
#if defined(HAVE_SHA_INSTRUCTIONS)
  unsigned eax, ebx, ecx, edx;
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && ebx & bit_SHA)
    return compress_fast;
#endif
  return compress_plain;
}

void mj_sha1(unsigned char digest[MJ_SHA1_SIZE], mj_str data) {
  uint32_t state[WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  best_compressor()(state, data.ptr, data.len / BLOCK);

  char tail[2 * BLOCK] = {0};
  size_t left = data.len % BLOCK;
  memcpy(tail, data.ptr + data.len - left, left);
  tail[left] = '\x80';
  size_t blocks = left + 1 + sizeof(uint64_t) > BLOCK ? 2 : 1;
  for (size_t i = 0; i < sizeof(uint64_t); i++)
    tail[blocks * BLOCK - 1 - i] = (char)((uint64_t)data.len * 8 >> 8 * i);
  compress_plain(state, tail, blocks);

  for (size_t i = 0; i < MJ_SHA1_SIZE; i++)
    digest[i] = (unsigned char)(state[i / 4] >> (24 - 8 * (i % 4)));
}
