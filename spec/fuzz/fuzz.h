/* What the fuzz targets share. */
#pragma once

#include <stdio.h>

#include "base/arena.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) \
  ((condition) ? (void)0   \
               : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

/* An input is a file's text, then a form feed, then paths to ask about, one on each line. */
static inline mj_str split_input(mj_paths *paths, const uint8_t *data, size_t size) {
  mj_str rest = {(const char *)data, size};
  mj_str text = MJ_STR("");
  mj_str_next(&text, &rest, '\f');
  for (mj_str path; mj_str_next(&path, &rest, '\n');)
    if (!mj_str_has(path, '\0'))
      REQUIRE(!mj_paths_add(paths, MJ_STR(""), path));
  return text;
}
