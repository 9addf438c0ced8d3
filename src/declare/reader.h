/* Reading a declaration from the work tree or a commit, and confining the paths that it names. */
#ifndef MJ_DECLARE_READER_H
#define MJ_DECLARE_READER_H

#include "declare/yaml.h"
#include "git/repo.h"

/* Sets `out` to where the root-relative `path` really is, again relative to the root, and empty for
 * the root itself. It need not exist. MJ_REFUSED where that is outside the work tree or inside a
 * git directory. Without `follow_links` the path is judged as text alone. */
mj_status mj_confine(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links);

/* The same for a directory of records, which also may not be the root. */
mj_status mj_confine_store(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links);

typedef struct {
  mj_repo *repo;
  const mj_id *commit; /* NULL for the work tree */
  mj_warnings *warnings;
} mj_reader;

typedef struct {
  mj_yaml yaml;
  bool exists, is_skipped;
  const char *consequence;
  mj_buf real_file; /* where its links lead, if that is in the work tree */
} mj_declaration;

/* `file` is root-relative, ends in a NUL and must outlive `out`. A faulty file gives no document,
 * and a warning that ends with `consequence`. `out` must be freed even after a failure. */
mj_status mj_declaration_read(mj_declaration *out, const mj_reader *reader, mj_str file,
                              const char *consequence);

void mj_declaration_free(mj_declaration *declaration);

#endif
