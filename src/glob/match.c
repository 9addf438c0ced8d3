#include "glob/match.h"

/* One segment of a path, on its way through the children of the nodes that are waiting for it. */
typedef struct {
  mj_glob_cursor *cursor;
  const mj_glob_node *nodes;
  const mj_glob_table *table;
  mj_str name;
  uint64_t hash;
  mj_glob_role role;
  size_t enough; /* hits, at which the search may end */
} step;

/* A `**` node's mark is its place on the stack, which needs no clearing when the stack shrinks. */
static bool globstar_is_on(const mj_glob_cursor *cursor, uint32_t id) {
  uint64_t place = cursor->marks.items[id];
  return place < cursor->globstars.count && cursor->globstars.items[place] == id;
}

static mj_status enter(mj_glob_cursor *cursor, uint32_t id, mj_glob_role role) {
  const mj_glob_node *node = &cursor->set->nodes.items[id];
  if (node->first_pattern != MJ_GLOB_NONE)
    MJ_TRY(MJ_PUSH(&cursor->hits, id));
  if (role == MJ_GLOB_NAME)
    return MJ_OK;
  if (node->globstar && !globstar_is_on(cursor, node->globstar)) {
    cursor->marks.items[node->globstar] = cursor->globstars.count;
    MJ_TRY(MJ_PUSH(&cursor->globstars, node->globstar));
  }
  return MJ_PUSH(&cursor->active, id);
}

/* Most names meet no anchor, so this waits for one that does. */
static uint64_t bytes_of_name(const step *s) {
  uint64_t bytes = s->cursor->name_bytes;
  if (bytes)
    return bytes;
  for (size_t i = 0; i < s->name.len; i++)
    bytes |= mj_byte_bit((unsigned char)s->name.ptr[i]);
  return s->cursor->name_bytes = bytes;
}

/* A name may hold an anchor twice, so the head of its chain is marked with the search. */
static mj_status try_wilds(const step *s, uint32_t parent, uint32_t id) {
  mj_glob_cursor *cursor = s->cursor;
  if (cursor->hits.count >= s->enough || cursor->marks.items[id] == ~cursor->search)
    return MJ_OK;
  cursor->marks.items[id] = ~cursor->search;
  uint64_t lacks = ~bytes_of_name(s);
  for (; id; id = s->nodes[id].next) {
    const mj_glob_node *node = &s->nodes[id];
    if (node->parent == parent && !(node->needs & lacks) &&
        mj_tokens_match(node->label, node->label_count, s->name))
      MJ_TRY(enter(cursor, id, s->role));
  }
  return MJ_OK;
}

static inline mj_status try_anchor(const step *s, uint32_t parent, mj_glob_key_kind kind,
                                   size_t offset, size_t length) {
  uint64_t bytes = mj_load_short(s->name.ptr + offset, length);
  uint32_t head =
      mj_glob_table_head(s->table, mj_glob_key_of(parent, s->role, kind, length, bytes));
  return head ? try_wilds(s, parent, head) : MJ_OK;
}

/* Inlined for each constant length, its loop is a load, a multiplication and a test of one bit. */
static inline mj_status try_length(const step *s, uint32_t parent, mj_glob_keys keys,
                                   size_t length) {
  unsigned bit = length <= s->name.len ? 1U << (length - 1) : 0;
  if (keys.suffix & bit)
    MJ_TRY(try_anchor(s, parent, MJ_KEY_SUFFIX, s->name.len - length, length));
  if (keys.prefix & bit)
    MJ_TRY(try_anchor(s, parent, MJ_KEY_PREFIX, 0, length));
  if (keys.inner & bit)
    for (size_t offset = 0; offset + length <= s->name.len; offset++)
      MJ_TRY(try_anchor(s, parent, MJ_KEY_INNER, offset, length));
  return MJ_OK;
}

