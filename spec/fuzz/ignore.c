/* Any text must load as an ignore file, and one more line at its end must win over all of it. */
#include "git/ignore.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  mj_paths paths = {0};
  mj_ignore outer = {0}, inner = {.outer = &outer};
  mj_glob_cursor cursor = {0};
  mj_str text = split_input(&paths, data, size);
  REQUIRE(!mj_ignore_add(&outer, text) && !mj_ignore_add(&inner, text));
  for (size_t i = 0; i < paths.list.count; i++) {
    bool once, twice;
    REQUIRE(!mj_ignore_test(&once, &cursor, &outer, paths.list.items[i], i % 2));
    REQUIRE(!mj_ignore_test(&twice, &cursor, &inner, paths.list.items[i], i % 2));
    REQUIRE(once == twice);
  }
  REQUIRE(!mj_ignore_add(&inner, MJ_STR("!*")));
  for (size_t i = 0; i < paths.list.count; i++) {
    bool ignored;
    REQUIRE(!mj_ignore_test(&ignored, &cursor, &inner, paths.list.items[i], i % 2) && !ignored);
  }
  mj_glob_cursor_free(&cursor);
  mj_ignore_free(&inner);
  mj_ignore_free(&outer);
  mj_paths_free(&paths);
  return 0;
}
