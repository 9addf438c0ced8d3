#include "glob/set.h"

enum { LONGEST_ANCHOR = 8, INNER_COST = 3, MOST_RIVALS_COUNTED = 64 };
enum { FIRST_CAPACITY = 256, FIRST_SHIFT = 21 }; /* 11 of a key's 32 bits choose among 8 * 256 */

typedef struct {
  mj_glob_key_kind kind;
  size_t length;
  mj_glob_key key;
  size_t cost;
} anchor;

/* The place in the trie that a pattern has reached while it is being added. */
typedef struct {
  mj_globset *set;
  uint32_t node;
  mj_glob_role role;
} position;

static mj_glob_chain *claim(mj_glob_table *table, mj_glob_key key) {
  size_t bit = key >> table->shift;
  table->present[bit / 8] |= (uint8_t)(1U << bit % 8);
  mj_glob_chain *chain = mj_glob_table_slot(table, key);
  table->count += !chain->head;
  chain->key = key;
  return chain;
}

/* Doubles the table, unless it has room for the two keys that a node can have. */
static mj_status make_room(mj_glob_table *table) {
  if (table->count + 2 <= table->capacity / 2)
    return MJ_OK;
  mj_glob_table larger = {.capacity = table->capacity * 2, .shift = table->shift - 1};
  if (!table->capacity)
    larger = (mj_glob_table){.capacity = FIRST_CAPACITY, .shift = FIRST_SHIFT};
  larger.slots = larger.shift ? calloc(larger.capacity, sizeof *larger.slots + 1) : NULL;
  if (!larger.slots)
    return MJ_FAIL_MEMORY();
  larger.present = (uint8_t *)(larger.slots + larger.capacity);
  for (size_t i = 0; i < table->capacity; i++)
    if (table->slots[i].head)
      *claim(&larger, table->slots[i].key) = table->slots[i];
  free(table->slots);
  *table = larger;
  return MJ_OK;
}

/* Puts `node` at the head of a chain, and returns the node that was there. */
static uint32_t push(mj_glob_table *table, mj_glob_key key, uint32_t node) {
  mj_glob_chain *chain = claim(table, key);
  uint32_t next = chain->head;
  chain->head = node;
  return next;
}

/* Moves to a new child. It leaves room in the table for the child's keys. */
static mj_status add_node(position *at, const void *label, size_t count, size_t size) {
  mj_globset *set = at->set;
  if (set->nodes.count >= MJ_GLOB_NONE || count >= UINT32_MAX)
    return MJ_FAIL_MEMORY();
  MJ_TRY(make_room(&set->table));
  mj_str copy = {0};
  if (count)
    MJ_TRY(mj_arena_copy(&copy, &set->labels, (mj_str){label, count * size}));
  MJ_TRY(MJ_PUSH(&set->nodes, (mj_glob_node){.label = copy.ptr,
                                             .label_count = (uint32_t)count,
                                             .parent = at->node,
                                             .first_pattern = MJ_GLOB_NONE,
                                             .last_pattern = MJ_GLOB_NONE}));
  at->node = (uint32_t)set->nodes.count - 1;
  return MJ_OK;
}

static mj_status enter_globstar(position *at) {
  uint32_t parent = at->node;
  if (at->set->nodes.items[parent].globstar) {
    at->node = at->set->nodes.items[parent].globstar;
    return MJ_OK;
  }
  MJ_TRY(add_node(at, NULL, 0, 0));
  at->set->nodes.items[parent].globstar = at->node;
  return MJ_OK;
}

static mj_status enter_literal(position *at, const mj_tokens *tokens) {
  mj_globset *set = at->set;
  set->name.count = 0;
  MJ_TRY(MJ_RESERVE(&set->name, tokens->count));
  for (size_t i = 0; i < tokens->count; i++)
    set->name.items[set->name.count++] = (char)tokens->items[i];
  mj_str name = mj_buf_str(&set->name);

  uint32_t parent = at->node;
  mj_glob_key key = mj_glob_key_of(parent, at->role, MJ_KEY_LITERAL, 0, mj_hash(name));
  uint32_t twin =
      mj_glob_literal(set->nodes.items, mj_glob_table_head(&set->table, key), parent, name);
  if (twin) {
    at->node = twin;
    return MJ_OK;
  }
  MJ_TRY(add_node(at, name.ptr, name.len, 1));
  set->nodes.items[at->node].next = push(&set->table, key, at->node);
  set->nodes.items[parent].keys[at->role].literal = true;
  return MJ_OK;
}

static size_t count_rivals(const mj_globset *set, mj_glob_key key) {
  size_t rivals = 0;
  for (uint32_t id = mj_glob_table_head(&set->table, key); id && rivals < MOST_RIVALS_COUNTED;
       id = set->nodes.items[id].next)
    rivals++;
  return rivals;
}

/* Keeps the anchor that will cost a name least. Every other pattern in its chain is one more to
 * try, a short anchor turns up in more names, and an inner one is sought at every offset. */
static void consider(anchor *best, const position *at, mj_glob_key_kind kind, const mj_token *run,
                     size_t length) {
  char bytes[LONGEST_ANCHOR];
  for (size_t i = 0; i < length; i++)
    bytes[i] = (char)run[i];
  mj_glob_key key = mj_glob_key_of(at->node, at->role, kind, length, mj_load_short(bytes, length));
  size_t rivals = count_rivals(at->set, key);
  size_t commonness = length == LONGEST_ANCHOR ? 1 : (size_t)4 << 2 * (4 - length);
  size_t cost = (rivals + 1) * commonness + (kind == MJ_KEY_INNER ? INNER_COST : 0);
  if (cost < best->cost)
    *best = (anchor){kind, length, key, cost};
}

