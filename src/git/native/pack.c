/* Reading an object out of a pack, as gitformat-pack(5) has it, with an index of version 2. */
#include <zlib.h>

#include "base/hash.h"
#include "git/native/objects.h"

enum { FAN_OUT = 8, IDS = FAN_OUT + 256 * 4, ID_SIZE = MJ_SHA1_SIZE };
enum { OFFSET_DELTA = 6, ID_DELTA = 7 };

/* Twice the depth to which git packs by default. */
enum { DEEPEST = 100 };

/* Reading past the end gives zeros, and is remembered. */
typedef struct {
  mj_str rest;
  bool is_overrun;
} cursor;

static mj_str take(cursor *from, uint64_t count) {
  if (count > from->rest.len) {
    from->is_overrun = true;
    return MJ_STR("");
  }
  mj_str taken = mj_str_first(from->rest, (size_t)count);
  from->rest = mj_str_skip(from->rest, taken.len);
  return taken;
}

static unsigned take_byte(cursor *from) {
  return (unsigned char)*take(from, 1).ptr;
}

/* Seven bits in each byte, the lowest first. */
static uint64_t take_size(cursor *from) {
  uint64_t size = 0;
  for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 56; shift += 7) {
    byte = take_byte(from);
    size |= (uint64_t)(byte & 0x7f) << shift;
  }
  return size;
}

/* How far before a delta its base is. */
static uint64_t take_distance(cursor *from) {
  unsigned byte = take_byte(from);
  uint64_t distance = byte & 0x7f;
  while (byte & 0x80) {
    byte = take_byte(from);
    distance = (distance + 1) << 7 | (byte & 0x7f);
  }
  return distance;
}

/* A number of which only the bytes that have a bit in `present` are stored. */
static size_t take_sparse(cursor *from, unsigned present) {
  size_t number = 0;
  for (unsigned i = 0; i < 4; i++)
    if (present >> i & 1)
      number |= (size_t)take_byte(from) << 8 * i;
  return number;
}

/* Zero where the index does not have the id, or has it past 2 GiB. */
static size_t offset_of(mj_str index, mj_str id) {
  if (index.len < IDS || id.len != ID_SIZE || !mj_str_starts(index, MJ_STR("\377tOc\0\0\0\2")))
    return 0;
  size_t count = mj_load_be32(index.ptr + IDS - 4); /* each has an id, a checksum and an offset */
  if (count > (index.len - IDS) / (ID_SIZE + 8))
    return 0;
  size_t first = (unsigned char)id.ptr[0];
  size_t low = first ? mj_load_be32(index.ptr + FAN_OUT + 4 * (first - 1)) : 0;
  size_t high = mj_load_be32(index.ptr + FAN_OUT + 4 * first);
  while (low < high && high <= count) {
    size_t middle = low + (high - low) / 2;
    int order = memcmp(id.ptr, index.ptr + IDS + middle * ID_SIZE, ID_SIZE);
    if (order == 0) {
      size_t offset = mj_load_be32(index.ptr + IDS + count * (ID_SIZE + 4) + 4 * middle);
      return offset >> 31 ? 0 : offset;
    }
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return 0;
}

/* Replaces `out` with the zlib stream at the start of `bytes`, which must have `size` bytes. */
static bool inflate_exactly(mj_buf *out, mj_str bytes, size_t size) {
  out->count = 0;
  if (MJ_RESERVE(out, size + 1))
    return false;
  uLongf written = size;
  int error = uncompress((Bytef *)out->items, &written, (const Bytef *)bytes.ptr, bytes.len);
  mj_buf_cut(out, written);
  return !error && written == size;
}

static bool apply_delta(mj_buf *out, mj_str base, mj_str delta, size_t largest) {
  cursor from = {delta, false};
  uint64_t base_size = take_size(&from);
  uint64_t size = take_size(&from);
  if (base_size != base.len || size > largest || MJ_BUF_SET(out, MJ_STR("")))
    return false;
  while (from.rest.len && !from.is_overrun) {
    unsigned command = take_byte(&from);
    mj_str piece;
    if (command & 0x80) {
      size_t at = take_sparse(&from, command & 0xf);
      size_t length = take_sparse(&from, command >> 4 & 7);
      length = length ? length : 0x10000;
      if (at > base.len || length > base.len - at)
        return false;
      piece = (mj_str){base.ptr + at, length};
    } else {
      piece = take(&from, command);
    }
    if (!command || piece.len > size - out->count || mj_buf_add(out, piece))
      return false;
  }
  return !from.is_overrun && out->count == size;
}

/* Fills the slot for `offset`, which stays valid until the next call. NULL where it cannot. */
static const mj_unpacked *unpack(mj_pack_reader *reader, const mj_pack *pack, size_t offset,
                                 unsigned depth) {
  mj_unpacked *slot = &reader->recent[mj_hash_mix(0, offset) >> (64 - MJ_RECENT_BITS)];
  if (slot->pack == pack && slot->offset == offset)
    return slot->bytes.count > reader->largest ? NULL : slot;
  cursor from = {pack->data, false};
  take(&from, offset);
  unsigned head = take_byte(&from);
  unsigned kind = head >> 4 & 7;
  uint64_t size = (head & 0xf) | (head & 0x80 ? take_size(&from) << 4 : 0);
  if (!offset || from.is_overrun || size > reader->largest)
    return NULL;
  const mj_unpacked *base = NULL;
  if (kind > MJ_OBJECT_TAG) {
    if (kind < OFFSET_DELTA || !reader->deltas || depth == DEEPEST)
      return NULL;
    reader->deltas--;
    uint64_t base_at = kind == ID_DELTA ? offset_of(pack->index, take(&from, ID_SIZE))
                                        : offset - take_distance(&from);
    base = base_at < pack->data.len ? unpack(reader, pack, (size_t)base_at, depth + 1) : NULL;
    if (!base)
      return NULL;
  }
  MJ_SCOPED(mj_buf) stored = {0}, made = {0};
  if (!inflate_exactly(&stored, from.rest, (size_t)size) ||
      (base && !apply_delta(&made, mj_buf_str(&base->bytes), mj_buf_str(&stored), reader->largest)))
    return NULL;
  mj_buf *bytes = base ? &made : &stored, replaced = slot->bytes;
  *slot = (mj_unpacked){pack, offset, base ? base->type : (mj_object_type)kind, *bytes};
  *bytes = replaced;
  return slot;
}

mj_object_type mj_pack_read(mj_buf *out, const mj_pack *pack, mj_str id, mj_pack_reader *reader) {
  const mj_unpacked *found = unpack(reader, pack, offset_of(pack->index, id), 0);
  return found && !MJ_BUF_SET(out, mj_buf_str(&found->bytes)) ? found->type : MJ_OBJECT_NONE;
}

void mj_pack_reader_free(mj_pack_reader *reader) {
  for (size_t i = 0; i < MJ_COUNT(reader->recent); i++)
    mj_buf_free(&reader->recent[i].bytes);
}
