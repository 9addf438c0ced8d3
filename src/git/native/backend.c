/* The native back end: the table of its questions. */
#include "git/backend.h"

#include "git/native/discovery.h"
#include "git/native/tracked.h"
#include "git/native/handle.h"
#include "git/native/history.h"
#include "git/native/refs.h"
#include "git/native/revision.h"
#include "git/native/staged.h"
#include "git/native/status.h"

/* Each call works on a copy of the repository, so the original is what keeps libgit2 running. */
static mj_status discover(mj_repo *repo, const char *directory) {
  MJ_TRY(mj_native_start(repo));
  return mj_native_discover(repo, directory);
}

static mj_status config(const mj_config **out, mj_repo *repo) {
  *out = &repo->native->config;
  return MJ_OK;
}

const mj_backend mj_native_backend = {
    .discover = discover,
    .prepare = mj_native_prepare,
    .config = config,
    .head = mj_native_head,
    .branch = mj_native_branch,
    .resolve = mj_native_resolve,
    .merge_base = mj_native_merge_base,
    .commits = mj_native_commits,
    .kept_elsewhere = mj_native_kept_elsewhere,
    .branch_tips = mj_native_branch_tips,
    .status = mj_native_status,
    .staged = mj_native_staged,
    .tracked = mj_native_tracked,
    .ordinary_trees = mj_native_ordinary_trees,
    .read_object = mj_native_read_object,
};
