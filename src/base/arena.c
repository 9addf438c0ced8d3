#include "base/arena.h"

enum { ALIGNMENT = 8, FIRST_BLOCK = 1024, LARGEST_BLOCK = 64 * 1024 };

struct mj_arena_block {
  struct mj_arena_block *next;
  _Alignas(ALIGNMENT) char bytes[];
};

static char *take(mj_arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->blocks || arena->size - arena->used < size) {
    size_t wanted = arena->size ? arena->size * 2 : FIRST_BLOCK;
    if (wanted > LARGEST_BLOCK)
      wanted = LARGEST_BLOCK;
    if (wanted < size)
      wanted = size;
    struct mj_arena_block *block = malloc(sizeof *block + wanted);
    if (!block) {
      (void)MJ_FAIL_MEMORY();
      return NULL;
    }
    block->next = arena->blocks;
    *arena = (mj_arena){.blocks = block, .size = wanted};
  }
  char *bytes = arena->blocks->bytes + arena->used;
  arena->used += size;
  return bytes;
}

void *mj_arena_alloc(mj_arena *arena, size_t size) {
  char *bytes = take(arena, size);
  return bytes ? memset(bytes, 0, size) : NULL;
}

mj_status mj_arena_join(mj_str *out, mj_arena *arena, const mj_str *parts, size_t count) {
  size_t len = 0;
  for (size_t i = 0; i < count; i++)
    len += parts[i].len;
  char *bytes = take(arena, len + 1);
  if (!bytes)
    return MJ_NO_MEMORY;
  char *end = bytes;
  for (size_t i = 0; i < count; end += parts[i++].len)
    if (parts[i].len)
      memcpy(end, parts[i].ptr, parts[i].len);
  *end = '\0';
  *out = (mj_str){bytes, len};
  return MJ_OK;
}

void mj_arena_free(mj_arena *arena) {
  while (arena->blocks) {
    struct mj_arena_block *block = arena->blocks;
    arena->blocks = block->next;
    free(block);
  }
  *arena = (mj_arena){0};
}

mj_status mj_paths_add(mj_paths *paths, mj_str directory, mj_str name) {
  mj_str path;
  MJ_TRY(MJ_ARENA_JOIN(&path, &paths->arena, directory, name));
  return MJ_PUSH(&paths->list, path);
}

void mj_paths_free(mj_paths *paths) {
  free(paths->list.items);
  mj_arena_free(&paths->arena);
  *paths = (mj_paths){0};
}
