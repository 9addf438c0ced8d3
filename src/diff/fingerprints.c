#include "base/hash.h"
#include "base/text.h"
#include "diff/lines.h"

enum { LARGEST = 4 << 20, BINARY_TEST_SIZE = 8000 };

bool mj_has_lines(mj_str content) {
  size_t tested = content.len < BINARY_TEST_SIZE ? content.len : BINARY_TEST_SIZE;
  return content.len <= LARGEST && !mj_str_has(mj_str_first(content, tested), '\0');
}

/* Records hold these, so this can never change: 64-bit FNV-1a of all but git's white space, and
 * one more round to carry the last bytes into the 24 highest bits. */
static uint32_t fingerprint(mj_str line) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (size_t i = 0; i < line.len; i++)
    if (line.ptr[i] != ' ' && line.ptr[i] != '\t' && line.ptr[i] != '\r')
      hash = (hash ^ (unsigned char)line.ptr[i]) * UINT64_C(0x100000001b3);
  return (uint32_t)((hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 40);
}

mj_status mj_fingerprints(mj_buf *prints, mj_str content) {
  bool is_first = true;
  for (mj_str line; mj_str_next(&line, &content, '\n'); is_first = false) {
    if (is_first)
      mj_str_take(&line, MJ_UTF8_BOM);
    uint32_t bits = fingerprint(line);
    MJ_TRY(MJ_RESERVE(prints, MJ_PRINT_SIZE));
    for (int shift = 18; shift >= 0; shift -= 6)
      prints->items[prints->count++] = MJ_PRINT_ALPHABET[bits >> shift & 63];
  }
  return MJ_OK;
}

/* There are only 2^24 fingerprints, so no input can make a chain of this table very long. */
mj_status mj_prints_number(int32_t **numbers, size_t *distinct, mj_arena *arena, mj_str prints) {
  size_t count = prints.len / MJ_PRINT_SIZE;
  unsigned bits = 4;
  while (bits < 21 && count >> bits)
    bits++;
  int32_t *chains = mj_arena_alloc(arena, sizeof *chains << bits);
  *numbers = mj_arena_alloc(arena, count * sizeof **numbers);
  if (!chains || !*numbers)
    return MJ_NO_MEMORY;

  typedef struct {
    uint32_t print;
    int32_t next;
  } entry;
  MJ_VEC(entry) entries = {0};
  mj_status status = MJ_PUSH(&entries, (entry){0}); /* number 0 ends a chain */
  for (size_t i = 0; i < count && !status; i++) {
    uint32_t print = mj_load32(prints.ptr + i * MJ_PRINT_SIZE);
    int32_t *chain = &chains[mj_hash_mix(0, print) >> (64 - bits)], number = *chain;
    while (number && entries.items[number].print != print)
      number = entries.items[number].next;
    if (!number) {
      number = (int32_t)entries.count;
      status = MJ_PUSH(&entries, (entry){print, *chain});
      *chain = number;
    }
    (*numbers)[i] = number;
  }
  *distinct = entries.count;
  free(entries.items);
  return status;
}
