#include "git/objects.h"

/* The cache may hold this much, and a few of its largest trees besides: one huge directory must not
 * be read again for each question. */
#define MOST_CACHED_BYTES (4 * MJ_MIB)
enum { LARGEST_TREES_KEPT = 4 };

static const mj_tree empty_tree = {{"", 0}, 0};

static mj_status corrupt(mj_id id) {
  return MJ_FAIL(MJ_IO, "cannot read the repository: %s is corrupt", id.hex);
}

mj_object_type mj_take_object_type(mj_str *text) {
  static const char *const names[] = {"", "commit ", "tree ", "blob ", "tag "};
  mj_object_type type = MJ_OBJECT_TAG;
  while (!mj_str_take(text, mj_str_of(names[type])))
    type--;
  return type;
}

static mj_status read_object(mj_buf *out, mj_repo *repo, const mj_id *id, mj_object_type type,
                             mj_read_options options) {
  MJ_ASK(repo, read_object, out, repo, id, type, options);
  return MJ_OK;
}

mj_status mj_repo_read_blob(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit) {
  return read_object(out, repo, id, MJ_OBJECT_BLOB, (mj_read_options){.limit = limit});
}

mj_status mj_repo_read_blob_start(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit) {
  mj_read_options options = {.limit = limit, .head_only = true};
  return read_object(out, repo, id, MJ_OBJECT_BLOB, options);
}

void mj_objects_trim(mj_repo *repo) {
  mj_object_cache *cache = &repo->cache.objects;
  if (cache->bytes > MOST_CACHED_BYTES + LARGEST_TREES_KEPT * cache->largest_tree)
    mj_object_cache_free(cache);
}

/* Takes a line "LABEL ID" from the front of `text`. */
static bool take_id(mj_id *out, mj_str *text, mj_str label) {
  mj_str rest = *text;
  mj_str hex;
  if (!mj_str_take(&rest, label) || !mj_str_next(&hex, &rest, '\n') || !mj_id_read(out, hex))
    return false;
  *text = rest;
  return true;
}

/* From "ROLE NAME <ADDRESS> TIME ZONE". The name may hold a ">" too. */
static long long time_of(mj_str role, mj_str text) {
  for (mj_str line; mj_str_next(&line, &text, '\n') && line.len;) {
    if (!mj_str_starts(line, role))
      continue;
    size_t start = line.len;
    while (start && line.ptr[start - 1] != '>')
      start--;
    mj_str stamp = mj_str_trim(mj_str_skip(line, start), " \t\r");
    return start && stamp.len ? strtoll(stamp.ptr, NULL, 10) : 0;
  }
  return 0;
}

mj_status mj_commit_parse(mj_commit **out, mj_arena *arena, const mj_id *id, mj_str text) {
  mj_id tree, parent;
  if (!take_id(&tree, &text, MJ_STR("tree ")))
    return corrupt(*id);
  size_t count = 0;
  mj_str rest = text;
  while (take_id(&parent, &rest, MJ_STR("parent ")))
    count++;
  if (mj_str_starts(rest, MJ_STR("parent ")))
    return corrupt(*id);
  mj_commit *commit = mj_arena_alloc(arena, sizeof *commit + count * sizeof parent);
  if (!commit)
    return MJ_NO_MEMORY;
  *commit = (mj_commit){*id, tree, time_of(MJ_STR("committer "), rest),
                        time_of(MJ_STR("author "), rest), .parent_count = count};
  for (size_t i = 0; i < count; i++)
    take_id(&commit->parents[i], &text, MJ_STR("parent "));
  *out = commit;
  return MJ_OK;
}

mj_status mj_tag_follow(mj_id *id, mj_str text) {
  return take_id(id, &text, MJ_STR("object ")) ? MJ_OK : corrupt(*id);
}

static mj_status load_commit(const mj_commit **out, mj_repo *repo, const mj_id *id) {
  mj_object_cache *cache = &repo->cache.objects;
  *out = mj_map_get(&cache->commits, mj_str_of(id->hex));
  if (*out)
    return MJ_OK;
  MJ_SCOPED(mj_buf) bytes = {0};
  mj_commit *commit;
  MJ_TRY(read_object(&bytes, repo, id, MJ_OBJECT_COMMIT, (mj_read_options){0}));
  MJ_TRY(mj_commit_parse(&commit, &cache->arena, id, mj_buf_str(&bytes)));
  cache->bytes += sizeof *commit + commit->parent_count * sizeof *id;
  *out = commit;
  return mj_map_put(&cache->commits, mj_str_of(commit->id.hex), commit);
}

mj_status mj_repo_commit(const mj_commit **out, mj_repo *repo, const mj_id *id) {
  mj_objects_trim(repo);
  return load_commit(out, repo, id);
}

