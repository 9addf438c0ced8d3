/* Any bytes must be refused, or give an index in which the scan's walk meets each entry once. */
#include "git/native/index.h"
#include "fuzz.h"

static size_t walk(const mj_index *index, mj_index_range range) {
  size_t met = 0;
  while (range.from < range.to) {
    const mj_index_entry *entry = &index->entries.items[range.from];
    mj_index_range inner = mj_index_subdirectory(index, range);
    if (inner.from < inner.to) {
      const mj_cached_tree *tree =
          mj_index_cached_tree(index, mj_str_first(entry->path, inner.skip));
      REQUIRE(!tree || tree->directory.len == inner.skip);
      met += walk(index, inner);
      range.from = inner.to;
    } else {
      REQUIRE(mj_index_seek(index, range, mj_str_skip(entry->path, range.skip)) == range.from);
      REQUIRE(strlen(entry->path.ptr) == entry->path.len);
      met++;
      range.from++;
    }
  }
  return met;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char no_checksum[MJ_SHA1_SIZE] = {0};
  mj_index index = {0};
  /* Mostly the checksum is waived, or nothing would get past it. */
  mj_str trailer = {no_checksum, size % 16 ? sizeof no_checksum : 0};
  REQUIRE(!MJ_BUF_SET(&index.bytes, {(const char *)data, size}, trailer));
  if (!mj_index_parse(&index))
    REQUIRE(walk(&index, (mj_index_range){0, index.entries.count, 0}) == index.entries.count);
  mj_index_free(&index);
  return 0;
}
