#include "declare/fingerprint.h"

#include "declare/layout.h"

static mj_status add_file(mj_buf *text, mj_str path, const char *content) {
  MJ_TRY(mj_buf_add(text, (mj_str){path.ptr, path.len + 1})); /* each with its NUL */
  return mj_buf_add(text, (mj_str){content, strlen(content) + 1});
}

static mj_status add_declaration(mj_buf *text, mj_repo *repo, const mj_id *commit, mj_str path) {
  mj_id blob = {{0}};
  if (path.len)
    MJ_TRY(mj_repo_find_file(&blob, repo, commit, path.ptr));
  return add_file(text, path, blob.hex);
}

static mj_status describe(mj_buf *text, mj_repo *repo, const mj_id *commit, const mj_layout *layout,
                          const mj_files *listed) {
  MJ_TRY(add_declaration(text, repo, commit, MJ_STR(MJ_MANIFEST)));
  MJ_TRY(add_declaration(text, repo, commit, layout->places[MJ_PLACE_SCOPE].path));
  MJ_TRY(add_declaration(text, repo, commit, layout->places[MJ_PLACE_POLICY].path));
  for (size_t i = 0; i < listed->list.count; i++) {
    const mj_file *file = &listed->list.items[i];
    MJ_TRY(add_file(text, file->path, file->is_submodule ? "" : file->id.hex));
  }
  return MJ_OK;
}

mj_status mj_fingerprint(unsigned char out[MJ_SHA1_SIZE], mj_repo *repo, const mj_id *commit) {
  mj_warnings warnings = {0};
  mj_layout layout;
  mj_files listed = {0};
  mj_buf text = {0};
  mj_status status = mj_layout_resolve(&layout, &(mj_reader){repo, commit, &warnings});
  if (!status)
    status = mj_repo_special_files(&listed, repo, commit);
  if (!status)
    status = describe(&text, repo, commit, &layout, &listed);
  if (!status)
    mj_sha1(out, mj_buf_str(&text));
  mj_buf_free(&text);
  mj_files_free(&listed);
  mj_layout_free(&layout);
  mj_warnings_free(&warnings);
  return status;
}
