/* The trie's one hash table, from keys to chains of nodes. Most look-ups miss, so a bitmap an
 * eighth of its size answers first and stays in the processor's cache. */
#ifndef MJ_GLOB_TABLE_H
#define MJ_GLOB_TABLE_H

#include "base/error.h"
#include "base/str.h"

/* Its high bits must be well mixed. Keys that collide share a chain. */
typedef uint32_t mj_glob_key;

typedef struct {
  mj_glob_key key;
  uint32_t head; /* 0 in a free slot */
} mj_glob_chain;

typedef struct {
  mj_glob_chain *slots;
  uint8_t *present; /* eight bits a slot */
  size_t count, capacity;
  unsigned shift; /* takes a key to its bit */
} mj_glob_table;

/* The chain under `key`, or the free slot where it belongs. */
static inline mj_glob_chain *mj_glob_table_slot(const mj_glob_table *table, mj_glob_key key) {
  size_t at = (key >> table->shift) / 8;
  while (table->slots[at].head && table->slots[at].key != key)
    at = (at + 1) & (table->capacity - 1);
  return &table->slots[at];
}

/* The first node under `key`, or 0. */
static inline uint32_t mj_glob_table_head(const mj_glob_table *table, mj_glob_key key) {
  size_t bit = key >> table->shift;
  return table->present[bit / 8] >> bit % 8 & 1 ? mj_glob_table_slot(table, key)->head : 0;
}

/* Makes room for `extra` more keys. It must have been called once before any look-up. */
mj_status mj_glob_table_reserve(mj_glob_table *table, size_t extra);

/* Puts `node` at the head of a chain, and returns the node that was there. */
uint32_t mj_glob_table_push(mj_glob_table *table, mj_glob_key key, uint32_t node);

void mj_glob_table_free(mj_glob_table *table);

#endif
