#include "git/native/index.h"

#include "base/file.h"
#include "base/path.h"

enum { HEADER_SIZE = 12, RECORD_SIZE = sizeof(uint32_t) * MJ_FIELDS + MJ_SHA1_SIZE + 2 };
enum { ASSUME_UNCHANGED = 0x8000, EXTENDED = 0x4000, STAGE_SHIFT = 12, LENGTH_MASK = 0x0fff };
enum { SKIP_WORKTREE = 0x4000, INTENT_TO_ADD = 0x2000 };

/* Version 4 and the cache tree store a path as an addition to another, so a small file could stand
 * for paths without end. Anything this long is left to git. */
enum { LONGEST_PATH = 4096 };

static mj_status corrupt(const char *fault) {
  return MJ_FAIL(MJ_IO, "the git index is corrupt: %s", fault);
}

static mj_status check_length(size_t length) {
  if (length > LONGEST_PATH)
    return MJ_FAIL(MJ_UNSUPPORTED, "the index holds a path of more than %d bytes", LONGEST_PATH);
  return MJ_OK;
}

static mj_status take(mj_str *out, mj_str *rest, size_t count) {
  if (rest->len < count)
    return corrupt("it is cut short");
  *out = mj_str_first(*rest, count);
  *rest = mj_str_skip(*rest, count);
  return MJ_OK;
}

/* Takes the bytes before `end`, and then that byte. */
static mj_status take_until(mj_str *out, mj_str *rest, char end) {
  MJ_TRY(take(out, rest, mj_str_find(*rest, end) + 1));
  out->len--;
  return MJ_OK;
}

static unsigned load_be16(const char *bytes) {
  return (unsigned)(unsigned char)bytes[0] << 8 | (unsigned char)bytes[1];
}

/* Version 4: how many bytes to drop from the previous path, then what to add to it. */
static mj_status take_compressed_path(mj_str *out, mj_index *index, mj_str *rest, mj_str previous) {
  size_t dropped = 0;
  for (bool more = true; more;) {
    mj_str byte;
    MJ_TRY(take(&byte, rest, 1));
    more = byte.ptr[0] & 0x80;
    dropped = (dropped << 7 | (size_t)(byte.ptr[0] & 0x7f)) + more;
    if (dropped > previous.len)
      return corrupt("a path does not follow from the one before it");
  }
  mj_str added;
  MJ_TRY(take_until(&added, rest, '\0'));
  return MJ_ARENA_JOIN(out, &index->paths, mj_str_first(previous, previous.len - dropped), added);
}

static mj_status take_entry(mj_index_entry *entry, mj_index *index, mj_str *rest, uint32_t version,
                            mj_str previous) {
  mj_str record, more;
  MJ_TRY(take(&record, rest, RECORD_SIZE));
  unsigned flags = load_be16(record.ptr + RECORD_SIZE - 2);
  unsigned more_flags = 0;
  if (flags & EXTENDED) {
    MJ_TRY(take(&more, rest, 2));
    more_flags = load_be16(more.ptr);
    if (more_flags & ~(unsigned)(SKIP_WORKTREE | INTENT_TO_ADD))
      return corrupt("an entry has unknown flags");
  }
  *entry = (mj_index_entry){.record = record.ptr,
                            .stage = flags >> STAGE_SHIFT & 3,
                            .assume_unchanged = flags & ASSUME_UNCHANGED,
                            .skip_worktree = more_flags & SKIP_WORKTREE,
                            .intent_to_add = more_flags & INTENT_TO_ADD};
  if (version == 4) {
    MJ_TRY(take_compressed_path(&entry->path, index, rest, previous));
  } else {
    MJ_TRY(take_until(&entry->path, rest, '\0'));
    MJ_TRY(take(&more, rest, (8 - (size_t)(rest->ptr - record.ptr) % 8) % 8));
  }
  if ((flags & LENGTH_MASK) != (entry->path.len < LENGTH_MASK ? entry->path.len : LENGTH_MASK))
    return corrupt("a path has not the length that its entry gives");
  return check_length(entry->path.len);
}

/* The scan relies on the order, and opens the paths. */
static mj_status check_entries(const mj_index *index) {
  for (size_t i = 0; i < index->entries.count; i++) {
    const mj_index_entry *entry = &index->entries.items[i];
    mj_str path = entry->path;
    if (!path.len || path.ptr[0] == '/' || mj_path_is_directory(path) || mj_path_climbs(path))
      return corrupt("a path is not one of the work tree");
    uint32_t type = mj_entry_type(entry);
    if (type != MJ_MODE_FILE && type != MJ_MODE_LINK && type != MJ_MODE_SUBMODULE)
      return corrupt("an entry has an unknown mode");
    int order = i ? mj_str_compare(entry[-1].path, path) : -1;
    if (order > 0 || (order == 0 && (!entry[-1].stage || entry[-1].stage >= entry->stage)))
      return corrupt("its entries are out of order");
  }
  return MJ_OK;
}

static mj_status take_count(size_t *out, mj_str *rest, char end) {
  mj_str digits;
  MJ_TRY(take_until(&digits, rest, end));
  if (!digits.len || digits.len > 9 || mj_str_span(digits, "0123456789") != digits.len)
    return corrupt("its cache tree has a bad count");
  *out = strtoul(digits.ptr, NULL, 10);
  return MJ_OK;
}

/* A directory, then its subdirectories. One with a negative count of entries has no known tree.
 * Each level adds a slash, so the limit on a path's length also bounds the recursion. */
