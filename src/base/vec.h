/* Growable arrays of any type. A zeroed one is empty; free(vec.items) releases it. */
#ifndef MJ_BASE_VEC_H
#define MJ_BASE_VEC_H

#include <stdlib.h>

#include "base/error.h"
#include "base/str.h"

#define MJ_VEC(type)        \
  struct {                  \
    type *items;            \
    size_t count, capacity; \
  }

/* Makes room for `extra` more items. Pointers into the array do not survive it. */
#define MJ_RESERVE(vec, extra)                                                \
  ((vec)->capacity - (vec)->count >= (extra)                                  \
       ? MJ_OK                                                                \
       : mj_vec_grow(&(vec)->items, &(vec)->capacity, (vec)->count + (extra), \
                     sizeof(*(vec)->items)))

#define MJ_PUSH(vec, ...)                        \
  ((mj_status)(MJ_RESERVE(vec, 1) ? MJ_NO_MEMORY \
                                  : ((vec)->items[(vec)->count++] = (__VA_ARGS__), MJ_OK)))

#define MJ_SORT(vec, order) \
  ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), (order)) : (void)0)

typedef MJ_VEC(mj_str) mj_strs;

/* `items` is the address of the array's pointer. */
mj_status mj_vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
