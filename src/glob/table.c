#include "glob/table.h"

#include <stdlib.h>

enum { FIRST_CAPACITY_BITS = 8, KEY_BITS = 32 };

static mj_glob_chain *claim(mj_glob_table *table, mj_glob_key key) {
  size_t bit = key >> table->shift;
  table->present[bit / 8] |= (uint8_t)(1U << bit % 8);
  mj_glob_chain *chain = mj_glob_table_slot(table, key);
  table->count += !chain->head;
  chain->key = key;
  return chain;
}

mj_status mj_glob_table_reserve(mj_glob_table *table, size_t extra) {
  if (table->count + extra <= table->capacity / 2)
    return MJ_OK;
  unsigned bits = FIRST_CAPACITY_BITS;
  while (table->count + extra > (size_t)1 << (bits - 1))
    bits++;
  if (bits > KEY_BITS - 3)
    return MJ_FAIL_MEMORY();
  mj_glob_table larger = {.capacity = (size_t)1 << bits, .shift = KEY_BITS - 3 - bits};
  larger.slots = calloc(larger.capacity, sizeof *larger.slots + 1);
  if (!larger.slots)
    return MJ_FAIL_MEMORY();
  larger.present = (uint8_t *)(larger.slots + larger.capacity);
  for (size_t i = 0; i < table->capacity; i++)
    if (table->slots[i].head)
      *claim(&larger, table->slots[i].key) = table->slots[i];
  free(table->slots);
  *table = larger;
  return MJ_OK;
}

uint32_t mj_glob_table_push(mj_glob_table *table, mj_glob_key key, uint32_t node) {
  mj_glob_chain *chain = claim(table, key);
  uint32_t next = chain->head;
  chain->head = node;
  return next;
}

void mj_glob_table_free(mj_glob_table *table) {
  free(table->slots);
  *table = (mj_glob_table){0};
}
