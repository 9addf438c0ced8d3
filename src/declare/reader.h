/* Reading a declaration file from the work tree or from a commit. */
#ifndef MJ_DECLARE_READER_H
#define MJ_DECLARE_READER_H

#include "declare/yaml.h"
#include "git/repo.h"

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
