#include "git/repo.h"

#include <errno.h>
#include <stdio.h>

#include "base/path.h"
#include "git/backend.h"
#include "git/environment.h"

void mj_object_cache_free(mj_object_cache *objects) {
  mj_map_free(&objects->commits);
  mj_map_free(&objects->trees);
  mj_arena_free(&objects->arena);
  *objects = (mj_object_cache){0};
}

static void cache_free(mj_cache *cache) {
  mj_config_free(&cache->config);
  mj_buf_free(&cache->branch);
  mj_buf_free(&cache->index_listing);
  mj_files_free(&cache->tracked);
  mj_status_parts_free(&cache->status);
  mj_object_cache_free(&cache->objects);
  mj_map_free(&cache->ordinary_trees);
  mj_arena_free(&cache->arena);
  mj_process_free(&cache->git);
  mj_process_free(&cache->cat_file);
  *cache = (mj_cache){0};
}

bool mj_falls_back(mj_repo *repo, mj_status outcome) {
  if (outcome != MJ_UNSUPPORTED || repo->choice == MJ_BACKEND_NATIVE)
    return false;
  bool is_forced = repo->choice == MJ_BACKEND_COMMAND;
  if (!repo->fallback_reason[0])
    snprintf(repo->fallback_reason, sizeof repo->fallback_reason, "%s",
             is_forced ? "the command back end was asked for" : mj_error_message());
  return true;
}

mj_status mj_explained(const mj_repo *repo, mj_status status) {
  if (status == MJ_UNSUPPORTED && repo->choice == MJ_BACKEND_NATIVE)
    mj_error_set(0, "the native back end cannot be exact here: %s", mj_error_message());
  if (status == MJ_MISSING)
    mj_error_set(0, "git is needed (%s), but %s", repo->fallback_reason, mj_error_message());
  return status;
}

static mj_status discover(mj_repo *repo, const char *directory) {
  mj_status status =
      repo->choice == MJ_BACKEND_COMMAND ? MJ_UNSUPPORTED : mj_native_discover(repo, directory);
  if (mj_falls_back(repo, status))
    status = mj_command_discover(repo, directory);
  MJ_TRY(mj_explained(repo, status));
  /* The questions start afresh, whichever back end found the repository. */
  cache_free(&repo->cache);
  repo->fallback_reason[0] = '\0';
  const char *named = mj_git_variable(repo, "GIT_INDEX_FILE");
  if (!named)
    return MJ_BUF_SET(&repo->index_file, mj_buf_str(&repo->git_dir), MJ_STR("/index"));
  return MJ_BUF_SET(&repo->index_file, mj_str_of(MJ_PATH_FROM(repo->root.items, named)));
}

mj_status mj_repo_open(mj_repo *repo, const char *directory, mj_backend_choice choice) {
  *repo = (mj_repo){.choice = choice, .follows_environment = strcmp(directory, ".") == 0};
  struct stat info;
  int cause = stat(directory, &info) != 0 ? errno : S_ISDIR(info.st_mode) ? 0 : ENOTDIR;
  if (cause) {
    mj_error_set(cause, "cannot open %s", directory);
    return MJ_NOT_A_REPOSITORY;
  }
  MJ_SCOPED(mj_buf) absolute = {0};
  mj_status status = mj_path_resolve(&absolute, directory);
  if (status)
    return status == MJ_REFUSED ? MJ_FAIL_NO_REPOSITORY(directory) : status;
  MJ_TRY(discover(repo, absolute.items));
  /* GIT_WORK_TREE can put the directory outside the work tree. It then counts as the root. */
  if (!mj_path_within(mj_buf_str(&absolute), mj_buf_str(&repo->root)))
    return MJ_OK;
  mj_str inner = mj_str_trim(mj_str_skip(mj_buf_str(&absolute), repo->root.count), "/");
  return inner.len ? MJ_BUF_SET(&repo->prefix, inner, MJ_STR("/")) : MJ_OK;
}

mj_status mj_repo_copy(mj_repo *out, const mj_repo *repo) {
  *out = (mj_repo){.choice = repo->choice, .follows_environment = repo->follows_environment};
  MJ_TRY(MJ_BUF_SET(&out->root, mj_buf_str(&repo->root)));
  MJ_TRY(MJ_BUF_SET(&out->prefix, mj_buf_str(&repo->prefix)));
  MJ_TRY(MJ_BUF_SET(&out->git_dir, mj_buf_str(&repo->git_dir)));
  MJ_TRY(MJ_BUF_SET(&out->common_dir, mj_buf_str(&repo->common_dir)));
  return MJ_BUF_SET(&out->index_file, mj_buf_str(&repo->index_file));
}

void mj_repo_close(mj_repo *repo) {
  mj_native_close(repo);
  cache_free(&repo->cache);
  mj_buf_free(&repo->root);
  mj_buf_free(&repo->prefix);
  mj_buf_free(&repo->git_dir);
  mj_buf_free(&repo->common_dir);
  mj_buf_free(&repo->index_file);
}

/* The native back end has read it in preparing. */
mj_status mj_repo_config(const mj_config **out, mj_repo *repo) {
  if (!repo->cache.has_config)
    MJ_ASK_EITHER(repo, MJ_OK, mj_command_config(&repo->cache.config, repo));
  repo->cache.has_config = true;
  *out = &repo->cache.config;
  return MJ_OK;
}

void mj_repo_note_index(mj_repo *repo) {
  if (!repo->cache.has_index_info)
    repo->cache.index_info = mj_file_info(repo->index_file.items);
  repo->cache.has_index_info = true;
}

mj_status mj_repo_head_commit(mj_id *out, mj_repo *repo) {
  if (!repo->cache.has_head)
    MJ_ASK(repo, head, &repo->cache.head, repo);
  repo->cache.has_head = true;
  *out = repo->cache.head;
  return MJ_OK;
}

mj_status mj_repo_branch(mj_str *out, mj_repo *repo) {
  if (!repo->cache.has_branch)
    MJ_ASK(repo, branch, &repo->cache.branch, repo);
  repo->cache.has_branch = true;
  *out = mj_buf_str(&repo->cache.branch);
  return MJ_OK;
}

mj_status mj_repo_resolve(mj_id *out, mj_repo *repo, const char *revision) {
  /* An option, or a range. */
  if (!*revision || mj_is_one_of(*revision, "-^") ||
      MJ_ANY(mj_str_contains, mj_str_of(revision), "^@", "^!", "^-"))
    return MJ_FAIL_BAD_REVISION(revision);
  if (strcmp(revision, "HEAD") == 0 && repo->cache.has_head) {
    *out = repo->cache.head;
    return out->hex[0] ? MJ_OK : MJ_FAIL_BAD_REVISION(revision);
  }
  MJ_ASK(repo, resolve, out, repo, revision);
  return MJ_OK;
}

mj_status mj_repo_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b) {
  *out = (mj_id){{0}};
  if (a->hex[0] && b->hex[0])
    MJ_ASK(repo, merge_base, out, repo, a, b);
  return MJ_OK;
}

mj_status mj_repo_commits(mj_ids *out, bool *descends, mj_repo *repo, const mj_id *from,
                          const mj_id *to) {
  *descends = !from->hex[0] || mj_id_equal(from, to);
  if (to->hex[0])
    MJ_ASK(repo, commits, out, descends, repo, from, to);
  return MJ_OK;
}

mj_status mj_repo_branch_tips(mj_ids *out, mj_repo *repo) {
  MJ_ASK(repo, branch_tips, out, repo);
  return MJ_OK;
}
