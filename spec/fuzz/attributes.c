/* Any text must load as an attribute file, and the lines that decide must come in winning order. */
#include "fuzz.h"
#include "git/attr.h"

enum { MOST_LINES = 50 };

static void ask(mj_attrs *attrs, const mj_attr_name *name, mj_str path) {
  const mj_attr_line *line, *previous = NULL;
  mj_attr_value value;
  REQUIRE(!mj_attrs_seek(attrs, path, MJ_MATCH_PATH));
  REQUIRE(!mj_attrs_first(&line, &value, attrs, name));
  while (line) {
    REQUIRE(!previous || mj_attr_line_wins(previous, line));
    previous = line;
    REQUIRE(!mj_attrs_next(&line, &value, attrs, name));
  }
  mj_attr_effect effect;
  REQUIRE(!previous || (!mj_attrs_effect(&effect, attrs, previous, name) && effect.decides));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const mj_attr_file files[] = {{MJ_STR("a/.gitattributes"), MJ_STR("a/"), MJ_RANK_TREE + 2},
                                {MJ_STR(".gitattributes"), MJ_STR(""), MJ_RANK_TREE}};
  mj_paths paths = {0};
  mj_warnings warnings = {0};
  mj_attrs attrs;
  mj_attr_name *merge;
  mj_str text = split_input(&paths, data, size);
  REQUIRE(!mj_attrs_init(&attrs, size % 2, MOST_LINES));
  for (size_t i = 0; i < MJ_COUNT(files); i++) {
    size_t line;
    mj_status status = mj_attrs_add_file(&line, &attrs, files[i], text, &warnings);
    REQUIRE(status == MJ_OK || status == MJ_LIMIT);
  }
  REQUIRE(!mj_attrs_name(&merge, &attrs, MJ_STR("merge")));
  for (size_t i = 0; i < paths.list.count; i++)
    ask(&attrs, merge, paths.list.items[i]);
  mj_attrs_free(&attrs);
  mj_warnings_free(&warnings);
  mj_paths_free(&paths);
  return 0;
}
