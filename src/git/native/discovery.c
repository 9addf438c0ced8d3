/* Finding the repository that holds a directory. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "git/backend.h"
#include "git/environment.h"
#include "git/native/config.h"
#include "git/native/fallback.h"
#include "git/native/probe.h"
#include "git/native/questions.h"

typedef struct {
  mj_repo *repo;
  const char *start;
  mj_buf top; /* the work tree's root, unless a setting names another */
  mj_buf path, resolved;
  mj_probe probe;
  mj_config format;
} search;

/* The length of the deepest of GIT_CEILING_DIRECTORIES above the start, with its final slash. */
static mj_status find_ceiling(size_t *out, search *s) {
  const char *variable = getenv("GIT_CEILING_DIRECTORIES");
  mj_str start = mj_str_of(s->start);
  bool follows_links = true; /* until an empty entry */
  *out = 0;
  for (mj_str ceiling, rest = mj_str_of(variable ? variable : "");
       mj_str_next(&ceiling, &rest, ':');) {
    follows_links = follows_links && ceiling.len;
    if (!mj_str_starts(ceiling, MJ_STR("/")))
      continue;
    MJ_TRY(MJ_BUF_SET(&s->path, ceiling));
    mj_status status = follows_links ? mj_path_resolve(&s->resolved, s->path.items) : MJ_REFUSED;
    if (status == MJ_NO_MEMORY)
      return status;
    ceiling = status ? ceiling : mj_buf_str(&s->resolved);
    size_t length = ceiling.len + !mj_path_is_directory(ceiling);
    if (length > *out && length < start.len && mj_path_within(start, ceiling))
      *out = length;
  }
  return MJ_OK;
}

static bool is_on_same_device(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev;
}

/* Looks in s->top, which ends in a slash. Leaves the path of its ".git" in s->path. */
static mj_status look_in_top(bool *found, search *s) {
  mj_probe_result result;
  MJ_TRY(MJ_BUF_SET(&s->path, mj_buf_str(&s->top), MJ_STR(".git")));
  MJ_TRY(MJ_BUF_SET(&s->probe.git_dir, mj_buf_str(&s->path)));
  MJ_TRY(mj_probe_run(&result, &s->probe));
  *found = result == MJ_PROBE_GIT_DIR;
  if (*found)
    return MJ_OK;
  if (result != MJ_PROBE_NOTHING && mj_fallback_is_possible(s->repo))
    return MJ_FAIL(MJ_UNSUPPORTED, "%s is a file that leads to no repository", s->path.items);
  if (result != MJ_PROBE_NOTHING)
    return MJ_FAIL_NO_REPOSITORY(s->start);
  MJ_TRY(MJ_BUF_SET(&s->probe.git_dir, mj_buf_str(&s->top)));
  MJ_TRY(mj_probe_run(&result, &s->probe));
  return result == MJ_PROBE_NOTHING ? MJ_OK : MJ_FAIL_GIT_DIRECTORY(s->start);
}

static mj_status search_upward(search *s) {
  size_t ceiling;
  MJ_TRY(find_ceiling(&ceiling, s));
  bool crosses_devices = mj_git_variable_is_true("GIT_DISCOVERY_ACROSS_FILESYSTEM");
  mj_str start = mj_str_of(s->start);
  MJ_TRY(MJ_BUF_SET(&s->top, start, mj_path_is_directory(start) ? MJ_STR("") : MJ_STR("/")));
  do {
    bool found;
    MJ_TRY(look_in_top(&found, s));
    if (found)
      return MJ_OK;
    mj_buf_cut(&s->top, mj_path_directory((mj_str){s->top.items, s->top.count - 1}).len);
  } while (s->top.count > ceiling &&
           (crosses_devices || is_on_same_device(s->top.items, s->start)));
  return MJ_FAIL_NO_REPOSITORY(s->start);
}

/* Root also counts as the user who ran sudo. */
static bool is_own(const mj_buf *path) {
  struct stat info;
  if (lstat(path->items, &info) != 0)
    return false;
  const char *sudoer = geteuid() == 0 ? getenv("SUDO_UID") : NULL;
  char *end = NULL;
  return info.st_uid == geteuid() || (sudoer && info.st_uid == strtoul(sudoer, &end, 10) && !*end);
}

