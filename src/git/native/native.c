#include "git/native/native.h"

mj_status mj_native_index(const mj_index **out, mj_repo *repo) {
  mj_native *native = repo->native;
  *out = &native->index;
  if (native->has_index)
    return MJ_OK;
  mj_index_free(&native->index);
  MJ_TRY(mj_index_read(&native->index, repo->index_file.items));
  native->has_index = true;
  return MJ_OK;
}

void mj_native_forget_index(mj_repo *repo) {
  if (repo->native)
    repo->native->has_index = false;
}
