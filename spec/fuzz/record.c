/* Any text must be read as a record's front matter or refused, within the room that was reserved.
 */
#include "fuzz.h"
#include "records/records.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  mj_front_matter matter = {0};
  mj_status status = mj_front_matter_read(&matter, (mj_str){(const char *)data, size});
  REQUIRE(status == MJ_OK || status == MJ_INVALID);
  for (size_t i = 0; i < matter.entries.count; i++) {
    const mj_entry *entry = &matter.entries.items[i];
    REQUIRE(entry->first_item + entry->item_count <= matter.items.count);
    REQUIRE(entry->yaml.len <= size);
  }
  long long seconds;
  mj_front_matter_time(&seconds, &matter);
  mj_front_matter_free(&matter);
  return 0;
}
