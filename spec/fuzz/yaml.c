/* Any bytes must give a document or a fault with a line, and quoting must move no line. */
#include "declare/yaml.h"
#include "base/text.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  mj_str input = {(const char *)data, size};
  mj_buf text = {0};
  REQUIRE(!mj_lenient_quote(&text, input));
  size_t lines = mj_text_line_at(input, size) + (size && data[size - 1] != '\n');
  REQUIRE(mj_text_line_at(mj_buf_str(&text), text.count) == lines);

  mj_warnings warnings = {0};
  mj_yaml yaml = {.file = MJ_STR("scope.yaml"), .warnings = &warnings};
  const mj_yaml_node *found;
  size_t line;
  REQUIRE(!MJ_BUF_SET(&text, input));
  mj_status status = mj_yaml_parse(&line, &yaml, &text);
  REQUIRE(status == MJ_OK || ((status == MJ_INVALID || status == MJ_LIMIT) && !yaml.root));
  REQUIRE(!mj_yaml_get(&found, &yaml, yaml.root, "out.generated.paths"));
  for (size_t i = 0; i < mj_yaml_length(found); i++)
    REQUIRE(mj_yaml_item(found, i)->line > 0);
  mj_yaml_free(&yaml);
  mj_warnings_free(&warnings);
  mj_buf_free(&text);
  return 0;
}
