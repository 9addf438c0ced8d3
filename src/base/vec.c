#include "base/vec.h"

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