/* Old trees hold such modes as 100664, which git reads as the nearest that it still writes. */
static uint32_t canonical_mode(uint32_t mode) {
  uint32_t type = mode & MJ_MODE_TYPE;
  if (type == MJ_MODE_FILE)
    return type | (mode & 0100 ? 0755 : 0644);
  return type == MJ_MODE_TREE || type == MJ_MODE_LINK ? type : MJ_MODE_SUBMODULE;
}

/* An entry is the mode in octal, a space, the name, a NUL and the raw id. */
static bool take_entry(mj_tree_entry *out, mj_str *bytes, size_t id_size) {
  uint32_t mode = 0;
  size_t digits = 0;
  for (; digits < bytes->len && bytes->ptr[digits] >= '0' && bytes->ptr[digits] <= '7'; digits++)
    mode = mode << 3 | (uint32_t)(bytes->ptr[digits] - '0');
  mj_str rest = mj_str_skip(*bytes, digits);
  mj_str name;
  if (!digits || !mj_str_take(&rest, MJ_STR(" ")) || !mj_str_next(&name, &rest, '\0') ||
      !name.len || mj_str_has(name, '/') || rest.len < id_size)
    return false;
  *out = (mj_tree_entry){name, mj_str_first(rest, id_size), canonical_mode(mode)};
  *bytes = mj_str_skip(rest, id_size);
  return true;
}

static mj_status add_tree(const mj_tree **out, mj_object_cache *cache, mj_str raw_id,
                          mj_str bytes) {
  size_t count = 0;
  mj_str rest = bytes;
  for (mj_tree_entry entry; take_entry(&entry, &rest, raw_id.len);)
    count++;
  if (rest.len)
    return corrupt(mj_id_of_bytes(raw_id));
  size_t size = sizeof(mj_tree) + count * sizeof(mj_tree_entry);
  cache->bytes += size + bytes.len;
  if (cache->largest_tree < size + bytes.len)
    cache->largest_tree = size + bytes.len;
  mj_tree *tree = mj_arena_alloc(&cache->arena, size);
  if (!tree)
    return MJ_NO_MEMORY;
  MJ_TRY(mj_arena_copy(&bytes, &cache->arena, bytes));
  MJ_TRY(mj_arena_copy(&tree->id, &cache->arena, raw_id));
  for (; tree->count < count; tree->count++)
    take_entry(&tree->entries[tree->count], &bytes, raw_id.len);
  *out = tree;
  return mj_map_put(&cache->trees, tree->id, tree);
}

static mj_status load_tree(const mj_tree **out, mj_repo *repo, mj_str raw_id) {
  *out = mj_map_get(&repo->cache.objects.trees, raw_id);
  if (*out)
    return MJ_OK;
  mj_id id = mj_id_of_bytes(raw_id);
  MJ_SCOPED(mj_buf) bytes = {0};
  MJ_TRY(read_object(&bytes, repo, &id, MJ_OBJECT_TREE, (mj_read_options){0}));
  return add_tree(out, &repo->cache.objects, raw_id, mj_buf_str(&bytes));
}

static mj_status keep_tree(mj_repo *repo, const mj_id *id, mj_str bytes) {
  char room[MJ_SHA256_SIZE];
  const mj_tree *kept;
  return add_tree(&kept, &repo->cache.objects, mj_id_bytes(room, id), bytes);
}

mj_status mj_tree_read_ahead(mj_repo *repo, const mj_tree *tree, const mj_map *except) {
  if (repo->native) /* only git is quicker for being asked for many at once */
    return MJ_OK;
  MJ_SCOPED(mj_ids) unread = {0};
  for (size_t i = 0; i < tree->count; i++) {
    mj_str id = tree->entries[i].id;
    if (mj_tree_entry_is_tree(&tree->entries[i]) && !mj_map_get(except, id) &&
        !mj_map_get(&repo->cache.objects.trees, id))
      MJ_TRY(MJ_PUSH(&unread, mj_id_of_bytes(id)));
  }
  return unread.count > 1 ? mj_command_read_trees(repo, &unread, keep_tree) : MJ_OK;
}

mj_status mj_tree_of_commit(const mj_tree **out, mj_repo *repo, const mj_id *commit) {
  *out = &empty_tree;
  if (!commit->hex[0])
    return MJ_OK;
  const mj_commit *parsed;
  char room[MJ_SHA256_SIZE];
  MJ_TRY(load_commit(&parsed, repo, commit));
  return load_tree(out, repo, mj_id_bytes(room, &parsed->tree));
}

mj_status mj_tree_of_entry(const mj_tree **out, mj_repo *repo, const mj_tree_entry *entry) {
  *out = &empty_tree;
  return entry ? load_tree(out, repo, entry->id) : MJ_OK;
}

mj_status mj_tree_note_ordinary(mj_cache *cache, mj_str raw_id) {
  MJ_TRY(mj_arena_copy(&raw_id, &cache->arena, raw_id));
  return mj_map_put(&cache->ordinary_trees, raw_id, cache);
}
