#include "git/environment.h"

#include <unistd.h>

enum {
  LOCATES = 1,  /* names a part of one repository, so it applies to the current directory alone */
  GIT_ONLY = 2, /* the native back end does not follow it */
  WITHHELD = 4, /* git is run without it */
};

/* Of the variables that git 2.56 reads, those that need care. The rest are for commands that write,
 * fetch or prompt. An unknown name means nothing, because CI systems invent many with "GIT_". */
static const struct {
  const char *name;
  unsigned traits;
} variables[] = {
    {"GIT_DIR", LOCATES},
    {"GIT_WORK_TREE", LOCATES},
    {"GIT_INDEX_FILE", LOCATES},
    {"GIT_QUARANTINE_PATH", LOCATES},
    {"GIT_COMMON_DIR", LOCATES | GIT_ONLY},
    {"GIT_OBJECT_DIRECTORY", LOCATES | GIT_ONLY},
    {"GIT_ALTERNATE_OBJECT_DIRECTORIES", LOCATES | GIT_ONLY},
    {"GIT_GRAFT_FILE", LOCATES | GIT_ONLY},
    {"GIT_SHALLOW_FILE", LOCATES | GIT_ONLY},
    {"GIT_IMPLICIT_WORK_TREE", LOCATES | GIT_ONLY},
    {"GIT_CONFIG_PARAMETERS", GIT_ONLY},
    {"GIT_ATTR_SOURCE", GIT_ONLY},
    {"GIT_REFERENCE_BACKEND", GIT_ONLY},
    {"GIT_REPLACE_REF_BASE", GIT_ONLY},
    {"GIT_TEST_ASSUME_DIFFERENT_OWNER", GIT_ONLY},
    {"GIT_CONFIG", WITHHELD},       /* `git config` would show what `git status` does not obey */
    {"GIT_FLUSH", WITHHELD},        /* an answer could wait in git's buffer */
    {"GIT_CURL_VERBOSE", WITHHELD}, /* these three trace a partial clone's fetches */
    {"GIT_TRANSLOOP_DEBUG", WITHHELD},
    {"GIT_TRANSPORT_HELPER_DEBUG", WITHHELD},
};

/* No index refresh, prompt or hint, messages that can be recognised, paths taken as they are. */
static const char *const settings[] = {
    "GIT_OPTIONAL_LOCKS=0",  "GIT_TERMINAL_PROMPT=0",
    "GIT_ADVICE=0",          "LC_ALL=C",
    "GIT_GLOB_PATHSPECS=0",  "GIT_NOGLOB_PATHSPECS=0",
    "GIT_ICASE_PATHSPECS=0", "GIT_LITERAL_PATHSPECS=1",
};

/* Unless the user's own variables stand, these turn off the traces that the config asks for. */
static const char *const defaults[] = {"GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0"};

const char *mj_git_variable(const mj_repo *repo, const char *name) {
  const char *value = repo->follows_environment ? getenv(name) : NULL;
  return value && *value ? value : NULL;
}

bool mj_git_variable_is_true(const char *name) {
  const char *value = getenv(name);
  return value && mj_config_truth(value);
}

