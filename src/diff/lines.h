/* A file's lines as fingerprints: making them, their diff, and finding changes among them.
 * "Prints" is a string with the fingerprint of each line. Lines count from 0. Results, and
 * what it takes to find them, stay in the arena. */
#pragma once

#include "base/arena.h"
#include "base/buf.h"

/* With at most MJ_MOST_LINES in each argument, 32 bits hold any sum of line numbers. */
enum { MJ_PRINT_SIZE = 4, MJ_MOST_LINES = 1 << 26 };

#define MJ_PRINT_ALPHABET "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

/* The neighbour of a file's first line, and of its last. */
#define MJ_PRINT_EDGE MJ_STR("....")

static inline int32_t mj_prints_count(mj_str prints) {
  return (int32_t)(prints.len / MJ_PRINT_SIZE);
}

/* False for binary content, by git's test, and for more than 4 MiB. */
bool mj_has_lines(mj_str content);
mj_status mj_fingerprints(mj_buf *prints, mj_str content);

/* Gives each line of `prints` a number below `distinct`. Equal lines get the same one. */
mj_status mj_prints_number(int32_t **numbers, size_t *distinct, mj_arena *arena, mj_str prints);

typedef struct {
  int32_t first, count;
} mj_range;

typedef struct {
  mj_range old, new;
} mj_hunk;

/* Nearly always the hunks of `git diff -w --no-indent-heuristic`. Its cost is linear: where the
 * shortest diff would cost more, it gives a longer one. */
mj_status mj_diff(mj_hunk **hunks, size_t *count, mj_arena *arena, mj_str before, mj_str after);

/* Lines that someone wrote, with their neighbours and their place at that time. */
typedef struct {
  mj_str before, lines, after;
  int32_t at;
} mj_written;

/* Gives each line of `prints` the number, from 1, of the change that wrote it, or 0. The
 * `preferred` ranges are sorted, and only settle ties. */
mj_status mj_match(const int32_t **owners, mj_arena *arena, mj_str prints,
                   const mj_written *changes, size_t change_count, const mj_range *preferred,
                   size_t preferred_count);
