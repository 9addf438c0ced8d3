/* What the repository interface answers with. Each is empty when zeroed and owns its strings. */
#ifndef MJ_GIT_ANSWERS_H
#define MJ_GIT_ANSWERS_H

#include "base/buf.h"
#include "base/warnings.h"

#define MJ_ATTRIBUTES_FILE ".gitattributes"

/* An object's name, SHA-1 or SHA-256. Empty for no commit, which stands for the empty tree. */
typedef struct {
  char hex[65];
} mj_id;

typedef MJ_VEC(mj_id) mj_ids;

typedef struct {
  mj_id commit;
  mj_buf branch; /* empty when HEAD is detached */
} mj_head;

typedef enum { MJ_UNTRACKED_NORMAL, MJ_UNTRACKED_ALL, MJ_UNTRACKED_NO } mj_untracked;

typedef struct {
  mj_str path; /* ends in a slash only for a nested repository */
  mj_str renamed_from;
  /* Where git shows a whole untracked directory in place of this file, the length of that
   * directory's path; else 0. */
  size_t shown_as;
} mj_change;

/* In no order, and a path may come twice. */
typedef struct {
  MJ_VEC(mj_change) list;
  mj_warnings warnings;
  mj_arena arena;
} mj_changes;

typedef struct {
  mj_str path;
  mj_id id;
  bool is_submodule;
} mj_file;

typedef struct {
  MJ_VEC(mj_file) list;
  mj_arena arena;
} mj_files;

/* Landmarks are what a classifier must know in advance: attribute files and submodules. */
typedef enum { MJ_FILES_ALL, MJ_FILES_LANDMARKS } mj_files_wanted;

static inline bool mj_files_want(mj_files_wanted wanted, mj_str path, bool is_submodule) {
  return wanted == MJ_FILES_ALL || is_submodule ||
         mj_str_ends(path, MJ_STR("/" MJ_ATTRIBUTES_FILE)) ||
         mj_str_equal(path, MJ_STR(MJ_ATTRIBUTES_FILE));
}

/* Files come in index order. Of the stages of a conflict, "ours" is kept, as git does for
 * attributes. */
mj_status mj_files_add(mj_files *files, mj_file file, unsigned stage);
void mj_files_free(mj_files *files);

mj_status mj_changes_add(mj_changes *changes, mj_change change);
void mj_changes_free(mj_changes *changes);

#endif
