/* Reading git's config files in git's order, with their includes. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "git/native/native.h"
#include "glob/match.h"

static mj_status undecided(mj_str condition) {
  return MJ_FAIL(MJ_UNSUPPORTED, "only git can tell whether includeIf.%.*s applies",
                 MJ_SHOW(condition));
}

/* The pattern comes in two parts. A final slash stands for all that is beneath. */
static mj_status matches(bool *out, const char *start, mj_str end, bool fold, mj_str subject) {
  MJ_SCOPED(mj_buf) pattern = {0};
  MJ_SCOPED(mj_globset) set = {.fold = fold};
  MJ_SCOPED(mj_glob_cursor) cursor = {0};
  mj_str beneath = mj_path_is_directory(end) ? MJ_STR("**") : MJ_STR("");
  MJ_TRY(MJ_BUF_SET(&pattern, mj_str_of(start), end, beneath));
  MJ_TRY(mj_globset_add(&set, mj_buf_str(&pattern)));
  return mj_glob_any(out, &cursor, &set, subject);
}

static mj_status test_branch(bool *out, const mj_repo *repo, mj_str pattern) {
  mj_ref head;
  MJ_TRY(mj_ref_resolve(&head, repo, "HEAD"));
  mj_str branch = mj_str_of(head.name);
  return mj_str_take(&branch, MJ_STR("refs/heads/")) ? matches(out, "", pattern, false, branch)
                                                     : MJ_OK;
}

static mj_status test_git_dir(bool *out, const mj_repo *repo, mj_str condition, bool fold) {
  mj_str pattern = mj_str_skip(condition, mj_str_find(condition, ':') + 1);
  const char *start = mj_str_starts(pattern, MJ_STR("/")) ? "" : "**/";
  const char *home = getenv("HOME");
  char real_home[PATH_MAX], spelt[MJ_PATH_SIZE];
  if (mj_str_starts(pattern, MJ_STR("~/")) && home && *home == '/') {
    start = realpath(home, real_home) ? real_home : home;
    pattern = mj_str_skip(pattern, 1);
  }
  if (!pattern.len || mj_is_one_of(pattern.ptr[0], "~.%"))
    return undecided(condition);
  MJ_TRY(matches(out, start, pattern, fold, mj_buf_str(&repo->git_dir)));
  if (*out || strcmp(mj_git_dir_as_spelt(spelt, repo), repo->git_dir.items) == 0)
    return MJ_OK;
  return matches(out, start, pattern, fold, mj_str_of(spelt));
}

/* Decides gitdir:, gitdir/i: and onbranch:, none of which holds where `repo` is NULL. Any other
 * condition is MJ_UNSUPPORTED, because a newer git may know it. */
static mj_status condition_holds(bool *out, const mj_repo *repo, mj_str condition) {
  bool fold = mj_str_starts(condition, MJ_STR("gitdir/i:"));
  *out = false;
  if (fold || mj_str_starts(condition, MJ_STR("gitdir:")))
    return repo ? test_git_dir(out, repo, condition, fold) : MJ_OK;
  if (mj_str_take(&condition, MJ_STR("onbranch:")))
    return repo ? test_branch(out, repo, condition) : MJ_OK;
  return undecided(condition);
}

/* As many includes within includes as git follows. */
enum { DEEPEST_INCLUDE = 10 };

static mj_status is_include(bool *out, const mj_repo *repo, mj_str key) {
  *out = mj_str_equal(key, MJ_STR("include.path"));
  if (!mj_str_take(&key, MJ_STR("includeif.")) || !mj_str_ends(key, MJ_STR(".path")))
    return MJ_OK;
  return condition_holds(out, repo, mj_str_first(key, key.len - strlen(".path")));
}

static mj_status read_file(mj_config *out, const mj_repo *repo, const char *path, int depth) {
  if (depth > DEEPEST_INCLUDE)
    return MJ_FAIL(MJ_UNSUPPORTED, "%s is more than %d includes deep", path, DEEPEST_INCLUDE);
  MJ_SCOPED(mj_config) own = {0};
  MJ_TRY(mj_config_file_read(&own, path));
  for (size_t i = 0; i < own.keys.count; i++) {
    mj_str key = own.keys.items[i];
    mj_str value = own.values.items[i];
    bool includes;
    MJ_TRY(mj_config_set(out, key, value));
    MJ_TRY(is_include(&includes, repo, key));
    if (includes) {
      char included[MJ_PATH_SIZE];
      MJ_TRY(mj_config_path(included, key.ptr, value.ptr, mj_path_directory(mj_str_of(path))));
      MJ_TRY(read_file(out, repo, included, depth + 1));
    }
  }
  return MJ_OK;
}

