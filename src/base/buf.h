/* Growable arrays of any type, and of bytes. A zeroed one is empty. */
#pragma once

#include <stdlib.h>

#include "base/error.h"
#include "base/str.h"

/* free(vec.items) releases one. */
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

/* After any successful write a NUL follows its last byte. */
typedef MJ_VEC(char) mj_buf;

mj_status mj_buf_add(mj_buf *buf, mj_str bytes);
mj_status mj_buf_add_byte(mj_buf *buf, char byte);

/* Replaces the content with the given mj_str values, joined. None may point into `buf`.
 * It allocates at most once, so a failure leaves a zeroed buffer with nothing to free. */
#define MJ_BUF_SET(buf, ...) \
  mj_buf_set((buf), (const mj_str[]){__VA_ARGS__}, MJ_COUNT(((const mj_str[]){__VA_ARGS__})))
mj_status mj_buf_set(mj_buf *buf, const mj_str *parts, size_t count);

/* Cuts the content to its first `count` bytes. */
void mj_buf_cut(mj_buf *buf, size_t count);

/* Puts its ASCII letters in lower case. */
void mj_buf_lower(mj_buf *buf);

void mj_buf_free(mj_buf *buf);

static inline mj_str mj_buf_str(const mj_buf *buf) {
  return (mj_str){buf->items ? buf->items : "", buf->count};
}