static mj_status take_cached_tree(mj_index *index, mj_str *rest, const mj_str *parent) {
  mj_cached_tree tree = {.directory = MJ_STR("")};
  mj_str name, id;
  size_t subdirectories;
  MJ_TRY(take_until(&name, rest, '\0'));
  if (parent)
    MJ_TRY(MJ_ARENA_JOIN(&tree.directory, &index->paths, *parent, name, MJ_STR("/")));
  MJ_TRY(check_length(tree.directory.len));
  bool known = !mj_str_take(rest, MJ_STR("-"));
  MJ_TRY(take_count(&tree.entries, rest, ' '));
  MJ_TRY(take_count(&subdirectories, rest, '\n'));
  if (known) {
    MJ_TRY(take(&id, rest, MJ_SHA1_SIZE));
    tree.id = id.ptr;
    MJ_TRY(MJ_PUSH(&index->trees, tree));
  }
  while (subdirectories--)
    MJ_TRY(take_cached_tree(index, rest, &tree.directory));
  return MJ_OK;
}

static mj_status take_extension(mj_index *index, mj_str *rest) {
  mj_str header, data;
  MJ_TRY(take(&header, rest, 8));
  MJ_TRY(take(&data, rest, mj_load_be32(header.ptr + 4)));
  if (mj_str_starts(header, MJ_STR("TREE")))
    return take_cached_tree(index, &data, NULL);
  if (mj_str_starts(header, MJ_STR("link")))
    return MJ_FAIL(MJ_UNSUPPORTED, "the index is split");
  if (mj_str_starts(header, MJ_STR("sdir")))
    return MJ_FAIL(MJ_UNSUPPORTED, "the index is sparse");
  if (header.ptr[0] < 'A' || header.ptr[0] > 'Z')
    return MJ_FAIL(MJ_UNSUPPORTED, "the index has an unknown mandatory extension");
  return MJ_OK;
}

/* git does not check this before a status. But a changed byte can hide a change, so we do. */
static mj_status take_checksum(mj_str *rest) {
  static const char skipped[MJ_SHA1_SIZE] = {0}; /* index.skipHash */
  if (rest->len < HEADER_SIZE + MJ_SHA1_SIZE)
    return corrupt("it is cut short");
  rest->len -= MJ_SHA1_SIZE;
  if (memcmp(rest->ptr + rest->len, skipped, MJ_SHA1_SIZE) == 0)
    return MJ_OK;
  unsigned char digest[MJ_SHA1_SIZE];
  mj_digest(digest, MJ_SHA1_SIZE, *rest);
  return memcmp(rest->ptr + rest->len, digest, MJ_SHA1_SIZE) == 0
             ? MJ_OK
             : corrupt("its checksum does not match");
}

mj_status mj_index_parse(mj_index *index) {
  mj_str rest = mj_buf_str(&index->bytes);
  mj_str header;
  MJ_TRY(take_checksum(&rest));
  MJ_TRY(take(&header, &rest, HEADER_SIZE));
  uint32_t version = mj_load_be32(header.ptr + 4);
  size_t count = mj_load_be32(header.ptr + 8);
  if (!mj_str_starts(header, MJ_STR("DIRC")))
    return corrupt("it lacks the signature");
  if (version < 2 || version > 4)
    return MJ_FAIL(MJ_UNSUPPORTED, "the index has version %u", (unsigned)version);
  if (count > rest.len / RECORD_SIZE)
    return corrupt("it is cut short");

  MJ_TRY(MJ_RESERVE(&index->entries, count));
  for (mj_str previous = MJ_STR(""); index->entries.count < count; index->entries.count++) {
    mj_index_entry *entry = &index->entries.items[index->entries.count];
    MJ_TRY(take_entry(entry, index, &rest, version, previous));
    previous = entry->path;
  }
  /* This comes before the entries are checked, as those of a split or sparse index would fail. */
  while (rest.len)
    MJ_TRY(take_extension(index, &rest));
  MJ_SORT(&index->trees, mj_str_order);
  return check_entries(index);
}

mj_status mj_index_read(mj_index *index, const char *path) {
  struct stat info;
  mj_status status = mj_file_read(&index->bytes, AT_FDCWD, path, (mj_read_options){.info = &info});
  if (status == MJ_MISSING)
    return MJ_OK;
  if (status)
    return MJ_FAIL(status, "the git index: %s", mj_error_message());
  index->written_at = info.st_mtime;
  return mj_index_parse(index);
}

void mj_index_free(mj_index *index) {
  free(index->entries.items);
  free(index->trees.items);
  mj_buf_free(&index->bytes);
  mj_arena_free(&index->paths);
  *index = (mj_index){0};
}

size_t mj_index_seek(const mj_index *index, mj_index_range range, mj_str name) {
  while (range.from < range.to) {
    size_t middle = range.from + (range.to - range.from) / 2;
    if (mj_str_compare(mj_str_skip(index->entries.items[middle].path, range.skip), name) < 0)
      range.from = middle + 1;
    else
      range.to = middle;
  }
  return range.from;
}

mj_index_range mj_index_subdirectory(const mj_index *index, mj_index_range range) {
  mj_str name = mj_str_skip(index->entries.items[range.from].path, range.skip);
  size_t slash = mj_str_find(name, '/');
  if (slash == name.len)
    return (mj_index_range){range.from, range.from, range.skip};
  name.len = slash + 1;
  size_t end = range.from + 1;
  while (end < range.to) {
    size_t middle = end + (range.to - end) / 2;
    if (mj_str_starts(mj_str_skip(index->entries.items[middle].path, range.skip), name))
      end = middle + 1;
    else
      range.to = middle;
  }
  return (mj_index_range){range.from, end, range.skip + name.len};
}

const mj_cached_tree *mj_index_cached_tree(const mj_index *index, mj_str directory) {
  if (!index->trees.count)
    return NULL;
  return bsearch(&directory, index->trees.items, index->trees.count, sizeof *index->trees.items,
                 mj_str_order);
}
