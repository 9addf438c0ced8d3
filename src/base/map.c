#include "base/map.h"

#include <stdlib.h>

#include "base/hash.h"

struct mj_map_slot {
  mj_str key;
  void *value;
};

/* The capacity is a power of two and at most half is used, so a probe always ends. */
static struct mj_map_slot *probe(const mj_map *map, mj_str key) {
  size_t mask = map->capacity - 1;
  size_t at = (size_t)(mj_hash_mix(mj_hash(key), 0) >> 32) & mask;
  while (map->slots[at].value && !mj_str_equal(map->slots[at].key, key))
    at = (at + 1) & mask;
  return &map->slots[at];
}

static mj_status grow(mj_map *map) {
  mj_map larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
  larger.slots = calloc(larger.capacity, sizeof *larger.slots);
  if (!larger.slots)
    return MJ_FAIL_MEMORY();
  for (size_t i = 0; i < map->capacity; i++)
    if (map->slots[i].value)
      *probe(&larger, map->slots[i].key) = map->slots[i];
  free(map->slots);
  *map = larger;
  return MJ_OK;
}

void *mj_map_get(const mj_map *map, mj_str key) {
  return map->count ? probe(map, key)->value : NULL;
}

mj_status mj_map_put(mj_map *map, mj_str key, void *value) {
  if (map->count >= map->capacity / 2)
    MJ_TRY(grow(map));
  struct mj_map_slot *slot = probe(map, key);
  map->count += !slot->value;
  *slot = (struct mj_map_slot){key, value};
  return MJ_OK;
}

void mj_map_free(mj_map *map) {
  free(map->slots);
  *map = (mj_map){0};
}
