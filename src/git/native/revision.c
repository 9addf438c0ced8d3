#include "git/native/revision.h"

#include "git/backend.h"

/* Searches, and refs that belong to one work tree, which libgit2 reads otherwise than git. */
static bool is_for_git_alone(const char *revision) {
  static const char *const forms[] = {
      ":/", "^{/", "^{object}", "worktrees/", "main-worktree/", "refs/worktree/", "refs/bisect/"};
  for (size_t i = 0; i < MJ_COUNT(forms); i++)
    if (strstr(revision, forms[i]))
      return true;
  return false;
}

static int look_up(mj_id *out, mj_repo *repo, const char *revision) {
  git_object *object = NULL;
  git_object *commit = NULL;
  int error = git_revparse_single(&object, repo->native->git, revision);
  if (!error)
    error = git_object_peel(&commit, object, GIT_OBJECT_COMMIT);
  if (!error)
    *out = mj_id_of_oid(git_object_id(commit));
  git_object_free(commit);
  git_object_free(object);
  return error;
}

static mj_status failure_of(mj_repo *repo, int error, const char *revision) {
  if (strstr(revision, "@{")) /* libgit2 knows fewer of these */
    return MJ_FAIL(MJ_UNSUPPORTED, "libgit2 cannot resolve '%s'", revision);
  const git_error *last = git_error_last();
  bool names_nothing = error == GIT_ENOTFOUND || error == GIT_EAMBIGUOUS || error == GIT_EPEEL ||
                       error == GIT_EINVALIDSPEC || error == GIT_EUNBORNBRANCH ||
                       (last && last->klass == GIT_ERROR_INVALID);
  return names_nothing ? MJ_FAIL_BAD_REVISION(revision) : mj_native_failure(repo, error);
}

mj_status mj_native_resolve(mj_id *out, mj_repo *repo, const char *revision) {
  if (is_for_git_alone(revision))
    return MJ_FAIL(MJ_UNSUPPORTED, "only git can resolve '%s'", revision);
  bool at_is_head = revision[0] == '@' && (!revision[1] || mj_is_one_of(revision[1], "~^"));
  mj_buf spelt = {0};
  mj_status status = MJ_BUF_SET(&spelt, at_is_head ? MJ_STR("HEAD") : MJ_STR(""),
                                mj_str_of(revision + at_is_head));
  int error = status ? 0 : look_up(out, repo, spelt.items);
  mj_buf_free(&spelt);
  return error ? failure_of(repo, error, revision) : status;
}
