/* Any two files have a diff that turns one into the other. Its hunks, taken as changes, are matched
 * only with lines that are theirs, and no more often than they were written. */
#include "diff/lines.h"

#include "fuzz.h"

static mj_str part(mj_str prints, int32_t first, int32_t count) {
  return (mj_str){prints.ptr + (size_t)first * MJ_PRINT_SIZE, (size_t)count * MJ_PRINT_SIZE};
}

static void check_matches(mj_arena *arena, mj_str prints, const mj_written *changes, size_t count) {
  const int32_t *owners;
  REQUIRE(!mj_match(&owners, arena, prints, changes, count, &(mj_range){2, 5}, 1));
  int32_t *used = mj_arena_alloc(arena, (count + 1) * sizeof *used);
  for (int32_t line = 0; line < mj_prints_count(prints); line++)
    if (owners[line]) {
      REQUIRE((size_t)owners[line] <= count);
      mj_str own = changes[owners[line] - 1].lines;
      REQUIRE(++used[owners[line]] <= mj_prints_count(own));
      REQUIRE(mj_str_contains(own, part(prints, line, 1)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  mj_str rest = {(const char *)data, size}, text = MJ_STR("");
  mj_str_next(&text, &rest, '\f');
  mj_buf before = {0}, after = {0};
  REQUIRE(!mj_fingerprints(&before, text) && !mj_fingerprints(&after, rest));
  mj_str old = mj_buf_str(&before), new = mj_buf_str(&after);
  mj_arena arena = {0};
  mj_hunk *hunks;
  size_t count;
  REQUIRE(!mj_diff(&hunks, &count, &arena, old, new));

  mj_written *changes = mj_arena_alloc(&arena, count * sizeof *changes);
  int32_t x = 0, y = 0;
  for (size_t i = 0; i < count; i++) {
    mj_hunk hunk = hunks[i];
    REQUIRE(hunk.old.count + hunk.new.count > 0 && hunk.old.first >= x + (i > 0));
    REQUIRE(mj_str_equal(part(old, x, hunk.old.first - x), part(new, y, hunk.new.first - y)));
    x = hunk.old.first + hunk.old.count, y = hunk.new.first + hunk.new.count;
    changes[i] =
        (mj_written){hunk.new.first ? part(new, hunk.new.first - 1, 1) : MJ_PRINT_EDGE,
                     part(new, hunk.new.first, hunk.new.count),
                     y < mj_prints_count(new) ? part(new, y, 1) : MJ_PRINT_EDGE, hunk.new.first};
  }
  REQUIRE(
      mj_str_equal(part(old, x, mj_prints_count(old) - x), part(new, y, mj_prints_count(new) - y)));
  check_matches(&arena, new, changes, count);
  check_matches(&arena, old, changes, count);
  mj_arena_free(&arena);
  mj_buf_free(&before);
  mj_buf_free(&after);
  return 0;
}
