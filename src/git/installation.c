/* What can be told about the git on the PATH without starting it. */
#include <unistd.h>

#include "git/environment.h"

/* With no PATH, this is where the C library looks. */
static mj_str search_path(void) {
  const char *path = getenv("PATH");
  return mj_str_of(path ? path : "/usr/bin:/bin");
}

/* Finds the next git in `directories`, which it consumes. */
static bool next_git(char out[MJ_PATH_SIZE], mj_str *directories) {
  for (mj_str directory; mj_str_next(&directory, directories, ':');) {
    directory = directory.len ? directory : MJ_STR(".");
    directory.len -= mj_path_is_directory(directory);
    mj_path_format(out, "%.*s/git", MJ_WHOLE(directory));
    if (S_ISREG(mj_file_info(out).st_mode) && access(out, X_OK) == 0)
      return true;
  }
  return false;
}

bool mj_git_can_be_asked(const mj_repo *repo) {
  char program[MJ_PATH_SIZE];
  mj_str directories = search_path();
  return repo->choice == MJ_BACKEND_AUTO && next_git(program, &directories);
}

/* PREFIX/bin/git reads PREFIX/etc, unless it was built to do otherwise. */
static mj_status add_under_prefix(mj_paths *out, const char *program, const char *name) {
  mj_str prefix = mj_path_parent(mj_path_directory(mj_str_of(program)));
  return mj_paths_add(out, prefix, mj_str_of(MJ_PATH("etc/%s", name)));
}

/* A package manager may link a git into a prefix of its own, and a git may be a script that runs
 * the next one on the PATH. */
mj_status mj_git_system_files(mj_paths *out, const char *name) {
  MJ_TRY(mj_paths_add(out, MJ_STR("/etc/"), mj_str_of(name)));
  char program[MJ_PATH_SIZE];
  char real[PATH_MAX];
  for (mj_str directories = search_path(); next_git(program, &directories);) {
    if (!realpath(program, real))
      return MJ_FAIL(MJ_UNSUPPORTED, "cannot tell where %s is installed", program);
    if (strcmp(real, "/usr/bin/git") == 0)
      break;
    MJ_TRY(add_under_prefix(out, program, name));
    if (strcmp(real, program) != 0)
      MJ_TRY(add_under_prefix(out, real, name));
  }
  return MJ_OK;
}

mj_status mj_git_system_attributes(char out[MJ_PATH_SIZE]) {
  *out = '\0';
  if (mj_git_variable_is_true("GIT_ATTR_NOSYSTEM"))
    return MJ_OK;
  MJ_SCOPED(mj_paths) files = {0};
  MJ_TRY(mj_git_system_files(&files, "gitattributes"));
  for (size_t i = 0; i < files.list.count; i++) {
    const char *path = files.list.items[i].ptr;
    if (files.list.count == 1)
      mj_path_format(out, "%s", path);
    else if (access(path, F_OK) == 0)
      return MJ_FAIL(MJ_UNSUPPORTED, "only git can tell whether %s applies", path);
  }
  return MJ_OK;
}