mj_status mj_git_check_variables(const mj_repo *repo) {
  for (size_t i = 0; i < MJ_COUNT(variables); i++) {
    const char *name = variables[i].name;
    unsigned traits = variables[i].traits;
    if (traits & GIT_ONLY && (traits & LOCATES ? mj_git_variable(repo, name) : getenv(name)))
      return MJ_FAIL(MJ_UNSUPPORTED, "%s is set in the environment", name);
  }
  return MJ_OK;
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first = mj_file_info(a), second = mj_file_info(b);
  return first.st_mode && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

char *mj_git_dir_as_spelt(char out[MJ_PATH_SIZE], const mj_repo *repo) {
  const char *named = mj_git_variable(repo, "GIT_DIR");
  const char *shell = getenv("PWD");
  bool shell_is_at_root = shell && *shell == '/' && is_same_file(shell, repo->root.items);
  const char *top = shell_is_at_root ? shell : repo->root.items;
  const char *spelt = MJ_PATH_FROM(top, named ? named : ".git");
  /* From below the root, git follows the links in a GIT_DIR before anything else. */
  bool is_kept = !named || is_same_file(".", repo->root.items);
  return mj_path_format(
      out, "%s", is_kept && is_same_file(spelt, repo->git_dir.items) ? spelt : repo->git_dir.items);
}

/* A trace to one of git's streams would be taken for a warning, or for an answer. */
static bool traces_to_file(mj_str target) {
  return mj_str_starts(target, MJ_STR("af_unix:")) ||
         (mj_str_starts(target, MJ_STR("/")) && !mj_str_starts(target, MJ_STR("/dev/std")) &&
          !mj_str_contains(target, MJ_STR("/fd/")));
}

static bool is_passed_on(const mj_repo *repo, mj_str assignment) {
  mj_str value = assignment;
  mj_str name = mj_str_field(&value, '=');
  if (mj_str_starts(name, MJ_STR("GIT_TRACE")))
    return traces_to_file(value);
  for (size_t i = 0; i < MJ_COUNT(variables); i++)
    if (mj_str_equal(name, mj_str_of(variables[i].name)))
      return variables[i].traits & LOCATES ? mj_git_variable(repo, variables[i].name) != NULL
                                           : !(variables[i].traits & WITHHELD);
  return true;
}

/* The slot of the variable that `assignment` names, or else the final NULL. */
static const char **slot_of(mj_git_environment *environment, const char *assignment) {
  size_t length = strcspn(assignment, "=") + 1;
  const char **slot = environment->variables.items;
  while (*slot && strncmp(*slot, assignment, length) != 0)
    slot++;
  return slot;
}

mj_status mj_git_environment_set(mj_git_environment *environment, const char *assignment) {
  const char **slot = slot_of(environment, assignment);
  bool is_new = !*slot;
  *slot = assignment;
  return is_new ? MJ_PUSH(&environment->variables, NULL) : MJ_OK;
}

static mj_status assign(mj_git_environment *out, mj_str name, const char *value) {
  mj_str assignment;
  MJ_TRY(MJ_ARENA_JOIN(&assignment, &out->arena, name, MJ_STR("="), mj_str_of(value)));
  return mj_git_environment_set(out, assignment.ptr);
}

mj_status mj_git_environment_make(mj_git_environment *out, const mj_repo *repo) {
  for (char *const *variable = mj_environment(); *variable; variable++)
    if (is_passed_on(repo, mj_str_of(*variable)))
      MJ_TRY(MJ_PUSH(&out->variables, *variable));
  MJ_TRY(MJ_PUSH(&out->variables, NULL));
  for (size_t i = 0; i < MJ_COUNT(defaults); i++)
    if (!*slot_of(out, defaults[i]))
      MJ_TRY(mj_git_environment_set(out, defaults[i]));
  for (size_t i = 0; i < MJ_COUNT(settings); i++)
    MJ_TRY(mj_git_environment_set(out, settings[i]));
  if (!repo->index_file.count)
    return MJ_OK;
  /* Once the repository is found it is named: a search from its root may find another, or none. */
  char git_dir[MJ_PATH_SIZE];
  MJ_TRY(assign(out, MJ_STR("GIT_DIR"), mj_git_dir_as_spelt(git_dir, repo)));
  MJ_TRY(assign(out, MJ_STR("GIT_WORK_TREE"), repo->root.items));
  return assign(out, MJ_STR("GIT_INDEX_FILE"), repo->index_file.items);
}

void mj_git_environment_free(mj_git_environment *environment) {
  free(environment->variables.items);
  mj_arena_free(&environment->arena);
  *environment = (mj_git_environment){0};
}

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