static mj_status try_anchors(const step *s, uint32_t parent, mj_glob_keys keys) {
  s->cursor->search++;
  MJ_TRY(try_length(s, parent, keys, 8));
  MJ_TRY(try_length(s, parent, keys, 4));
  for (size_t length = 3; length && (keys.suffix | keys.prefix | keys.inner) & 7; length--)
    MJ_TRY(try_length(s, parent, keys, length));
  return keys.bare ? try_anchor(s, parent, MJ_KEY_BARE, 0, 0) : MJ_OK;
}

static inline mj_status try_children(const step *s, uint32_t parent) {
  mj_glob_keys keys = s->nodes[parent].keys[s->role];
  if (keys.literal) {
    mj_glob_key key = mj_glob_key_of(parent, s->role, MJ_KEY_LITERAL, 0, s->hash);
    uint32_t child = mj_glob_literal(s->nodes, mj_glob_table_head(s->table, key), parent, s->name);
    if (child)
      MJ_TRY(enter(s->cursor, child, s->role));
  }
  if ((keys.suffix | keys.prefix | keys.inner | keys.bare) && s->cursor->hits.count < s->enough)
    return try_anchors(s, parent, keys);
  return MJ_OK;
}

static const mj_glob_level *top(const mj_glob_cursor *cursor) {
  return &cursor->levels.items[cursor->levels.count - 1];
}

static mj_status advance(mj_glob_cursor *cursor, mj_str name, mj_glob_role role, size_t enough) {
  const mj_globset *set = cursor->set;
  const step s = {cursor, set->nodes.items, &set->table, name, mj_hash(name), role, enough};
  const mj_glob_level *level = top(cursor);
  cursor->name_bytes = 0;
  for (size_t i = level->active_from; i < level->active; i++)
    MJ_TRY(try_children(&s, cursor->active.items[i]));
  for (size_t i = 0; i < level->globstars; i++)
    MJ_TRY(try_children(&s, cursor->globstars.items[i]));
  return MJ_OK;
}

static mj_status push_level(mj_glob_cursor *cursor, size_t directory, size_t active_from) {
  return MJ_PUSH(&cursor->levels, (mj_glob_level){directory, active_from, cursor->active.count,
                                                  cursor->globstars.count, cursor->hits.count});
}

static mj_status start_at_root(mj_glob_cursor *cursor, const mj_globset *set) {
  cursor->set = set;
  cursor->pattern_count = 0;
  cursor->directory.count = cursor->levels.count = 0;
  cursor->active.count = cursor->globstars.count = cursor->hits.count = 0;
  while (cursor->marks.count < set->nodes.count)
    MJ_TRY(MJ_PUSH(&cursor->marks, 0));
  MJ_TRY(enter(cursor, 0, MJ_GLOB_DIRECTORY));
  MJ_TRY(push_level(cursor, 0, 0));
  cursor->pattern_count = set->patterns.count;
  return MJ_OK;
}

/* The place of the directory's final slash rules most paths out before any comparison. */
static bool is_beneath(mj_str path, mj_str directory) {
  return !directory.len || (directory.len <= path.len && path.ptr[directory.len - 1] == '/' &&
                            mj_str_starts(path, directory));
}

/* Brings the cursor to the directory of `*path`, and leaves the file name there. */
static mj_status seek(mj_glob_cursor *cursor, const mj_globset *set, mj_str *path) {
  if (set->fold) {
    MJ_TRY(MJ_BUF_SET(&cursor->folded, *path));
    mj_buf_lower(&cursor->folded);
    *path = mj_buf_str(&cursor->folded);
  }
  if (cursor->set != set || cursor->pattern_count != set->patterns.count)
    MJ_TRY(start_at_root(cursor, set));

  while (!is_beneath(*path, (mj_str){cursor->directory.items, top(cursor)->directory}))
    cursor->levels.count--;
  const mj_glob_level *level = top(cursor);
  cursor->directory.count = level->directory;
  cursor->active.count = level->active;
  cursor->globstars.count = level->globstars;
  cursor->hits.count = level->hits;

  *path = mj_str_skip(*path, level->directory);
  for (size_t slash; (slash = mj_str_find(*path, '/')) < path->len;) {
    size_t active_from = cursor->active.count;
    MJ_TRY(advance(cursor, mj_str_first(*path, slash), MJ_GLOB_DIRECTORY, SIZE_MAX));
    MJ_TRY(mj_buf_add(&cursor->directory, mj_str_first(*path, slash + 1)));
    MJ_TRY(push_level(cursor, cursor->directory.count, active_from));
    *path = mj_str_skip(*path, slash + 1);
  }
  return MJ_OK;
}

