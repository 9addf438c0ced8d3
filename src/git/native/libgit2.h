/* All that libgit2 is asked. To load and start it takes as long as all the rest of a short call, so
 * it is not linked, but opened at the first question. What it cannot read or find is MJ_UNSUPPORTED
 * where git can be asked, which reads some things that libgit2 cannot. */
#ifndef MJ_GIT_NATIVE_LIBGIT2_H
#define MJ_GIT_NATIVE_LIBGIT2_H

#include "git/native/native.h"

/* Once started, libgit2 runs until every holder has let go. */
void mj_libgit2_hold(mj_repo *repo);
void mj_libgit2_let_go(mj_repo *repo);

void mj_libgit2_close_objects(mj_native *native);

/* Only for an object that is not loose. `*type` is MJ_OBJECT_NONE where there is no such object. */
mj_status mj_libgit2_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                          mj_read_options options);

/* The object whose id starts with `digits`. Empty where there is none. */
mj_status mj_libgit2_expand(mj_id *out, mj_repo *repo, mj_str digits);

/* The object that libgit2 takes a revision to name. Empty where it knows none. */
mj_status mj_libgit2_resolve(mj_id *out, mj_repo *repo, const char *revision);

#endif
