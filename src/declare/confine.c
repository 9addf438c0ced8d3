#include "declare/confine.h"

#include "base/path.h"

static mj_status inside_git(void) {
  return MJ_FAIL(MJ_REFUSED, "leads into .git");
}

/* In any letter case, for the file systems that ignore it. */
static mj_status check_segments(mj_str path) {
  for (mj_str segment; mj_str_next(&segment, &path, '/');)
    if (mj_str_equal_fold(segment, MJ_STR(".git")))
      return inside_git();
  return MJ_OK;
}

static mj_status follow(mj_buf *path, mj_buf *real, const mj_repo *repo) {
  mj_str root = mj_buf_str(&repo->root);
  MJ_TRY(MJ_BUF_SET(real, root, MJ_STR("/"), mj_buf_str(path)));
  MJ_TRY(mj_path_resolve(path, real->items));
  MJ_TRY(MJ_BUF_SET(real, mj_buf_str(path)));
  mj_str found = mj_buf_str(real);
  if (!mj_path_within(found, root))
    return MJ_FAIL(MJ_REFUSED, "leads outside the work tree through a symbolic link");
  const mj_buf *git_dirs[] = {&repo->git_dir, &repo->common_dir};
  for (size_t i = 0; i < MJ_COUNT(git_dirs); i++) /* a work tree may itself lie in one */
    if (mj_path_within(found, mj_buf_str(git_dirs[i])) &&
        !mj_path_within(root, mj_buf_str(git_dirs[i])))
      return inside_git();
  MJ_TRY(MJ_BUF_SET(path, mj_str_trim(mj_str_skip(found, root.len), "/")));
  return check_segments(mj_buf_str(path));
}

mj_status mj_confine(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links) {
  MJ_TRY(mj_path_normalize(out, path));
  MJ_TRY(check_segments(mj_buf_str(out)));
  mj_buf real = {0};
  mj_status status = follow_links ? follow(out, &real, repo) : MJ_OK;
  mj_buf_free(&real);
  return status;
}

mj_status mj_confine_store(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links) {
  MJ_TRY(mj_confine(out, repo, path, follow_links));
  return out->count ? MJ_OK : MJ_FAIL(MJ_REFUSED, "would be the whole work tree");
}
