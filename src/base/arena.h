/* Memory that is released all at once. A zeroed arena is empty. */
#pragma once

#include "base/buf.h"

typedef struct {
  struct mj_arena_block *blocks;
  size_t used, size; /* of the newest block */
} mj_arena;

/* Zeroed, and aligned for pointers and 64-bit integers. NULL, with the message set, on failure. */
void *mj_arena_alloc(mj_arena *arena, size_t size);

/* Joins the given mj_str values into one new string, which a NUL follows. */
#define MJ_ARENA_JOIN(out, arena, ...)                         \
  mj_arena_join((out), (arena), (const mj_str[]){__VA_ARGS__}, \
                MJ_COUNT(((const mj_str[]){__VA_ARGS__})))
mj_status mj_arena_join(mj_str *out, mj_arena *arena, const mj_str *parts, size_t count);

static inline mj_status mj_arena_copy(mj_str *out, mj_arena *arena, mj_str str) {
  return mj_arena_join(out, arena, &str, 1);
}

void mj_arena_free(mj_arena *arena);

/* A list of strings that owns them. */
typedef struct {
  mj_strs list;
  mj_arena arena;
} mj_paths;

mj_status mj_paths_add(mj_paths *paths, mj_str directory, mj_str name);
void mj_paths_free(mj_paths *paths);
