#include "git/repo.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/path.h"
#include "git/attempt.h"
#include "git/environment.h"
#include "git/objects.h"

static mj_status locate_index(mj_repo *repo) {
  const char *named = mj_git_variable(repo, "GIT_INDEX_FILE");
  if (!named)
    return MJ_BUF_SET(&repo->index_file, mj_buf_str(&repo->git_dir), MJ_STR("/index"));
  if (*named == '/')
    return MJ_BUF_SET(&repo->index_file, mj_str_of(named));
  return MJ_BUF_SET(&repo->index_file, mj_buf_str(&repo->root), MJ_STR("/"), mj_str_of(named));
}

static mj_status discover(mj_repo *repo, const char *directory) {
  mj_attempt at = {.repo = repo};
  while (mj_attempt_next_unprepared(&at))
    at.status = at.backend->discover(repo, directory);
  return at.status ? at.status : locate_index(repo);
}

/* GIT_WORK_TREE can put the directory outside the work tree. It then counts as the root. */
static mj_status locate_prefix(mj_repo *repo, mj_str directory) {
  if (!mj_path_within(directory, mj_buf_str(&repo->root)))
    return MJ_OK;
  mj_str inner = mj_str_trim(mj_str_skip(directory, repo->root.count), "/");
  return inner.len ? MJ_BUF_SET(&repo->prefix, inner, MJ_STR("/")) : MJ_OK;
}

mj_status mj_repo_open(mj_repo *repo, const char *directory, mj_backend_choice choice) {
  *repo = (mj_repo){.choice = choice, .follows_environment = strcmp(directory, ".") == 0};
  struct stat info;
  int cause = stat(directory, &info) != 0 ? errno : S_ISDIR(info.st_mode) ? 0 : ENOTDIR;
  if (cause) {
    mj_error_set(cause, "cannot open %s", directory);
    return MJ_NOT_A_REPOSITORY;
  }
  mj_buf absolute = {0};
  mj_status status = mj_path_resolve(&absolute, directory);
  if (status == MJ_REFUSED)
    status = MJ_FAIL_NO_REPOSITORY(directory);
  if (!status)
    status = discover(repo, absolute.items);
  if (!status)
    status = locate_prefix(repo, mj_buf_str(&absolute));
  mj_buf_free(&absolute);
  mj_repo_forget(repo);
  return status;
}

mj_status mj_repo_copy(mj_repo *out, const mj_repo *repo) {
  *out = (mj_repo){.choice = repo->choice, .follows_environment = repo->follows_environment};
  MJ_TRY(MJ_BUF_SET(&out->root, mj_buf_str(&repo->root)));
  MJ_TRY(MJ_BUF_SET(&out->prefix, mj_buf_str(&repo->prefix)));
  MJ_TRY(MJ_BUF_SET(&out->git_dir, mj_buf_str(&repo->git_dir)));
  MJ_TRY(MJ_BUF_SET(&out->common_dir, mj_buf_str(&repo->common_dir)));
  return MJ_BUF_SET(&out->index_file, mj_buf_str(&repo->index_file));
}

void mj_repo_forget(mj_repo *repo) {
  mj_native_forget(repo);
  mj_command_forget(repo);
  mj_cache_free(&repo->cache);
  repo->fallback_reason[0] = '\0';
}

void mj_repo_close(mj_repo *repo) {
  mj_repo_forget(repo);
  mj_native_close(repo);
  mj_buf_free(&repo->root);
  mj_buf_free(&repo->prefix);
  mj_buf_free(&repo->git_dir);
  mj_buf_free(&repo->common_dir);
  mj_buf_free(&repo->index_file);
}

mj_status mj_repo_config(const mj_config **out, mj_repo *repo) {
  mj_attempt at = {.repo = repo};
  while (mj_attempt_next(&at))
    at.status = at.backend->config(out, repo);
  return at.status;
}

mj_status mj_repo_head_commit(mj_id *out, mj_repo *repo) {
  mj_cache *cache = &repo->cache;
  mj_attempt at = {.repo = repo};
  while (!cache->has_head && mj_attempt_next(&at))
    at.status = at.backend->head(&cache->head, repo);
  cache->has_head = !at.status;
  *out = cache->head;
  return at.status;
}

mj_status mj_repo_branch(mj_str *out, mj_repo *repo) {
  mj_cache *cache = &repo->cache;
  mj_attempt at = {.repo = repo};
  while (!cache->has_branch && mj_attempt_next(&at))
    at.status = at.backend->branch(&cache->branch, repo);
  cache->has_branch = !at.status;
  *out = mj_buf_str(&cache->branch);
  return at.status;
}

mj_status mj_repo_resolve(mj_id *out, mj_repo *repo, const char *revision) {
  /* An option, or a range. */
  if (!*revision || mj_is_one_of(*revision, "-^") || strstr(revision, "^@") ||
      strstr(revision, "^!") || strstr(revision, "^-"))
    return MJ_FAIL_BAD_REVISION(revision);
  if (strcmp(revision, "HEAD") == 0 && repo->cache.has_head) {
    *out = repo->cache.head;
    return out->hex[0] ? MJ_OK : MJ_FAIL_BAD_REVISION(revision);
  }
  mj_attempt at = {.repo = repo};
  while (mj_attempt_next(&at))
    at.status = at.backend->resolve(out, repo, revision);
  return at.status;
}

mj_status mj_repo_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b) {
  *out = (mj_id){{0}};
  mj_attempt at = {.repo = repo};
  while (a->hex[0] && b->hex[0] && mj_attempt_next(&at))
    at.status = at.backend->merge_base(out, repo, a, b);
  return at.status;
}

mj_status mj_repo_commits(mj_ids *out, bool *descends, mj_repo *repo, const mj_id *from,
                          const mj_id *to) {
  bool has_met = false;
  mj_attempt at = {.repo = repo};
  while (to->hex[0] && mj_attempt_next(&at)) {
    out->count = 0;
    at.status = at.backend->commits(out, &has_met, repo, from, to);
  }
  *descends = has_met || !from->hex[0] || mj_id_equal(from, to);
  return at.status;
}

mj_status mj_repo_branch_tips(mj_ids *out, mj_repo *repo) {
  mj_attempt at = {.repo = repo};
  while (mj_attempt_next(&at)) {
    out->count = 0;
    at.status = at.backend->branch_tips(out, repo);
  }
  return at.status;
}

mj_status mj_repo_read_blob(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit) {
  return mj_read_object(out, repo, id, MJ_OBJECT_BLOB, (mj_read_options){.limit = limit});
}

mj_status mj_repo_read_blob_start(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit) {
  mj_read_options options = {.limit = limit, .head_only = true};
  return mj_read_object(out, repo, id, MJ_OBJECT_BLOB, options);
}
