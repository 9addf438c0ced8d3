/* The walk over the work tree, on several threads where it is large. */
#ifndef MJ_GIT_NATIVE_SCAN_H
#define MJ_GIT_NATIVE_SCAN_H

#include "git/ignore.h"
#include "git/native/freshness.h"
#include "git/repo.h"

typedef struct {
  const mj_repo *repo;
  const mj_index *index;
  const mj_ignore *ignore; /* what applies where no .gitignore decides */
  mj_untracked untracked;
  mj_trust trust;
  uint8_t *freshness; /* receives an mj_freshness for each entry; zeroed by the caller */
} mj_scan;

/* Judges every entry, and adds the untracked files to `out`. */
mj_status mj_scan_run(mj_changes *out, const mj_scan *scan);

/* Adds an ignore file, if it exists. One that cannot be read is a warning, as it is to git. */
mj_status mj_scan_read_ignore_file(mj_ignore *ignore, int directory, mj_str path, bool no_follow,
                                   mj_warnings *warnings);

#endif
