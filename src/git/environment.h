/* git's surroundings: its variables, the place where it is installed, and what it is run with. */
#pragma once

#include "base/path.h"
#include "git/repo.h"

/* The value of a variable such as GIT_DIR. NULL where it is empty or does not apply to `repo`. */
const char *mj_git_variable(const mj_repo *repo, const char *name);

/* Whether a boolean variable is set to true. */
bool mj_git_variable_is_true(const char *name);

/* MJ_UNSUPPORTED where one is set that changes answers, and that git alone follows. */
mj_status mj_git_check_variables(const mj_repo *repo);

/* The git directory as the user's own git spells it, which may be through links: a gitdir:
 * condition is tried on that spelling too. Returns `out`. */
char *mj_git_dir_as_spelt(char out[MJ_PATH_SIZE], const mj_repo *repo);

/* Whether git would be asked after MJ_UNSUPPORTED. If not, something that the native back end
 * cannot find is better reported as absent. */
bool mj_git_can_be_asked(const mj_repo *repo);

/* The places where a system file, "gitconfig" or "gitattributes", may be. The true one is fixed
 * when git is built. The first is in /etc, the only one for a git in /usr/bin, or with no git. */
mj_status mj_git_system_files(mj_paths *out, const char *name);

/* The system's attribute file; empty where none applies. MJ_UNSUPPORTED where there is a file, but
 * only git knows whether it reads that one. */
mj_status mj_git_system_attributes(char out[MJ_PATH_SIZE]);

/* A zeroed one is empty. */
typedef struct {
  MJ_VEC(const char *) variables; /* "NAME=value", ending in NULL */
  mj_arena arena;
} mj_git_environment;

/* This process's environment, changed so that git works on `repo` and on no other repository.
 * Until repo->index_file is set, git is left to find the repository itself. `out` must be freed
 * even after a failure. */
mj_status mj_git_environment_make(mj_git_environment *out, const mj_repo *repo);

/* Sets a variable in one that has been made. It borrows the "NAME=value". */
mj_status mj_git_environment_set(mj_git_environment *environment, const char *assignment);

void mj_git_environment_free(mj_git_environment *environment);
