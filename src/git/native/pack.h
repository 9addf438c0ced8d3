/* Reading a small object out of one of git's packs. Whatever is unusual or damaged is only "not
 * read": the caller then asks libgit2, which knows the rest of the format and can say what is
 * wrong. */
#ifndef MJ_GIT_NATIVE_PACK_H
#define MJ_GIT_NATIVE_PACK_H

#include "git/backend.h"

typedef struct {
  mj_str index, data; /* the content of the .idx file, and of the .pack */
} mj_pack;

typedef struct {
  size_t largest; /* in bytes, of an object or of any that it is made from */
  size_t deltas;  /* how many more may be applied; a read counts it down */
} mj_pack_limits;

/* Replaces `out` with the object's content. MJ_OBJECT_NONE where it was not read. */
mj_object_type mj_pack_read(mj_buf *out, const mj_pack *pack, mj_str id, mj_pack_limits *limits);

#endif
