/* Refs in git's "files" format. Nothing is cached. A ref that cannot be read is MJ_UNSUPPORTED. */
#ifndef MJ_GIT_NATIVE_REFS_H
#define MJ_GIT_NATIVE_REFS_H

#include "git/native/native.h"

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

#endif
