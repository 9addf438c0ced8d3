/* Reading objects. To start libgit2 takes longer than all the rest of a short call, so the usual
 * objects are read without it: the loose ones, and small ones in the repository's own packs. */
#ifndef MJ_GIT_NATIVE_OBJECTS_H
#define MJ_GIT_NATIVE_OBJECTS_H

#include "git/native/native.h"

/* `*type` is MJ_OBJECT_NONE where there is no such object. */
mj_status mj_native_read_object(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                                mj_read_options options);

void mj_native_close_objects(mj_native *native);

#endif
