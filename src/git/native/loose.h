/* Reading loose objects. None is left to libgit2: 1.5 never returns from one that is cut short. */
#ifndef MJ_GIT_NATIVE_LOOSE_H
#define MJ_GIT_NATIVE_LOOSE_H

#include "git/native/native.h"

/* `*type` is MJ_OBJECT_NONE where the object is not loose. A damaged one is MJ_IO. */
mj_status mj_loose_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                        mj_read_options options);

#endif
