/* What the repository interface answers with. Each is empty when zeroed and owns its strings. */
#pragma once

#include "base/buf.h"
#include "base/digest.h"
#include "base/warnings.h"

#define MJ_ATTRIBUTES_FILE ".gitattributes"
#define MJ_HEX_DIGITS "0123456789abcdefABCDEF"

/* An object's name, SHA-1 or SHA-256. Empty for no commit, which stands for the empty tree. */
typedef struct {
  char hex[65];
} mj_id;

typedef MJ_VEC(mj_id) mj_ids;

static inline void mj_ids_free(mj_ids *ids) {
  free(ids->items);
}

static inline bool mj_id_equal(const mj_id *a, const mj_id *b) {
  return strcmp(a->hex, b->hex) == 0;
}

/* False, with `out` unchanged, unless `hex` is a whole id, in either letter case. */
bool mj_id_read(mj_id *out, mj_str hex);

/* Empty for git's id of all zeros, and for any text that is not a whole id. */
mj_id mj_id_of_hex(mj_str hex);

mj_id mj_id_of_bytes(mj_str bytes);
mj_id mj_id_of_digest(mj_digester *digester);
mj_str mj_id_bytes(char room[MJ_SHA256_SIZE], const mj_id *id);

enum {
  MJ_MODE_TYPE = 0170000,
  MJ_MODE_TREE = 0040000,
  MJ_MODE_FILE = 0100000,
  MJ_MODE_LINK = 0120000,
  MJ_MODE_SUBMODULE = 0160000,
};

/* What a path holds in a commit, the index or the work tree. */
typedef struct {
  mj_id id;      /* empty where it is not known, as for a file that has not been hashed */
  uint32_t mode; /* 0 where the path is absent */
} mj_side;

typedef enum { MJ_UNTRACKED_NORMAL, MJ_UNTRACKED_ALL, MJ_UNTRACKED_NO } mj_untracked;

typedef enum {
  MJ_ADDED,
  MJ_MODIFIED,
  MJ_DELETED,
  MJ_RENAMED,
  MJ_TYPECHANGE,
  MJ_CONFLICTED,
  MJ_UNTRACKED,
} mj_change_status;

typedef struct {
  mj_str path;         /* ends in a slash only for a nested repository */
  mj_str renamed_from; /* also set where the new name has since been deleted */
  mj_change_status status;
  /* `before` is the old name's in a rename. An untracked file is not looked at, so its mode is just
   * MJ_MODE_FILE, even for a link. */
  mj_side before, after;
  /* Where git shows a whole untracked directory in place of this file, the length of that
   * directory's path; else 0. Unless the status is MJ_UNTRACKED, git shows the path as well. */
  size_t shown_as;
} mj_change;

/* The status that a change's two sides and its old name imply. */
mj_change_status mj_change_status_of(const mj_change *change);

/* The net change of a path that changed twice. One that came and went is a deletion of nothing. */
mj_change mj_change_join(const mj_change *first, const mj_change *second);

/* The repository gives them in byte order, with no path twice. */
typedef struct {
  MJ_VEC(mj_change) list;
  mj_warnings warnings;
  mj_arena arena;
} mj_changes;

/* The header of a commit object. */
typedef struct {
  mj_id id, tree;
  long long time, author_time; /* the committer's first; 0 where it is malformed, as for git */
  unsigned marks;              /* for a walk to use; 0 at first */
  size_t parent_count;
  mj_id parents[];
} mj_commit;

/* One entry of HEAD's reflog. An empty id stands for no commit, or one that is not known. */
typedef struct {
  mj_id from, to;
  long long time;
  mj_str message;
} mj_move;

typedef struct {
  MJ_VEC(mj_move) list;
  mj_buf text; /* holds the messages */
} mj_moves;

void mj_moves_free(mj_moves *moves);

typedef struct {
  mj_str path;
  mj_side side;
} mj_file;

typedef struct {
  MJ_VEC(mj_file) list;
  mj_arena arena;
} mj_files;

/* A classifier must know the attribute files and the submodules in advance. */
typedef enum { MJ_FILES_ALL, MJ_FILES_ATTRIBUTES_AND_SUBMODULES } mj_files_wanted;

static inline bool mj_files_want(mj_files_wanted wanted, mj_str path, uint32_t mode) {
  return wanted == MJ_FILES_ALL || mode == MJ_MODE_SUBMODULE ||
         mj_str_ends(path, MJ_STR("/" MJ_ATTRIBUTES_FILE)) ||
         mj_str_equal(path, MJ_STR(MJ_ATTRIBUTES_FILE));
}

/* Files come in index order. Of the stages of a conflict, "ours" is kept, as git does for
 * attributes. */
mj_status mj_files_add(mj_files *files, mj_file file, unsigned stage);
void mj_files_free(mj_files *files);

/* The file at `path`, or NULL. */
const mj_file *mj_files_find(const mj_files *files, mj_str path);

mj_status mj_changes_add(mj_changes *changes, mj_change change);
void mj_changes_free(mj_changes *changes);

/* The change at `path` in a sorted list, or NULL. */
mj_change *mj_changes_find(const mj_changes *changes, mj_str path);

typedef struct {
  mj_str path;
  size_t shown_as; /* the length of the outermost directory with nothing tracked in it, or 0 */
  /* The index has a file in place of that directory. git then shows nothing of it, unless it is
   * asked for all untracked files. */
  bool replaces_file;
} mj_untracked_file;

/* A status in git's three parts. A back end fills it in any order. */
typedef struct {
  mj_changes staged;   /* from HEAD to the index */
  mj_changes unstaged; /* from the index to the work tree; an intent to add comes from nothing */
  MJ_VEC(mj_untracked_file) untracked;
  /* Any directories that were listed, and have no attribute file. They need no second look. */
  mj_paths plain_directories;
  mj_warnings warnings;
  mj_arena arena;
} mj_status_parts;

mj_status mj_status_parts_add_untracked(mj_status_parts *parts, mj_untracked_file file);
void mj_status_parts_free(mj_status_parts *parts);