/* An anchor has 1, 2, 3, 4 or 8 bytes: each length in use means more look-ups for each name. */
static size_t anchor_length(size_t run_length) {
  return run_length >= LONGEST_ANCHOR ? LONGEST_ANCHOR : run_length >= 4 ? 4 : run_length;
}

static anchor choose_anchor(const position *at, const mj_tokens *tokens) {
  anchor best = {MJ_KEY_BARE, 0, mj_glob_key_of(at->node, at->role, MJ_KEY_BARE, 0, 0), SIZE_MAX};
  const mj_token *end = tokens->items + tokens->count;
  for (const mj_token *run = tokens->items; run < end;) {
    size_t length = 0;
    while (run + length < end && run[length] < MJ_TOKEN_ANY)
      length++;
    if (!length) {
      run += mj_token_width(*run);
      continue;
    }
    size_t taken = anchor_length(length);
    if (run + length == end)
      consider(&best, at, MJ_KEY_SUFFIX, end - taken, taken);
    if (run == tokens->items)
      consider(&best, at, MJ_KEY_PREFIX, run, taken);
    for (size_t offset = 0; offset + taken <= length && best.cost > 1 + INNER_COST; offset++)
      consider(&best, at, MJ_KEY_INNER, run + offset, taken);
    run += length;
  }
  return best;
}

static void note_anchor(mj_glob_keys *keys, anchor chosen) {
  if (chosen.kind == MJ_KEY_BARE) {
    keys->bare = true;
    return;
  }
  uint8_t *mask = chosen.kind == MJ_KEY_SUFFIX   ? &keys->suffix
                  : chosen.kind == MJ_KEY_PREFIX ? &keys->prefix
                                                 : &keys->inner;
  *mask |= (uint8_t)(1U << (chosen.length - 1));
}

static mj_status enter_wild(position *at, const mj_tokens *tokens) {
  mj_globset *set = at->set;
  uint32_t parent = at->node;
  mj_str bytes = {(const char *)tokens->items, tokens->count * sizeof *tokens->items};
  mj_glob_key identity = mj_glob_key_of(parent, at->role, MJ_KEY_TOKENS, 0, mj_hash(bytes));
  uint32_t twin = mj_glob_table_head(&set->table, identity);
  const mj_glob_node *node = &set->nodes.items[twin];
  if (twin && node->parent == parent &&
      mj_str_equal(bytes, (mj_str){node->label, node->label_count * sizeof *tokens->items})) {
    at->node = twin;
    return MJ_OK;
  }
  anchor chosen = choose_anchor(at, tokens);
  MJ_TRY(add_node(at, tokens->items, tokens->count, sizeof *tokens->items));
  for (size_t i = 0; i < tokens->count; i += mj_token_width(tokens->items[i]))
    if (tokens->items[i] < MJ_TOKEN_ANY)
      set->nodes.items[at->node].needs |= mj_byte_bit(tokens->items[i]);
  push(&set->table, identity, at->node);
  set->nodes.items[at->node].next = push(&set->table, chosen.key, at->node);
  note_anchor(&set->nodes.items[parent].keys[at->role], chosen);
  return MJ_OK;
}

static bool is_lone_star(const mj_segment *segment) {
  return segment->tokens.count == 1 && segment->tokens.items[0] == MJ_TOKEN_STAR;
}

/* Walks to the node where `pattern` ends, adding what is missing. A `**` waits for the segment
 * after it: several count as one, and with no more than a star after them they match all that is
 * beneath the present node. */
static mj_status walk(position *at, mj_str pattern) {
  mj_segment *segment = &at->set->segment;
  bool globstar_waits = false;
  do {
    MJ_TRY(mj_segment_read(segment, &pattern, at->set->fold));
    if (segment->kind == MJ_SEGMENT_MALFORMED) {
      at->node = MJ_GLOB_NONE;
      return MJ_OK;
    }
    if (segment->kind == MJ_SEGMENT_GLOBSTAR ||
        (globstar_waits && segment->last && is_lone_star(segment))) {
      globstar_waits = true;
      continue;
    }
    if (globstar_waits)
      MJ_TRY(enter_globstar(at));
    at->role = segment->last ? MJ_GLOB_NAME : MJ_GLOB_DIRECTORY;
    MJ_TRY(segment->kind == MJ_SEGMENT_LITERAL ? enter_literal(at, &segment->tokens)
                                               : enter_wild(at, &segment->tokens));
    globstar_waits = segment->kind == MJ_SEGMENT_GLOBPLUS;
  } while (!segment->last);
  return MJ_OK;
}

mj_status mj_globset_add(mj_globset *set, mj_str pattern) {
  position at = {.set = set};
  if (!set->nodes.count)
    MJ_TRY(add_node(&at, NULL, 0, 0));
  MJ_TRY(MJ_RESERVE(&set->patterns, 1));
  MJ_TRY(walk(&at, pattern));
  set->beyond_ascii |= !mj_str_is_ascii(pattern);

  uint32_t id = (uint32_t)set->patterns.count++;
  set->patterns.items[id] = (mj_glob_pattern){at.node, MJ_GLOB_NONE};
  if (at.node != MJ_GLOB_NONE) {
    mj_glob_node *node = &set->nodes.items[at.node];
    set->patterns.items[id].earlier = node->last_pattern;
    node->last_pattern = id;
    if (node->first_pattern == MJ_GLOB_NONE)
      node->first_pattern = id;
  }
  return MJ_OK;
}

void mj_globset_free(mj_globset *set) {
  free(set->nodes.items);
  free(set->patterns.items);
  free(set->segment.tokens.items);
  free(set->table.slots);
  mj_arena_free(&set->labels);
  mj_buf_free(&set->name);
  *set = (mj_globset){0};
}
