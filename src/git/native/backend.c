/* The native back end: its life, and the table of its questions. */
#include "git/backend.h"

#include "git/native/config.h"
#include "git/native/fallback.h"
#include "git/native/libgit2.h"
#include "git/native/native.h"
#include "git/native/questions.h"
#include "git/native/refs.h"

/* Each call works on a copy of the repository, so the original is what keeps libgit2 running. */
static mj_status discover(mj_repo *repo, const char *directory) {
  mj_libgit2_hold(repo);
  return mj_native_discover(repo, directory);
}

static mj_status read_and_check(mj_repo *repo) {
  MJ_TRY(mj_fallback_check_environment(repo));
  MJ_TRY(mj_fallback_check_format(repo));
  MJ_TRY(mj_native_read_config(&repo->native->config, repo));
  MJ_TRY(mj_fallback_check_config(&repo->native->config));
  return mj_fallback_check_history(repo);
}

/* Sets repo->native, unless the repository is in a state that is left to git. */
static mj_status prepare(mj_repo *repo) {
  if (repo->native)
    return MJ_OK;
  mj_libgit2_hold(repo);
  repo->native = calloc(1, sizeof *repo->native);
  mj_status status = repo->native ? read_and_check(repo) : MJ_FAIL_MEMORY();
  if (status)
    mj_native_forget(repo);
  return status;
}

void mj_native_forget(mj_repo *repo) {
  if (!repo->native)
    return;
  mj_native_close_objects(repo->native);
  mj_index_free(&repo->native->index);
  mj_config_free(&repo->native->config);
  free(repo->native);
  repo->native = NULL;
}

void mj_native_close(mj_repo *repo) {
  mj_libgit2_let_go(repo);
}

static mj_status read_object(mj_buf *out, mj_repo *repo, const mj_id *id, mj_object_type type,
                             mj_read_options options) {
  mj_object_type found;
  MJ_TRY(mj_native_read_object(out, &found, repo, id, options));
  if (found == MJ_OBJECT_NONE)
    MJ_TRY(mj_fallback_check_missing(repo, id));
  return found == type ? MJ_OK : MJ_FAIL_NO_OBJECT(id, type);
}

static mj_status config(const mj_config **out, mj_repo *repo) {
  *out = &repo->native->config;
  return MJ_OK;
}

const mj_backend mj_native_backend = {
    .discover = discover,
    .prepare = prepare,
    .config = config,
    .head = mj_native_head,
    .branch = mj_native_branch,
    .resolve = mj_native_resolve,
    .merge_base = mj_native_merge_base,
    .commits = mj_native_commits,
    .branch_tips = mj_native_branch_tips,
    .status = mj_native_status,
    .staged = mj_native_staged,
    .tracked = mj_native_tracked,
    .ordinary_trees = mj_native_ordinary_trees,
    .read_object = read_object,
};
