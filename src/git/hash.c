/* What `git add` would store for paths of the work tree. Both back ends hash in process, and leave
 * to git only the files that need it. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "git/backend.h"
#include "git/content.h"

typedef struct {
  mj_repo *repo;
  const mj_files *tracked;
  mj_mode_trust trust;
  mj_hasher hasher;
  mj_buf absolute;       /* the path that is being hashed */
  mj_str real_directory; /* the latest that was found to have no link in its path */
  MJ_VEC(mj_hash_request) for_git;
  char reason[MJ_MESSAGE_SIZE]; /* why git is needed for the first of them */
} job;

static void job_free(job *j) {
  mj_hasher_free(&j->hasher);
  mj_buf_free(&j->absolute);
  free(j->for_git.items);
}

/* Returns 0 or an errno. To git, a path that leads through a link is not there. */
static int examine(struct stat *info, job *j, mj_str path) {
  for (size_t at = 0; at < path.len; at++) {
    if (path.ptr[at] != '/' || mj_str_starts(j->real_directory, mj_str_first(path, at + 1)))
      continue;
    if (lstat(MJ_PATH("%s/%.*s", j->repo->root.items, (int)at, path.ptr), info) != 0)
      return errno;
    if (!S_ISDIR(info->st_mode))
      return ENOTDIR;
    j->real_directory = mj_str_first(path, at + 1);
  }
  return lstat(j->absolute.items, info) == 0 ? 0 : errno;
}

static mj_status hash_file(mj_id *out, job *j, mj_str path, mj_side staged) {
  if (staged.mode == MJ_MODE_SUBMODULE)
    staged.id = (mj_id){{0}};
  mj_status status = mj_hash_file(out, &j->hasher, path, &staged.id);
  if (status != MJ_UNSUPPORTED)
    return status;
  if (!j->for_git.count)
    snprintf(j->reason, sizeof j->reason, "%s", mj_error_message());
  if (faccessat(AT_FDCWD, j->absolute.items, R_OK, AT_EACCESS) != 0)
    return MJ_OK;
  return MJ_PUSH(&j->for_git, (mj_hash_request){path, out});
}

static mj_status hash_path(mj_side *out, job *j, mj_str path) {
  *out = (mj_side){.mode = MJ_MODE_FILE}; /* with no id, it could not be read */
  path.len -= mj_path_is_directory(path);
  if (!path.len || path.ptr[0] == '/' || mj_str_has(path, '\0') || mj_path_climbs(path))
    return MJ_OK;
  struct stat info;
  MJ_TRY(MJ_BUF_SET(&j->absolute, mj_buf_str(&j->repo->root), MJ_STR("/"), path));
  int cause = examine(&info, j, path);
  if (cause == ENOENT || cause == ENOTDIR)
    *out = (mj_side){0};
  if (cause)
    return MJ_OK;

  const mj_file *tracked = mj_files_find(j->tracked, path);
  mj_side staged = tracked ? tracked->side : (mj_side){0};
  if (S_ISDIR(info.st_mode))
    MJ_TRY(mj_nested_side(out, j->repo, path));
  if (!out->mode && staged.mode == MJ_MODE_SUBMODULE)
    *out = staged; /* a submodule that is not checked out stays as it is staged */
  if (!S_ISREG(info.st_mode) && !S_ISLNK(info.st_mode))
    return MJ_OK;
  out->mode = mj_work_tree_mode(info.st_mode, staged.mode, j->trust);
  return hash_file(&out->id, j, path, staged);
}

mj_status mj_repo_hash(mj_side *out, mj_repo *repo, const mj_strs *paths) {
  if (!paths->count)
    return MJ_OK;
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  MJ_SCOPED(job)
  j = {repo, .trust = mj_mode_trust_of(config), .hasher = mj_hasher_of(repo, config)};
  MJ_TRY(mj_repo_tracked(&j.tracked, repo));
  for (size_t i = 0; i < paths->count; i++)
    MJ_TRY(hash_path(&out[i], &j, paths->items[i]));
  if (j.for_git.count)
    MJ_ASK_EITHER(repo, MJ_FAIL(MJ_UNSUPPORTED, "%s", j.reason),
                  mj_command_hash(j.for_git.items, j.for_git.count, repo));
  return MJ_OK;
}
