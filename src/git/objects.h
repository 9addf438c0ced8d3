/* Commits, tags and trees, parsed from the bytes that either back end reads. A tree that is given
 * out stays valid until mj_objects_trim. */
#pragma once

#include "git/backend.h"

typedef struct {
  mj_str name;
  mj_str id; /* raw */
  uint32_t mode;
} mj_tree_entry;

/* The entries are sorted by name, a directory's as if it ended in a slash. */
typedef struct {
  mj_str id; /* raw; empty where the tree stands for no commit or no directory */
  size_t count;
  mj_tree_entry entries[];
} mj_tree;

/* A NUL follows `text`. MJ_IO where the tree or a parent is no id. */
mj_status mj_commit_parse(mj_commit **out, mj_arena *arena, const mj_id *id, mj_str text);

/* Replaces the id of a tag with that of the object which it points to. */
mj_status mj_tag_follow(mj_id *id, mj_str text);

/* Notes a tree that has no attribute file or submodule at any depth. */
mj_status mj_tree_note_ordinary(mj_cache *cache, mj_str raw_id);

/* Bounds the memory of a long run of questions. Each question calls it before it holds a tree. */
void mj_objects_trim(mj_repo *repo);

/* An empty commit, like a NULL entry, gives an empty tree. */
mj_status mj_tree_of_commit(const mj_tree **out, mj_repo *repo, const mj_id *commit);
mj_status mj_tree_of_entry(const mj_tree **out, mj_repo *repo, const mj_tree_entry *entry);

/* Says that the trees in `tree` are about to be opened, but those with a raw id in `except`. */
mj_status mj_tree_read_ahead(mj_repo *repo, const mj_tree *tree, const mj_map *except);

static inline bool mj_tree_entry_is_tree(const mj_tree_entry *entry) {
  return entry->mode == MJ_MODE_TREE;
}

/* Absent for a NULL entry. */
static inline mj_side mj_tree_entry_side(const mj_tree_entry *entry) {
  return entry ? (mj_side){mj_id_of_bytes(entry->id), entry->mode} : (mj_side){0};
}

/* Appends an entry's name to `path`, and a slash if it is a directory. */
mj_status mj_tree_path_add(mj_buf *path, const mj_tree_entry *entry);
