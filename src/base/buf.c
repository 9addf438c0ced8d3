#include "base/buf.h"

mj_status mj_vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
  size_t wanted = *capacity ? *capacity * 2 : 16;
  if (wanted < needed)
    wanted = needed;
  void *array;
  memcpy(&array, items, sizeof array);
  array = wanted <= SIZE_MAX / 2 / item_size ? realloc(array, wanted * item_size) : NULL;
  if (!array)
    return MJ_FAIL_MEMORY();
  memcpy(items, &array, sizeof array);
  *capacity = wanted;
  return MJ_OK;
}

mj_status mj_buf_add(mj_buf *buf, mj_str bytes) {
  MJ_TRY(MJ_RESERVE(buf, bytes.len + 1));
  if (bytes.len)
    memcpy(buf->items + buf->count, bytes.ptr, bytes.len);
  mj_buf_cut(buf, buf->count + bytes.len);
  return MJ_OK;
}

mj_status mj_buf_add_byte(mj_buf *buf, char byte) {
  return mj_buf_add(buf, (mj_str){&byte, 1});
}

mj_status mj_buf_set(mj_buf *buf, const mj_str *parts, size_t count) {
  size_t length = 0;
  for (size_t i = 0; i < count; i++)
    length += parts[i].len;
  mj_buf_cut(buf, 0);
  MJ_TRY(MJ_RESERVE(buf, length + 1));
  for (size_t i = 0; i < count; i++)
    MJ_TRY(mj_buf_add(buf, parts[i]));
  return MJ_OK;
}

void mj_buf_cut(mj_buf *buf, size_t count) {
  buf->count = count;
  if (buf->items)
    buf->items[count] = '\0';
}

void mj_buf_lower(mj_buf *buf) {
  char *bytes = buf->items; /* locals, which no store can change, let the loop be vectorised */
  for (size_t i = 0, count = buf->count; i < count; i++)
    bytes[i] = mj_lower(bytes[i]);
}

void mj_buf_free(mj_buf *buf) {
  free(buf->items);
  *buf = (mj_buf){0};
}
