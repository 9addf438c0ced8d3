/* Finding the repository that holds a directory. This accepts a valid ".git" entry that git would
 * trust, or the user's own GIT_DIR. git must find any other repository itself: once we name one in
 * GIT_DIR, it skips its checks of safety. */
#include <unistd.h>

#include "git/native/native.h"

typedef struct {
  mj_repo *repo;
  const char *start;
  char top[MJ_PATH_SIZE]; /* the root, with a final slash, unless a setting names another */
  mj_probe probe;
} search;

/* The length of the deepest of GIT_CEILING_DIRECTORIES above the start, with its final slash. */
static size_t find_ceiling(mj_str start) {
  const char *variable = getenv("GIT_CEILING_DIRECTORIES");
  bool follows_links = true; /* until an empty entry */
  size_t deepest = 0;
  for (mj_str ceiling, rest = mj_str_of(variable ? variable : "");
       mj_str_next(&ceiling, &rest, ':');) {
    follows_links = follows_links && ceiling.len;
    if (!mj_str_starts(ceiling, MJ_STR("/")))
      continue;
    char real[PATH_MAX];
    if (follows_links && realpath(MJ_PATH("%.*s", MJ_WHOLE(ceiling)), real))
      ceiling = mj_str_of(real);
    size_t length = ceiling.len + !mj_path_is_directory(ceiling);
    if (length > deepest && length < start.len && mj_path_within(start, ceiling))
      deepest = length;
  }
  return deepest;
}

static bool is_on_same_device(const char *a, const char *b) {
  struct stat first = mj_file_info(a);
  return first.st_mode && first.st_dev == mj_file_info(b).st_dev;
}

/* It succeeds with a git directory in s->probe, or with nothing. */
static mj_status look_in_top(search *s) {
  MJ_TRY(mj_probe_run(&s->probe, MJ_PATH("%s.git", s->top)));
  if (s->probe.result == MJ_PROBE_GIT_DIR)
    return MJ_OK;
  if (s->probe.result != MJ_PROBE_NOTHING && mj_git_can_be_asked(s->repo))
    return MJ_FAIL(MJ_UNSUPPORTED, "%s.git is a file that leads to no repository", s->top);
  if (s->probe.result != MJ_PROBE_NOTHING)
    return MJ_FAIL_NO_REPOSITORY(s->start);
  MJ_TRY(mj_probe_run(&s->probe, s->top));
  return s->probe.result == MJ_PROBE_NOTHING ? MJ_OK : MJ_FAIL_GIT_DIRECTORY(s->start);
}

static mj_status search_upward(search *s) {
  size_t ceiling = find_ceiling(mj_str_of(s->start));
  bool crosses_devices = mj_git_variable_is_true("GIT_DISCOVERY_ACROSS_FILESYSTEM");
  do {
    MJ_TRY(look_in_top(s));
    if (s->probe.result == MJ_PROBE_GIT_DIR)
      return MJ_OK;
    s->top[mj_path_parent(mj_str_of(s->top)).len] = '\0';
  } while (strlen(s->top) > ceiling && (crosses_devices || is_on_same_device(s->top, s->start)));
  return MJ_FAIL_NO_REPOSITORY(s->start);
}

/* Root also counts as the user who ran sudo. */
static bool is_own(const char *path) {
  struct stat info;
  if (lstat(path, &info) != 0)
    return false;
  const char *sudoer = geteuid() == 0 ? getenv("SUDO_UID") : NULL;
  char *end = NULL;
  return info.st_uid == geteuid() || (sudoer && info.st_uid == strtoul(sudoer, &end, 10) && !*end);
}

/* Of safe.directory it knows "*", the root's exact path, and the empty value that resets it. */
static mj_status check_owner(const search *s) {
  if (is_own(s->top) && is_own(MJ_PATH("%s.git", s->top)) && is_own(s->probe.git_dir))
    return MJ_OK;
  mj_str root = mj_str_of(s->top);
  root.len -= root.len > 1;
  MJ_SCOPED(mj_config) config = {0};
  MJ_TRY(mj_native_read_config(&config, NULL));
  bool is_safe = false;
  for (size_t i = 0; i < config.keys.count; i++) {
    mj_str value = config.values.items[i];
    if (mj_str_equal(config.keys.items[i], MJ_STR("safe.directory")))
      is_safe =
          value.len && (is_safe || mj_str_equal(value, MJ_STR("*")) || mj_str_equal(value, root));
  }
  return is_safe ? MJ_OK : MJ_FAIL(MJ_UNSUPPORTED, "%.*s has another owner", MJ_SHOW(root));
}

/* Given GIT_DIR alone, git takes the current directory for the root. */
static mj_status accept_named(search *s, const char *named) {
  MJ_TRY(mj_probe_run(&s->probe, MJ_PATH_FROM(s->start, named)));
  return s->probe.result == MJ_PROBE_GIT_DIR ? MJ_OK : MJ_FAIL_NO_REPOSITORY(named);
}

/* Leaves in `out` the settings that can move the work tree. Those of the main work tree do not
 * hold for a linked one, unless each work tree has a config of its own. */
static mj_status read_format(mj_config *out, const mj_repo *repo) {
  MJ_TRY(mj_config_file_read(out, MJ_PATH("%s/config", repo->common_dir.items)));
  bool has_format = mj_config_get(out, "core.repositoryformatversion");
  if (has_format && mj_config_bool(out, "extensions.worktreeconfig", false))
    return mj_config_file_read(out, MJ_PATH("%s/config.worktree", repo->git_dir.items));
  if (!has_format || !mj_str_equal(mj_buf_str(&repo->git_dir), mj_buf_str(&repo->common_dir)))
    mj_config_free(out);
  return MJ_OK;
}

static mj_status find_root(search *s) {
  mj_repo *repo = s->repo;
  const char *named = mj_git_variable(repo, "GIT_WORK_TREE");
  if (named)
    return mj_path_resolve(&repo->root, named);
  MJ_SCOPED(mj_config) format = {0};
  MJ_TRY(read_format(&format, repo));
  if (mj_config_bool(&format, "core.bare", false))
    return MJ_FAIL_NO_REPOSITORY(s->start);
  named = mj_config_get(&format, "core.worktree");
  return mj_path_resolve(&repo->root, named ? MJ_PATH_FROM(repo->git_dir.items, named) : s->top);
}

mj_status mj_native_discover(mj_repo *repo, const char *directory) {
  /* A forced native back end opens the repository all the same, and refuses each question. */
  if (repo->choice == MJ_BACKEND_AUTO)
    MJ_TRY(mj_git_check_variables(repo));
  search s = {.repo = repo, .start = directory};
  mj_path_format(s.top, "%s/", strcmp(directory, "/") == 0 ? "" : directory);
  const char *named = mj_git_variable(repo, "GIT_DIR");
  MJ_TRY(named ? accept_named(&s, named) : search_upward(&s));
  if (!named)
    MJ_TRY(check_owner(&s));
  MJ_TRY(mj_path_resolve(&repo->git_dir, s.probe.git_dir));
  MJ_TRY(mj_path_resolve(&repo->common_dir, s.probe.common_dir));
  return find_root(&s);
}
