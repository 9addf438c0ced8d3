/* Reading objects in process. `*type` is MJ_OBJECT_NONE where there is no such object. */
#pragma once

#include "git/native/native.h"

mj_status mj_object_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                         mj_read_options options);

/* Replaces `out` with a small object from one pack. What is unusual or damaged is MJ_OBJECT_NONE:
 * libgit2 knows the rest of the format, and can say what is wrong. */
mj_object_type mj_pack_read(mj_buf *out, const mj_pack *pack, mj_str id, mj_pack_reader *reader);

/* Only for one that is loose. A damaged one is MJ_IO. */
mj_status mj_loose_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                        mj_read_options options);

/* Only for one that is not. What libgit2 cannot read or find is MJ_UNSUPPORTED where git can be
 * asked, which reads some things that libgit2 cannot. */
mj_status mj_libgit2_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                          mj_read_options options);

/* The object whose id starts with `digits`. Empty where there is none. */
mj_status mj_libgit2_expand(mj_id *out, mj_repo *repo, mj_str digits);

/* The object that libgit2 takes a revision to name. Empty where it knows none. */
mj_status mj_libgit2_resolve(mj_id *out, mj_repo *repo, const char *revision);

void mj_libgit2_close_objects(mj_native *native);

/* The commits that one walk has met. Each is read once. Zeroed but for `repo`, it is ready. */
typedef struct {
  mj_repo *repo;
  mj_map by_id;
  mj_map shallow; /* the commits whose parents were not fetched; here they have none */
  mj_buf shallow_file, text;
  mj_arena arena;
} mj_commits;

/* The commit that `id` is, or that it is a tag of. NULL where it is any other object, or none.
 * MJ_UNSUPPORTED once the walk is so long that git would end it sooner. */
mj_status mj_commits_peel(mj_commit **out, mj_commits *commits, const mj_id *id);

/* The same, but a failure in place of NULL. */
mj_status mj_commits_get(mj_commit **out, mj_commits *commits, const mj_id *id);

void mj_commits_free(mj_commits *commits);