/* Of safe.directory it knows "*", the root's exact path, and the empty value that resets it. */
static mj_status check_owner(const search *s) {
  if (is_own(&s->top) && is_own(&s->path) && is_own(&s->probe.git_dir))
    return MJ_OK;
  mj_str root = mj_str_first(mj_buf_str(&s->top), s->top.count - (s->top.count > 1));
  mj_config config = {0};
  mj_status status = mj_native_read_config(&config, NULL);
  bool is_safe = false;
  for (size_t i = 0; !status && i < config.keys.count; i++) {
    mj_str value = config.values.items[i];
    if (mj_str_equal(config.keys.items[i], MJ_STR("safe.directory")))
      is_safe =
          value.len && (is_safe || mj_str_equal(value, MJ_STR("*")) || mj_str_equal(value, root));
  }
  mj_config_free(&config);
  return status || is_safe ? status
                           : MJ_FAIL(MJ_UNSUPPORTED, "%.*s has another owner", MJ_SHOW(root));
}

/* Given GIT_DIR alone, git takes the current directory for the root. */
static mj_status accept_named(search *s, mj_str named) {
  mj_probe_result result;
  MJ_TRY(MJ_BUF_SET(&s->top, mj_str_of(s->start), MJ_STR("/")));
  MJ_TRY(
      MJ_BUF_SET(&s->probe.git_dir, named.ptr[0] == '/' ? MJ_STR("") : mj_buf_str(&s->top), named));
  MJ_TRY(mj_probe_run(&result, &s->probe));
  return result == MJ_PROBE_GIT_DIR ? MJ_OK : MJ_FAIL_NO_REPOSITORY(named.ptr);
}

/* Leaves in s->format the settings that can move the work tree. Those of the main work tree do not
 * hold for a linked one, unless each work tree has a config of its own. */
static mj_status read_format(search *s) {
  const mj_repo *repo = s->repo;
  MJ_TRY(mj_native_read_format(&s->format, &repo->common_dir, "config"));
  bool has_format = mj_config_get(&s->format, "core.repositoryformatversion");
  if (has_format && mj_config_bool(&s->format, "extensions.worktreeconfig", false))
    return mj_native_read_format(&s->format, &repo->git_dir, "config.worktree");
  if (!has_format || !mj_str_equal(mj_buf_str(&repo->git_dir), mj_buf_str(&repo->common_dir)))
    mj_config_free(&s->format);
  return MJ_OK;
}

static mj_status find_root(search *s) {
  mj_repo *repo = s->repo;
  const char *named = mj_git_variable(repo, "GIT_WORK_TREE");
  if (named)
    return mj_path_resolve(&repo->root, named);
  MJ_TRY(read_format(s));
  if (mj_config_bool(&s->format, "core.bare", false))
    return MJ_FAIL_NO_REPOSITORY(s->start);
  named = mj_config_get(&s->format, "core.worktree");
  if (!named)
    return mj_path_resolve(&repo->root, s->top.items);
  MJ_TRY(MJ_BUF_SET(&s->path, *named == '/' ? MJ_STR("") : mj_buf_str(&repo->git_dir), MJ_STR("/"),
                    mj_str_of(named)));
  return mj_path_resolve(&repo->root, s->path.items);
}

static mj_status discover(search *s) {
  mj_repo *repo = s->repo;
  /* A forced native back end opens the repository all the same, and refuses each question. */
  if (repo->choice == MJ_BACKEND_AUTO)
    MJ_TRY(mj_fallback_check_environment(repo));
  const char *named = mj_git_variable(repo, "GIT_DIR");
  MJ_TRY(named ? accept_named(s, mj_str_of(named)) : search_upward(s));
  if (!named)
    MJ_TRY(check_owner(s));
  MJ_TRY(mj_path_resolve(&repo->git_dir, s->probe.git_dir.items));
  MJ_TRY(mj_path_resolve(&repo->common_dir, s->probe.common_dir.items));
  return find_root(s);
}

mj_status mj_native_discover(mj_repo *repo, const char *directory) {
  search s = {.repo = repo, .start = directory};
  mj_status status = discover(&s);
  mj_buf_free(&s.top);
  mj_buf_free(&s.path);
  mj_buf_free(&s.resolved);
  mj_probe_free(&s.probe);
  mj_config_free(&s.format);
  return status;
}
