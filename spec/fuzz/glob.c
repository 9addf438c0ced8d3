/* The compiled set must agree with the plain matcher on every pattern and path. */
#include "fuzz.h"
#include "glob/match.h"
#include "plain_glob.h"

static void compare(mj_glob_cursor *cursor, const mj_globset *set, const mj_strs *patterns,
                    mj_str path) {
  bool any;
  uint32_t first, lowest = MJ_GLOB_NONE;
  REQUIRE(!mj_glob_any(&any, cursor, set, path));
  REQUIRE(!mj_glob_first(&first, cursor, set, path, MJ_MATCH_PATH));
  REQUIRE(!mj_glob_all(cursor, set, path, MJ_MATCH_PATH));
  size_t found = 0;
  for (uint32_t id = (uint32_t)patterns->count; id-- > 0;)
    if (plain_glob_match(patterns->items[id].ptr, path.ptr)) {
      REQUIRE(found < cursor->found.count && cursor->found.items[found++] == id);
      REQUIRE(mj_glob_may_match_beneath(cursor, id));
      lowest = id;
    }
  REQUIRE(found == cursor->found.count && first == lowest && any == (found > 0));

  REQUIRE(!mj_glob_all(cursor, set, path, MJ_MATCH_BENEATH));
  for (size_t i = 0; i < cursor->found.count; i++)
    REQUIRE(cursor->found.items[i] < patterns->count &&
            plain_glob_match(patterns->items[cursor->found.items[i]].ptr, path.ptr));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  mj_paths patterns = {0}, paths = {0};
  mj_globset set = {0};
  mj_glob_cursor cursor = {0};
  mj_str text = split_input(&paths, data, size);
  for (mj_str pattern; mj_str_next(&pattern, &text, '\n') && !mj_str_has(pattern, '\0');) {
    REQUIRE(!mj_paths_add(&patterns, MJ_STR(""), pattern));
    REQUIRE(!mj_globset_add(&set, pattern));
  }
  for (size_t i = 0; i < paths.list.count; i++)
    compare(&cursor, &set, &patterns.list, paths.list.items[i]);
  mj_glob_cursor_free(&cursor);
  mj_globset_free(&set);
  mj_paths_free(&patterns);
  mj_paths_free(&paths);
  return 0;
}
