/* The five declarations, each read into rules, and the layout: the one resolver of where things are
 * under .ai/, for the classifier, the writers and the doctor. */
#pragma once

#include "declare/rules.h"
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

#define MJ_MANIFEST ".ai/manifest.yaml"

/* What is in MJ_PLACE_STATE. */
#define MJ_OPEN_SESSIONS "sessions-open"
#define MJ_BASELINES "baselines"
#define MJ_OPEN_SESSION "session-current.yaml"

typedef enum {
  MJ_PLACE_SCOPE,
  MJ_PLACE_POLICY,
  MJ_PLACE_SESSIONS, /* from here on they are directories that are written to */
  MJ_PLACE_CHECKPOINTS,
  MJ_PLACE_HANDOVERS,
  MJ_PLACE_STATE,
  MJ_PLACES,
} mj_place_name;

typedef struct {
  mj_str path;    /* root-relative, and for a directory with its links followed; empty if refused */
  mj_str refusal; /* why it is not safe to use */
  size_t line;    /* of the manifest, or 0 for a default */
  bool is_linked; /* a symbolic link has led it elsewhere */
} mj_place;

typedef struct {
  mj_place places[MJ_PLACES];
  mj_place default_sessions[2]; /* without a manifest and with one; not yet confined */
  mj_warnings warnings;         /* each refusal is one too */
  mj_declaration manifest;
  mj_declaration committed; /* HEAD's manifest, once it has been needed */
  mj_warnings unheard;      /* about that one */
  mj_reader reader;
  mj_arena arena;
  mj_buf scratch;
} mj_layout;

/* That of `commit`, or with NULL of the work tree. `out` must be freed even after a failure. */
mj_status mj_layout_resolve(mj_layout *out, mj_repo *repo, const mj_id *commit);

void mj_layout_free(mj_layout *layout);

mj_status mj_declarations_read(mj_rules *rules, mj_repo *repo, const mj_id *commit);

/* Two commits with the same fingerprint have the same declarations and the same submodules. */
mj_status mj_fingerprint(unsigned char out[MJ_SHA1_SIZE], mj_repo *repo, const mj_id *commit);
