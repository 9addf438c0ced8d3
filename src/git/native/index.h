/* git's index file, versions 2 to 4. Nothing in it is trusted until it has been checked. */
#pragma once

#include <time.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/digest.h"
#include "base/hash.h"
#include "git/answers.h"

/* The 32-bit fields that an entry starts with, in their order. */
typedef enum {
  MJ_FIELD_CTIME,
  MJ_FIELD_CTIME_NS,
  MJ_FIELD_MTIME,
  MJ_FIELD_MTIME_NS,
  MJ_FIELD_DEVICE,
  MJ_FIELD_INODE,
  MJ_FIELD_MODE,
  MJ_FIELD_UID,
  MJ_FIELD_GID,
  MJ_FIELD_SIZE,
  MJ_FIELDS,
} mj_index_field;

typedef struct {
  mj_str path;        /* a NUL follows it */
  const char *record; /* in the file's bytes */
  uint8_t stage;      /* 0 unless it is in conflict */
  bool assume_unchanged, skip_worktree, intent_to_add;
} mj_index_entry;

/* A directory whose entries are known to make up a certain tree. */
typedef struct {
  mj_str directory;
  size_t entries;
  const char *id;
} mj_cached_tree;

/* A zeroed one is empty. */
typedef struct {
  MJ_VEC(mj_index_entry) entries; /* by path, then stage */
  MJ_VEC(mj_cached_tree) trees;   /* by directory */
  time_t written_at;
  mj_buf bytes;
  mj_arena paths;
} mj_index;

/* Where there is no file the index is empty. MJ_IO for a corrupt one, and MJ_UNSUPPORTED for one
 * that needs an extension which is not read here. */
mj_status mj_index_read(mj_index *index, const char *path);

/* Reads index->bytes. */
mj_status mj_index_parse(mj_index *index);

void mj_index_free(mj_index *index);

/* A run of entries whose paths all begin with the same `skip` bytes. */
typedef struct {
  size_t from, to, skip;
} mj_index_range;

/* The first entry of the range whose path, past the shared bytes, does not sort before `name`. */
size_t mj_index_seek(const mj_index *index, mj_index_range range, mj_str name);

/* The run of entries, starting at range.from, that lie in the same subdirectory as that entry. It
 * is empty where the entry lies in none. */
mj_index_range mj_index_subdirectory(const mj_index *index, mj_index_range range);

/* NULL where the directory's tree is not known. */
const mj_cached_tree *mj_index_cached_tree(const mj_index *index, mj_str directory);

/* Whether it is a further stage of the conflict before it. */
static inline bool mj_index_repeats_path(const mj_index *index, const mj_index_entry *entry) {
  return entry->stage && entry > index->entries.items && mj_str_equal(entry[-1].path, entry->path);
}

static inline uint32_t mj_entry_field(const mj_index_entry *entry, mj_index_field field) {
  return mj_load_be32(entry->record + sizeof(uint32_t) * field);
}

static inline uint32_t mj_entry_type(const mj_index_entry *entry) {
  return mj_entry_field(entry, MJ_FIELD_MODE) & MJ_MODE_TYPE;
}

static inline mj_str mj_entry_id(const mj_index_entry *entry) {
  return (mj_str){entry->record + sizeof(uint32_t) * MJ_FIELDS, MJ_SHA1_SIZE};
}

static inline mj_side mj_entry_side(const mj_index_entry *entry) {
  return (mj_side){mj_id_of_bytes(mj_entry_id(entry)), mj_entry_field(entry, MJ_FIELD_MODE)};
}
