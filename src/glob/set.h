/* Many patterns compiled into one trie of path segments. glob/match.h runs paths through it.
 *
 * A node's children are not listed. Each is filed in one hash table under a key that a path can
 * compute for itself: a literal child under its whole name, and a wild one under a few bytes that
 * any name it matches must hold, its anchor. So the cost of a step follows the name's length and
 * not the number of children. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "glob/pattern.h"

#define MJ_GLOB_NONE UINT32_MAX

typedef enum {
  MJ_KEY_LITERAL, /* the whole name */
  MJ_KEY_SUFFIX,  /* its last 1 to 8 bytes */
  MJ_KEY_PREFIX,  /* its first 1 to 8 bytes */
  MJ_KEY_INNER,   /* 1 to 8 bytes anywhere in it */
  MJ_KEY_BARE,    /* nothing: the segment has no literal byte */
  MJ_KEY_TOKENS,  /* the segment itself, to share the nodes of equal segments */
} mj_glob_key_kind;

/* The keys that a node's children are filed under. Bit n of a mask is for anchors of n+1 bytes. */
typedef struct {
  bool literal : 1, bare : 1;
  uint8_t suffix, prefix, inner;
} mj_glob_keys;

/* Children for directories and for file names are kept apart, as a name is one or the other. */
typedef enum { MJ_GLOB_DIRECTORY, MJ_GLOB_NAME } mj_glob_role;

typedef struct {
  const void *label; /* bytes for a literal node, tokens for a wild one */
  uint64_t needs;    /* of a wild node: the mj_byte_bit of each of its literal bytes */
  uint32_t label_count;
  uint32_t parent;
  uint32_t next;     /* in its chain in the table */
  uint32_t globstar; /* the child that stands for `**`, or 0 */
  /* The patterns that end here. At a directory they match all that is beneath it. */
  uint32_t first_pattern, last_pattern;
  mj_glob_keys keys[2]; /* by role */
} mj_glob_node;

typedef struct {
  uint32_t node;    /* where it ends; MJ_GLOB_NONE if it is malformed */
  uint32_t earlier; /* the previous pattern that ends there */
} mj_glob_pattern;

/* Its high bits must be well mixed. Keys that collide share a chain. */
typedef uint32_t mj_glob_key;

typedef struct {
  mj_glob_key key;
  uint32_t head; /* 0 in a free slot */
} mj_glob_chain;

/* The table, from keys to chains of nodes. Most look-ups miss, so a bitmap an eighth of its size
 * answers first and stays in the processor's cache. */
typedef struct {
  mj_glob_chain *slots;
  uint8_t *present; /* eight bits a slot */
  size_t count, capacity;
  unsigned shift; /* takes a key to its bit */
} mj_glob_table;

/* A zeroed set is empty. Matching never changes a set, so threads may share one. */
typedef struct {
  bool fold;                  /* ignore ASCII case as git does; set it before the first pattern */
  bool beyond_ascii;          /* some pattern has a byte that is not ASCII */
  MJ_VEC(mj_glob_node) nodes; /* the root is node 0 */
  MJ_VEC(mj_glob_pattern) patterns;
  mj_glob_table table;
  mj_arena labels;
  mj_segment segment; /* scratch */
  mj_buf name;        /* scratch */
} mj_globset;

/* Patterns are numbered from 0 in the order of adding. */
mj_status mj_globset_add(mj_globset *set, mj_str pattern);

void mj_globset_free(mj_globset *set);

/* For a rough set of bytes, in which a digit and a lower-case letter never share a bit. */
static inline uint64_t mj_byte_bit(unsigned byte) {
  return UINT64_C(1) << ((byte ^ (byte >> 1 & 32)) & 63);
}

/* `length` is an anchor's and `bytes` its value, or 0 and a hash. The low bits are the kind and the
 * role themselves, so even keys that collide never put different sorts of node in one chain. */
static inline mj_glob_key mj_glob_key_of(uint32_t node, mj_glob_role role, mj_glob_key_kind kind,
                                         size_t length, uint64_t bytes) {
  uint64_t sort = (uint64_t)kind << 1 | role;
  uint64_t place = mj_hash_mix(0, (uint64_t)node << 8 | length << 4 | sort);
  return (mj_glob_key)((mj_hash_mix(place, bytes) >> 32 & ~UINT64_C(15)) | sort);
}

/* The chain under `key`, or the free slot where it belongs. */
static inline mj_glob_chain *mj_glob_table_slot(const mj_glob_table *table, mj_glob_key key) {
  size_t at = (key >> table->shift) / 8;
  while (table->slots[at].head && table->slots[at].key != key)
    at = (at + 1) & (table->capacity - 1);
  return &table->slots[at];
}

/* The first node under `key`, or 0. */
static inline uint32_t mj_glob_table_head(const mj_glob_table *table, mj_glob_key key) {
  size_t bit = key >> table->shift;
  return table->present[bit / 8] >> bit % 8 & 1 ? mj_glob_table_slot(table, key)->head : 0;
}

/* The literal child called `name` in the chain from `id`, or 0. */
static inline uint32_t mj_glob_literal(const mj_glob_node *nodes, uint32_t id, uint32_t parent,
                                       mj_str name) {
  while (id && !(nodes[id].parent == parent &&
                 mj_str_equal(name, (mj_str){nodes[id].label, nodes[id].label_count})))
    id = nodes[id].next;
  return id;
}