static mj_status gather_hits(mj_glob_cursor *cursor, const mj_globset *set, mj_str path,
                             mj_match_mode mode, size_t enough) {
  if (!set->patterns.count) {
    cursor->set = NULL;
    cursor->hits.count = 0;
    return MJ_OK;
  }
  MJ_TRY(seek(cursor, set, &path));
  bool needs_name = mode == MJ_MATCH_PATH && cursor->hits.count < enough;
  return needs_name ? advance(cursor, path, MJ_GLOB_NAME, enough) : MJ_OK;
}

mj_status mj_glob_any(bool *out, mj_glob_cursor *cursor, const mj_globset *set, mj_str path) {
  MJ_TRY(gather_hits(cursor, set, path, MJ_MATCH_PATH, 1));
  *out = cursor->hits.count > 0;
  return MJ_OK;
}

mj_status mj_glob_first(uint32_t *out, mj_glob_cursor *cursor, const mj_globset *set, mj_str path,
                        mj_match_mode mode) {
  MJ_TRY(gather_hits(cursor, set, path, mode, SIZE_MAX));
  *out = MJ_GLOB_NONE;
  for (size_t i = 0; i < cursor->hits.count; i++) {
    uint32_t pattern = set->nodes.items[cursor->hits.items[i]].first_pattern;
    if (pattern < *out)
      *out = pattern;
  }
  return MJ_OK;
}

static int highest_first(const void *a, const void *b) {
  uint32_t left = *(const uint32_t *)a;
  uint32_t right = *(const uint32_t *)b;
  return (left < right) - (left > right);
}

mj_status mj_glob_all(mj_glob_cursor *cursor, const mj_globset *set, mj_str path,
                      mj_match_mode mode) {
  MJ_TRY(gather_hits(cursor, set, path, mode, SIZE_MAX));
  mj_glob_ids *found = &cursor->found;
  found->count = 0;
  for (size_t i = 0; i < cursor->hits.count; i++)
    for (uint32_t id = set->nodes.items[cursor->hits.items[i]].last_pattern; id != MJ_GLOB_NONE;
         id = set->patterns.items[id].earlier)
      MJ_TRY(MJ_PUSH(found, id));
  if (cursor->hits.count < 2)
    return MJ_OK;

  /* A pattern with a `**` can have matched at several depths. */
  MJ_SORT(found, highest_first);
  size_t kept = 1;
  for (size_t i = 1; i < found->count; i++)
    if (found->items[i] != found->items[kept - 1])
      found->items[kept++] = found->items[i];
  found->count = kept;
  return MJ_OK;
}

static bool holds(const uint32_t *ids, size_t from, size_t to, uint32_t id) {
  while (from < to && ids[from] != id)
    from++;
  return from < to;
}

bool mj_glob_may_match_beneath(const mj_glob_cursor *cursor, uint32_t pattern) {
  const mj_glob_level *level = top(cursor);
  uint32_t id = cursor->set->patterns.items[pattern].node;
  if (id == MJ_GLOB_NONE)
    return false;
  if (holds(cursor->hits.items, 0, level->hits, id))
    return true;
  while (!globstar_is_on(cursor, id) &&
         !holds(cursor->active.items, level->active_from, level->active, id)) {
    if (!id)
      return false;
    id = cursor->set->nodes.items[id].parent;
  }
  return true;
}

void mj_glob_cursor_free(mj_glob_cursor *cursor) {
  mj_buf_free(&cursor->directory);
  mj_buf_free(&cursor->folded);
  free(cursor->levels.items);
  free(cursor->active.items);
  free(cursor->globstars.items);
  free(cursor->hits.items);
  free(cursor->found.items);
  free(cursor->marks.items);
  *cursor = (mj_glob_cursor){0};
}
