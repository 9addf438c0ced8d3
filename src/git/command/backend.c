/* The command back end: it asks git, so it is exact by definition. */
#include "git/backend.h"

#include <unistd.h>

#include "base/path.h"
#include "git/command/questions.h"
#include "git/command/run.h"
#include "git/environment.h"

/* git prints back an option that it does not know. This one parts the answers, because a path may
 * hold a newline but a real path has no two slashes in a row. */
#define DIVIDER "--//"

static mj_status take_place(mj_buf *out, mj_str *text, const char *directory) {
  const char *divider = strstr(text->ptr, "\n" DIVIDER "\n");
  mj_str place = mj_str_first(*text, divider ? (size_t)(divider - text->ptr) : text->len);
  *text = mj_str_skip(*text, place.len);
  mj_str_take(text, MJ_STR("\n" DIVIDER "\n"));
  mj_buf absolute = {0};
  mj_status status = mj_str_starts(place, MJ_STR("/"))
                         ? MJ_BUF_SET(&absolute, place)
                         : MJ_BUF_SET(&absolute, mj_str_of(directory), MJ_STR("/"), place);
  if (!status)
    status = mj_path_resolve(out, absolute.items);
  mj_buf_free(&absolute);
  return status;
}

/* Where git refuses a repository that it has found, its own words stay. */
static mj_status failure_to_discover(mj_str complaint, const char *directory) {
  if (mj_str_contains(complaint, MJ_STR("not a git repository")) ||
      mj_str_contains(complaint, MJ_STR("must be run in a work tree")))
    return MJ_FAIL_NO_REPOSITORY(directory);
  if (mj_str_contains(complaint, MJ_STR("safe.directory")))
    return MJ_FAIL(MJ_NOT_A_REPOSITORY, "%s (see safe.directory)", mj_error_message());
  bool is_refused = mj_str_contains(complaint, MJ_STR("safe.bareRepository")) ||
                    mj_str_contains(complaint, MJ_STR("gitfile"));
  return is_refused ? MJ_NOT_A_REPOSITORY : MJ_IO;
}

/* Above the start, git may have come upon the git directory itself. It has not if it met a ".git"
 * first, as in a work tree that lies in its own git directory. */
static mj_status refuse_git_directory(const mj_repo *repo, const char *directory) {
  mj_str start = mj_str_of(directory), root = mj_buf_str(&repo->root);
  if (mj_git_variable(repo, "GIT_DIR") || !mj_path_within(start, mj_buf_str(&repo->git_dir)))
    return MJ_OK;
  mj_buf entry = {0};
  MJ_TRY(MJ_BUF_SET(&entry, root, MJ_STR("/.git")));
  bool has_met = mj_path_within(start, root) && mj_path_within(root, mj_buf_str(&repo->git_dir)) &&
                 access(entry.items, F_OK) == 0;
  mj_buf_free(&entry);
  return has_met ? MJ_OK : MJ_FAIL_GIT_DIRECTORY(directory);
}

/* rev-parse runs no program that a config names. */
static mj_status discover(mj_repo *repo, const char *directory) {
  mj_process git = {0};
  mj_status status = mj_git_run_in(&git, repo, directory, 0,
                                   MJ_ARGUMENTS("rev-parse", "--show-toplevel", DIVIDER,
                                                "--absolute-git-dir", DIVIDER, "--git-common-dir"));
  if (status == MJ_IO)
    status = failure_to_discover(mj_buf_str(&git.err), directory);
  mj_str text = mj_git_output_line(&git);
  mj_buf *places[] = {&repo->root, &repo->git_dir, &repo->common_dir};
  for (size_t i = 0; !status && i < MJ_COUNT(places); i++)
    status = take_place(places[i], &text, directory);
  return mj_git_done(&git, status ? status : refuse_git_directory(repo, directory));
}

static mj_status prepare(mj_repo *repo) {
  if (!repo->command)
    repo->command = calloc(1, sizeof *repo->command);
  return repo->command ? MJ_OK : MJ_FAIL_MEMORY();
}

void mj_command_forget(mj_repo *repo) {
  if (!repo->command)
    return;
  mj_process_free(&repo->command->cat_file);
  mj_config_free(&repo->command->config);
  mj_buf_free(&repo->command->index_listing);
  free(repo->command);
  repo->command = NULL;
}

void mj_command_forget_index(mj_repo *repo) {
  if (repo->command)
    repo->command->has_index_listing = false;
}

static mj_status read_config(mj_config *out, mj_repo *repo) {
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 0, "config", "--list", "-z");
  mj_str text = mj_buf_str(&git.out);
  for (mj_str entry; !status && mj_str_next(&entry, &text, '\0');) {
    mj_str key = mj_str_first(entry, mj_str_find(entry, '\n'));
    status = mj_config_set(out, key,
                           key.len < entry.len ? mj_str_skip(entry, key.len + 1) : MJ_STR("true"));
  }
  return mj_git_done(&git, status);
}

static mj_status config(const mj_config **out, mj_repo *repo) {
  mj_command *command = repo->command;
  *out = &command->config;
  mj_status status = command->has_config ? MJ_OK : read_config(&command->config, repo);
  command->has_config = !status;
  if (status)
    mj_config_free(&command->config);
  return status;
}

static mj_status branch(mj_buf *out, mj_repo *repo) {
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 1, "symbolic-ref", "--quiet", "HEAD");
  mj_str name = mj_git_output_line(&git);
  mj_str_take(&name, MJ_STR("refs/heads/"));
  return mj_git_done(&git, status ? status : MJ_BUF_SET(out, name));
}

/* Each entry is "mode id stage\tpath". One run answers for any files that are wanted. */
static mj_status tracked(mj_files *out, mj_repo *repo, mj_files_wanted wanted) {
  mj_buf *listing = &repo->command->index_listing;
  if (!repo->command->has_index_listing) {
    mj_process git = {0};
    mj_status status = MJ_GIT_RUN(&git, repo, 0, "ls-files", "-z", "--stage");
    mj_buf_free(listing);
    *listing = git.out;
    git.out = (mj_buf){0};
    MJ_TRY(mj_git_done(&git, status));
    repo->command->has_index_listing = true;
  }
  mj_str text = mj_buf_str(listing);
  for (mj_str entry; mj_str_next(&entry, &text, '\0');) {
    bool is_submodule = mj_str_starts(entry, MJ_STR("160000"));
    mj_str path = entry;
    mj_str fields = MJ_STR("");
    mj_str_next(&fields, &path, '\t');
    if (!mj_files_want(wanted, path, is_submodule))
      continue;
    uint32_t mode = mj_git_take_mode(&fields);
    mj_id id = mj_git_take_id(&fields);
    unsigned stage = (unsigned)strtoul(fields.ptr, NULL, 10);
    MJ_TRY(mj_files_add(out, (mj_file){path, id, is_submodule, mode}, stage));
  }
  return MJ_OK;
}

const mj_backend mj_command_backend = {
    .discover = discover,
    .prepare = prepare,
    .config = config,
    .head = mj_command_head,
    .branch = branch,
    .resolve = mj_command_resolve,
    .merge_base = mj_command_merge_base,
    .commits = mj_command_commits,
    .branch_tips = mj_command_branch_tips,
    .status = mj_command_status,
    .staged = mj_command_staged,
    .tracked = tracked,
    .read_object = mj_command_read_object,
    .read_trees = mj_command_read_trees,
};
