/* Any two files have a diff that turns one into the other. Its hunks, taken as changes, are matched
 * only with lines that are theirs, and no more often than they were written. */
#include "diff/lines.h"

#include "fuzz.h"

static mj_str part(mj_str prints, int32_t first, int32_t count) {
  return (mj_str){prints.ptr + (size_t)first * MJ_PRINT_SIZE, (size_t)count * MJ_PRINT_SIZE};
}

static void check_matches(mj_str prints, const mj_written *changes, size_t count) {
  mj_matches matches = {0};
  REQUIRE(!mj_match_changes(&matches, prints, changes, count, &(mj_range){2, 5}, 1));
  int32_t *used = calloc(count + 1, sizeof *used), end = 0;
  for (size_t i = 0; i < matches.count; i++) {
    mj_match match = matches.items[i];
    REQUIRE(match.lines.first >= end && match.lines.count > 0 && (size_t)match.change < count);
    end = match.lines.first + match.lines.count;
    mj_str own = changes[match.change].lines;
    REQUIRE(end <= mj_prints_count(prints));
    REQUIRE((used[match.change] += match.lines.count) <= mj_prints_count(own));
    for (int32_t line = match.lines.first; line < end; line++)
      REQUIRE(mj_str_contains(own, part(prints, line, 1)));
  }
  free(used);
  free(matches.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  mj_str rest = {(const char *)data, size}, text = MJ_STR("");
  mj_str_next(&text, &rest, '\f');
  mj_buf before = {0}, after = {0};
  REQUIRE(!mj_fingerprints(&before, text) && !mj_fingerprints(&after, rest));
  mj_str old = mj_buf_str(&before), new = mj_buf_str(&after);
  mj_hunks hunks = {0};
  REQUIRE(!mj_diff(&hunks, old, new));

  mj_written *changes = calloc(hunks.count + 1, sizeof *changes);
  int32_t x = 0, y = 0;
  for (size_t i = 0; i < hunks.count; i++) {
    mj_hunk hunk = hunks.items[i];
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
  check_matches(new, changes, hunks.count);
  check_matches(old, changes, hunks.count);
  free(changes);
  free(hunks.items);
  mj_buf_free(&before);
  mj_buf_free(&after);
  return 0;
}
