/* A hash table from strings to pointers. It borrows both. A zeroed map is empty. */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef struct {
  struct mj_map_slot *slots;
  size_t count, capacity;
} mj_map;

/* NULL where the key is absent. */
void *mj_map_get(const mj_map *map, mj_str key);

/* Adds or replaces. `value` is not NULL. */
mj_status mj_map_put(mj_map *map, mj_str key, void *value);

void mj_map_free(mj_map *map);
