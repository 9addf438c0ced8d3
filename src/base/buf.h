/* A growable byte string. After any successful write a NUL follows its last byte. */
#ifndef MJ_BASE_BUF_H
#define MJ_BASE_BUF_H

#include "base/vec.h"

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

#endif
