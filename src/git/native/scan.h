/* The walk over the work tree, on several threads where it is large. */
#pragma once

#include "git/content.h"
#include "git/ignore.h"
#include "git/native/native.h"

typedef enum {
  MJ_ENTRY_CLEAN,
  MJ_ENTRY_CHANGED,
  MJ_ENTRY_GONE,
  MJ_ENTRY_SUSPECT, /* only its content can tell */
} mj_freshness;

/* Which parts of a file's status the repository trusts. */
typedef struct {
  mj_mode_trust modes;
  bool ctime, details;
  time_t before; /* a file changed at this time or later may have changed again unnoticed */
} mj_trust;

mj_trust mj_trust_of(const mj_config *config, const mj_index *index);

mj_freshness mj_freshness_of(const mj_index_entry *entry, const struct stat *info,
                             const mj_trust *trust);

/* What is on disk in place of an index entry. */
typedef struct {
  uint16_t mode;     /* 0 where there is nothing */
  uint8_t freshness; /* an mj_freshness */
} mj_scanned_file;

typedef struct {
  const mj_repo *repo;
  const mj_index *index;
  const mj_ignore *ignore; /* what applies where no .gitignore decides */
  bool with_untracked;
  mj_trust trust;
  mj_scanned_file *files; /* receives one for each entry; zeroed by the caller */
} mj_scan;

/* Judges every entry, and adds the untracked files to `out`. */
mj_status mj_scan_run(mj_status_parts *out, const mj_scan *scan);
