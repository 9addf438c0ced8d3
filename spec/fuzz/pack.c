/* Any bytes, as a pack or as its index, must give an object within the limit or none. */
#include "fuzz.h"
#include "git/native/objects.h"

enum { IDS = 8 + 256 * 4, ID_SIZE = 20, LARGEST = 4096 };

static void read_one(mj_pack pack, mj_str id) {
  mj_buf object = {0};
  MJ_SCOPED(mj_pack_reader) reader = {.largest = LARGEST, .deltas = 1000};
  if (mj_pack_read(&object, &pack, id, &reader))
    REQUIRE(object.count <= LARGEST && object.items[object.count] == '\0');
  mj_buf_free(&object);
}

/* The index has one id, of zeros, which is tried at each offset. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char index[IDS + ID_SIZE + 8] = "\377tOc\0\0\0\2";
  for (size_t at = 11; at < IDS; at += 4)
    index[at] = 1;
  mj_pack pack = {{index, sizeof index}, {(const char *)data, size}};
  for (unsigned offset = 1; offset < size && offset < 256; offset++) {
    index[sizeof index - 1] = (char)offset;
    read_one(pack, (mj_str){index + IDS, ID_SIZE});
  }
  size_t shared = size < 64 ? size : 64;
  memcpy(index + sizeof index - shared, data, shared);
  read_one(pack, (mj_str){index + IDS, ID_SIZE});
  return 0;
}
