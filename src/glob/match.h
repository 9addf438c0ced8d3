/* Running paths through a compiled set. All the patterns advance together, a segment at a time,
 * so nothing backtracks across segments. */
#pragma once

#include "glob/set.h"

typedef MJ_VEC(uint32_t) mj_glob_ids;

/* How much of a cursor's directory and of each of its stacks one directory level accounts for. */
typedef struct {
  size_t directory, active_from, active, globstars, hits;
} mj_glob_level;

/* One thread's working memory. It remembers the way to the last path's directory, because paths
 * mostly come sorted. A zeroed cursor is ready, and it may move from one live set to another. */
typedef struct {
  const mj_globset *set;
  size_t pattern_count; /* the set's, when the way was remembered */
  mj_buf directory, folded;
  MJ_VEC(mj_glob_level) levels;
  mj_glob_ids active;    /* nodes that the next segment may extend, level after level */
  mj_glob_ids globstars; /* nodes that every later segment may extend */
  mj_glob_ids hits;      /* nodes where a pattern has matched */
  mj_glob_ids found;
  MJ_VEC(uint64_t) marks; /* a word for each node, to pass over repeats */
  uint64_t search;
  uint64_t name_bytes; /* the mj_byte_bit of each byte of the present name, or 0 */
} mj_glob_cursor;

typedef enum {
  MJ_MATCH_PATH,    /* the patterns that match the path */
  MJ_MATCH_BENEATH, /* those that match every possible path beneath the path's directory */
} mj_match_mode;

mj_status mj_glob_any(bool *out, mj_glob_cursor *cursor, const mj_globset *set, mj_str path);

/* The lowest pattern number, or MJ_GLOB_NONE. */
mj_status mj_glob_first(uint32_t *out, mj_glob_cursor *cursor, const mj_globset *set, mj_str path,
                        mj_match_mode mode);

/* Leaves every pattern number in cursor->found, highest first. */
mj_status mj_glob_all(mj_glob_cursor *cursor, const mj_globset *set, mj_str path,
                      mj_match_mode mode);

/* Whether `pattern` may match some path beneath the directory that the cursor last saw. */
bool mj_glob_may_match_beneath(const mj_glob_cursor *cursor, uint32_t pattern);

void mj_glob_cursor_free(mj_glob_cursor *cursor);
