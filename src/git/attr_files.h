/* Finding a repository's attribute files. Tracked ones are read at once. Any directory may hold an
 * untracked one, so each is looked into when a path in it is first asked about. */
#pragma once

#include "base/file.h"
#include "git/attr.h"
#include "git/repo.h"

#define MJ_LARGEST_DECLARATION (8 * MJ_MIB)

typedef struct {
  mj_attrs attrs;
  mj_files special; /* the attribute files and submodules of the commit, or of the index */
  mj_warnings *warnings;
  /* Directories whose file could not be read whole. A line that is missing might have overridden
   * any other, so no attribute is known beneath them. */
  mj_paths unknown;

  bool complete;  /* no directory is left to look into */
  mj_str root;    /* with a final slash */
  mj_map visited; /* directories, to how far they were read */
  mj_buf settled; /* a directory that is known to need no reading, */
  bool is_absent; /* and whether that is because it does not exist */
  mj_buf path, text;
} mj_attr_files;

/* Those of `commit`, or of the work tree where that is NULL. `warnings` must outlive `files`; the
 * repository need not. */
mj_status mj_attr_files_open(mj_attr_files *files, mj_repo *repo, const mj_id *commit,
                             size_t most_lines, mj_warnings *warnings);

/* Adds the user's file and the system's. One that only git can find is MJ_UNSUPPORTED if
 * `is_exact`, and else is left out. */
mj_status mj_attr_files_add_global(mj_attr_files *files, mj_repo *repo, bool is_exact);

/* Reads the files of `directory` and of those above it. */
mj_status mj_attr_files_reach(mj_attr_files *files, mj_str directory);

/* Reads those beneath it too. */
mj_status mj_attr_files_reach_all(mj_attr_files *files, mj_str directory);

/* Whether the attributes of `path` are known; for a directory, of all beneath it. */
bool mj_attr_files_know(const mj_attr_files *files, mj_str path);

void mj_attr_files_free(mj_attr_files *files);
