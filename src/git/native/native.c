#include "git/native/native.h"

#include "base/path.h"
#include "base/text.h"

enum { DEEPEST_ALTERNATE = 6 };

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

/* `name` is absolute, or starts at `base`. As git does, this passes over what leads nowhere. */
static mj_status add_object_directory(mj_paths *all, mj_str base, mj_str name, unsigned depth) {
  mj_buf path = {0}, real = {0}, text = {0};
  mj_status status = MJ_BUF_SET(&path, name.ptr[0] == '/' ? MJ_STR("") : base, MJ_STR("/"), name);
  if (!status)
    status = mj_path_resolve(&real, path.items);
  for (size_t i = 0; !status && i < all->list.count; i++)
    if (mj_str_equal(all->list.items[i], mj_buf_str(&real)))
      status = MJ_REFUSED;
  if (!status)
    status = mj_paths_add(all, mj_buf_str(&real), MJ_STR(""));
  if (!status)
    status = MJ_BUF_SET(&path, mj_buf_str(&real), MJ_STR("/info/alternates"));
  if (!status && depth < DEEPEST_ALTERNATE)
    status = mj_file_read(&text, AT_FDCWD, path.items, (mj_read_options){.limit = MJ_MIB});
  for (mj_str line, rest = mj_buf_str(&text); !status && mj_str_next(&line, &rest, '\n');) {
    mj_buf_cut(&path, 0);
    status = MJ_RESERVE(&path, MJ_UNQUOTE_GROWTH * line.len + 1);
    mj_str quoted = line;
    if (!status && mj_unquote(&path, &quoted, false))
      line = mj_buf_str(&path);
    if (!status && line.len && line.ptr[0] != '#')
      status = add_object_directory(all, mj_buf_str(&real), line, depth + 1);
  }
  mj_buf_free(&path);
  mj_buf_free(&real);
  mj_buf_free(&text);
  return status == MJ_NO_MEMORY ? status : MJ_OK;
}

mj_status mj_native_object_directories(const mj_strs **out, mj_repo *repo) {
  mj_paths *all = &repo->native->object_directories;
  *out = &all->list;
  if (all->list.count)
    return MJ_OK;
  mj_status status = add_object_directory(all, mj_buf_str(&repo->common_dir), MJ_STR("objects"), 0);
  if (status)
    all->list.count = 0;
  return status;
}