/* git passes over a file of the system or the user that it may not read. */
static mj_status read_if_allowed(mj_config *out, const mj_repo *repo, const char *path) {
  return access(path, R_OK) != 0 && errno == EACCES ? MJ_OK : read_file(out, repo, path, 0);
}

/* Whether an answer of the native back end can depend on the setting. */
static bool bears_on_answers(mj_str key) {
  return MJ_ANY(mj_str_starts, key, "attr.", "branch.", "core.", "diff.", "remote.", "status.");
}

/* A file that git may or may not read can be left out, as long as that changes no answer. */
static mj_status check_possible_file(const mj_repo *repo, const char *path) {
  MJ_SCOPED(mj_config) possible = {0};
  MJ_TRY(read_if_allowed(&possible, repo, path));
  for (size_t i = 0; i < possible.keys.count; i++)
    if (bears_on_answers(possible.keys.items[i]))
      return MJ_FAIL(MJ_UNSUPPORTED, "only git can tell whether %s applies, which sets %s", path,
                     possible.keys.items[i].ptr);
  return MJ_OK;
}

/* The file that a variable names in place of the system's or the user's. Empty names none. */
static mj_status read_named(mj_config *out, const mj_repo *repo, const char *variable) {
  const char *path = getenv(variable);
  if (path && *path == '/')
    return read_file(out, repo, path, 0);
  return path && *path ? MJ_FAIL(MJ_UNSUPPORTED, "%s is a relative path", variable) : MJ_OK;
}

static mj_status read_system(mj_config *out, const mj_repo *repo) {
  const char *is_off = getenv("GIT_CONFIG_NOSYSTEM");
  if (is_off && !mj_config_is_boolean(is_off))
    return MJ_FAIL(MJ_UNSUPPORTED, "GIT_CONFIG_NOSYSTEM is no boolean");
  if (is_off && mj_config_truth(is_off))
    return MJ_OK;
  if (getenv("GIT_CONFIG_SYSTEM"))
    return read_named(out, repo, "GIT_CONFIG_SYSTEM");
  MJ_SCOPED(mj_paths) files = {0};
  MJ_TRY(mj_git_system_files(&files, "gitconfig"));
  if (files.list.count == 1)
    return read_if_allowed(out, repo, files.list.items[0].ptr);
  for (size_t i = 0; i < files.list.count; i++)
    MJ_TRY(check_possible_file(repo, files.list.items[i].ptr));
  return MJ_OK;
}

static mj_status read_global(mj_config *out, const mj_repo *repo) {
  if (getenv("GIT_CONFIG_GLOBAL"))
    return read_named(out, repo, "GIT_CONFIG_GLOBAL");
  char path[MJ_PATH_SIZE];
  mj_config_xdg_file(path, "config");
  MJ_TRY(read_if_allowed(out, repo, path));
  const char *home = getenv("HOME");
  return home ? read_if_allowed(out, repo, MJ_PATH("%s/.gitconfig", home)) : MJ_OK;
}

static mj_status read_environment(mj_config *out) {
  const char *count = getenv("GIT_CONFIG_COUNT");
  char *end = NULL;
  unsigned long total = count ? strtoul(count, &end, 10) : 0;
  mj_status status = end && *end ? MJ_INVALID : MJ_OK;
  for (unsigned long i = 0; !status && i < total; i++) {
    char variable[sizeof "GIT_CONFIG_VALUE_18446744073709551615"];
    snprintf(variable, sizeof variable, "GIT_CONFIG_KEY_%lu", i);
    const char *key = getenv(variable);
    snprintf(variable, sizeof variable, "GIT_CONFIG_VALUE_%lu", i);
    const char *value = getenv(variable);
    status = key && value ? mj_config_assign(out, key, value) : MJ_INVALID;
    if (!status && mj_str_starts(out->keys.items[out->keys.count - 1], MJ_STR("include")))
      status = MJ_INVALID;
  }
  return status == MJ_INVALID
             ? MJ_FAIL(MJ_UNSUPPORTED, "GIT_CONFIG_COUNT gives a faulty setting, or an include")
             : status;
}

mj_status mj_native_read_config(mj_config *out, const mj_repo *repo) {
  MJ_TRY(read_system(out, repo));
  MJ_TRY(read_global(out, repo));
  if (repo)
    MJ_TRY(read_file(out, repo, MJ_PATH("%s/config", repo->common_dir.items), 0));
  return read_environment(out);
}
