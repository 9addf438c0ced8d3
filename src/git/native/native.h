/* What the parts of the native back end share. Each gives MJ_UNSUPPORTED where git may see
 * something else, as with a config or a ref that cannot be read. */
#pragma once

#include "git/backend.h"
#include "git/environment.h"
#include "git/native/index.h"

enum { MJ_SHA1_HEX_SIZE = 2 * MJ_SHA1_SIZE };

typedef struct {
  mj_str index, data; /* the content of the .idx file, and of the .pack */
} mj_pack;

typedef struct {
  const mj_pack *pack;
  size_t offset;
  mj_object_type type;
  mj_buf bytes;
} mj_unpacked;

enum { MJ_RECENT_BITS = 6 };

typedef struct {
  mj_unpacked recent[1 << MJ_RECENT_BITS]; /* one object is often the base of the next */
  size_t largest; /* in bytes, of an object or of any that it is made from */
  size_t deltas;  /* how many more may be applied; a read counts it down */
} mj_pack_reader;

void mj_pack_reader_free(mj_pack_reader *reader);

/* Kept until the repository is closed. */
typedef struct mj_native {
  mj_index index;
  mj_paths object_directories; /* the repository's own, and then its alternates */
  mj_buf loose_path;
  MJ_VEC(mj_pack) packs;
  bool has_packs;
  mj_pack_reader pack_reader;
  struct git_odb *objects; /* libgit2's, opened when it is first asked for one */
  size_t object_reads;
} mj_native;

static inline bool mj_native_read_id(mj_id *out, mj_str hex) {
  return hex.len == MJ_SHA1_HEX_SIZE && mj_id_read(out, hex);
}

typedef enum {
  MJ_PROBE_NOTHING,    /* no entry, or a directory that is no git directory */
  MJ_PROBE_GIT_DIR,    /* a git directory, or a file that points to one */
  MJ_PROBE_FAULTY,     /* any other file */
  MJ_PROBE_UNREADABLE, /* a regular file that cannot be read */
} mj_probe_result;

typedef struct {
  mj_probe_result result;
  char git_dir[MJ_PATH_SIZE], common_dir[MJ_PATH_SIZE]; /* with their links not followed */
} mj_probe;

/* Looks at the absolute path `entry`, such as a ".git". Any thread may do it. */
mj_status mj_probe_run(mj_probe *out, const char *entry);

/* The system's, the user's and the repository's settings. With no `repo` the last are left out, and
 * no include that depends on a repository applies. */
mj_status mj_native_read_config(mj_config *out, const mj_repo *repo);

/* Adds one file's settings, and follows no include: that is how git learns a repository's format.
 * A missing file has none. Of one that cannot be read, or is faulty, git must say what is wrong. */
mj_status mj_config_file_read(mj_config *out, const char *path);

/* Sets a key as a user spells it, "Section.subsection.Name". MJ_INVALID, with no message, where git
 * would refuse it. */
mj_status mj_config_assign(mj_config *out, const char *key, const char *value);

/* By the rules of git check-ref-format, with a name of one level allowed. */
bool mj_ref_name_is_valid(mj_str name);

/* The directory under which a ref and its log are kept: a work tree has a few refs of its own. */
mj_str mj_ref_directory(const mj_repo *repo, mj_str name);

/* The last ref of a chain of symbolic ones. The id is empty where it does not exist. */
typedef struct {
  mj_id id;
  char name[MJ_PATH_SIZE];
} mj_ref;

/* Follows the ref with the full name `start`. */
mj_status mj_ref_resolve(mj_ref *out, const mj_repo *repo, const char *start);

/* Adds the objects that the refs in a directory such as "refs/tags/" point to, at any depth. */
mj_status mj_refs_in(mj_ids *out, const mj_repo *repo, const char *directory);

/* Adds the object of a packed ref; for a directory, of each ref in it but the `hidden`. */
mj_status mj_packed_refs_find(mj_ids *out, const mj_repo *repo, mj_str sought,
                              const mj_map *hidden);

/* It is read once. */
mj_status mj_native_index(const mj_index **out, mj_repo *repo);

/* Adds what is staged, and what is in conflict, with no search for renames. */
mj_status mj_staged_changes(mj_changes *out, mj_repo *repo, const mj_id *head);

/* Pairs additions with deletions of the same content, in a list in path order. `setting` is the
 * config key that may turn the search off. MJ_UNSUPPORTED where an addition and a deletion are left
 * over: only git can say whether they are alike enough. */
mj_status mj_find_renames(mj_changes *changes, const mj_config *config, const char *setting);

/* Each check is MJ_UNSUPPORTED, with the reason, in a state that is left to git. */
mj_status mj_fallback_check_status(const mj_config *config, const mj_index *index);
mj_status mj_fallback_submodule(mj_str path);

/* For an object that is not there. Only git can fetch what a partial clone lacks. */
mj_status mj_fallback_check_missing(const mj_repo *repo, const mj_id *id);
