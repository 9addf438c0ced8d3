/* The command back end: it asks git, so it is exact by definition. */
#include "git/backend.h"

#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "git/command/run.h"
#include "git/command/status.h"

static mj_status finish(mj_process *process, mj_status status) {
  mj_process_free(process);
  return status;
}

static mj_id id_of(mj_str hex) {
  mj_id id = {{0}};
  if (hex.len < sizeof id.hex)
    memcpy(id.hex, hex.ptr, hex.len);
  return id;
}

/* Runs a command that prints an object's name, or exits with 1 where there is none. */
static mj_status ask_id(mj_id *out, mj_repo *repo, const char *const *arguments) {
  mj_process git = {0};
  mj_status status = mj_git_run_in(&git, repo, repo->root.items, 1, arguments);
  *out = id_of(status || git.exit_code ? MJ_STR("") : mj_git_output_line(&git));
  return finish(&git, status);
}

/* One question a run, because a path may hold a newline. */
static mj_status ask_place(mj_buf *out, mj_repo *repo, const char *directory, const char *option) {
  mj_process git = {0};
  mj_buf absolute = {0};
  mj_status status = mj_git_run_in(&git, repo, directory, 0, MJ_ARGUMENTS("rev-parse", option));
  mj_str complaint = mj_buf_str(&git.err);
  if (status == MJ_IO && (mj_str_contains(complaint, MJ_STR("not a git repository")) ||
                          mj_str_contains(complaint, MJ_STR("must be run in a work tree"))))
    status = MJ_FAIL_NO_REPOSITORY(directory);
  if (status == MJ_IO && mj_str_contains(complaint, MJ_STR("safe.directory")))
    status = MJ_FAIL(MJ_NOT_A_REPOSITORY, "%s (see safe.directory)", mj_error_message());

  mj_str answer = mj_git_output_line(&git);
  if (!status)
    status = mj_str_starts(answer, MJ_STR("/"))
                 ? MJ_BUF_SET(&absolute, answer)
                 : MJ_BUF_SET(&absolute, mj_str_of(directory), MJ_STR("/"), answer);
  if (!status)
    status = mj_path_resolve(out, absolute.items);
  mj_buf_free(&absolute);
  return finish(&git, status);
}

static mj_status discover(mj_repo *repo, const char *directory) {
  MJ_TRY(ask_place(&repo->root, repo, directory, "--show-toplevel"));
  MJ_TRY(ask_place(&repo->git_dir, repo, directory, "--git-dir"));
  return ask_place(&repo->common_dir, repo, directory, "--git-common-dir");
}

static mj_status prepare(mj_repo *repo) {
  (void)repo;
  return MJ_OK;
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
  return finish(&git, status);
}

static mj_status config(const mj_config **out, mj_repo *repo) {
  *out = &repo->config;
  mj_status status = repo->config.keys.count ? MJ_OK : read_config(&repo->config, repo);
  if (status)
    mj_config_free(&repo->config);
  return status;
}

static mj_status head(mj_head *out, mj_repo *repo) {
  MJ_TRY(ask_id(&out->commit, repo, MJ_ARGUMENTS("rev-parse", "--quiet", "--verify", "HEAD")));
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 1, "symbolic-ref", "--quiet", "HEAD");
  mj_str branch = mj_git_output_line(&git);
  mj_str_take(&branch, MJ_STR("refs/heads/"));
  return finish(&git, status ? status : MJ_BUF_SET(&out->branch, branch));
}

/* In two steps, because a suffix would become part of a search such as ":/fix". */
static mj_status resolve(mj_id *out, mj_repo *repo, const char *revision) {
  mj_status status = ask_id(out, repo, MJ_ARGUMENTS("rev-parse", "--quiet", "--verify", revision));
  if (!status && out->hex[0]) {
    char peeled[sizeof out->hex + sizeof "^{commit}"];
    snprintf(peeled, sizeof peeled, "%s^{commit}", out->hex);
    status = ask_id(out, repo, MJ_ARGUMENTS("rev-parse", "--quiet", "--verify", peeled));
  }
  /* git dies, rather than exiting with 1, on such revisions as an absent @{upstream}. */
  bool died_on_revision = status == MJ_IO && strstr(revision, "@{");
  return died_on_revision || (!status && !out->hex[0]) ? MJ_FAIL_BAD_REVISION(revision) : status;
}

static mj_status merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b) {
  return ask_id(out, repo, MJ_ARGUMENTS("merge-base", a->hex, b->hex));
}

static mj_status commits(mj_ids *out, mj_repo *repo, const mj_id *from, const mj_id *to) {
  char range[2 * sizeof to->hex + sizeof ".."];
  snprintf(range, sizeof range, "%s%s%s", from->hex, from->hex[0] ? ".." : "", to->hex);
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 0, "rev-list", "--reverse", range, "--");
  mj_str text = mj_buf_str(&git.out);
  for (mj_str line; !status && mj_str_next(&line, &text, '\n');)
    status = MJ_PUSH(out, id_of(line));
  return finish(&git, status);
}

static mj_status diff(mj_paths *out, mj_repo *repo, const mj_id *from, const mj_id *to) {
  mj_process git = {0};
  mj_status status =
      MJ_GIT_RUN(&git, repo, 0, "diff-tree", "-r", "-z", "--name-only", "--no-renames",
                 "--ignore-submodules=none", from->hex, to->hex, "--");
  mj_str text = mj_buf_str(&git.out);
  for (mj_str path; !status && mj_str_next(&path, &text, '\0');)
    status = mj_paths_add(out, MJ_STR(""), path);
  return finish(&git, status);
}

typedef struct {
  mj_str fields[3];
  mj_str path;
} listed_file;

/* ls-tree prints "mode type id\tpath", and ls-files "mode id stage\tpath". */
static bool next_listed(listed_file *out, mj_str *text) {
  mj_str fields = {0};
  *out = (listed_file){{MJ_STR(""), MJ_STR(""), MJ_STR("")}, {0}};
  if (!mj_str_next(&out->path, text, '\0'))
    return false;
  mj_str_next(&fields, &out->path, '\t');
  for (size_t i = 0; i < MJ_COUNT(out->fields); i++)
    mj_str_next(&out->fields[i], &fields, ' ');
  return true;
}

static mj_status files(mj_files *out, mj_repo *repo, const mj_id *commit, mj_files_wanted wanted) {
  mj_process git = {0};
  mj_status status = commit ? MJ_GIT_RUN(&git, repo, 0, "ls-tree", "-r", "-z", commit->hex)
                            : MJ_GIT_RUN(&git, repo, 0, "ls-files", "-z", "--stage");
  mj_str text = mj_buf_str(&git.out);
  for (listed_file entry; !status && next_listed(&entry, &text);) {
    bool is_submodule = mj_str_equal(entry.fields[0], MJ_STR("160000"));
    unsigned stage = commit ? 0 : (unsigned)strtoul(entry.fields[2].ptr, NULL, 10);
    mj_str id = entry.fields[commit ? 2 : 1];
    if (mj_files_want(wanted, entry.path, is_submodule))
      status = mj_files_add(out, (mj_file){entry.path, id_of(id), is_submodule}, stage);
  }
  return finish(&git, status);
}

static mj_status find_file(mj_id *out, mj_repo *repo, const mj_id *commit, const char *path) {
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 0, "ls-tree", "-z", commit->hex, "--", path);
  mj_str text = mj_buf_str(&git.out);
  listed_file entry;
  if (!status && next_listed(&entry, &text) && mj_str_starts(entry.fields[0], MJ_STR("100")))
    *out = id_of(entry.fields[2]);
  return finish(&git, status);
}

static mj_status read_blob(mj_buf *out, mj_repo *repo, const mj_id *id, size_t limit) {
  mj_process git = {0};
  mj_status status = MJ_GIT_RUN(&git, repo, 0, "cat-file", "-s", id->hex);
  if (!status && strtoull(mj_buf_str(&git.out).ptr, NULL, 10) > limit)
    status = mj_file_too_large(limit);
  if (!status)
    status = MJ_GIT_RUN(&git, repo, 0, "cat-file", "blob", id->hex);
  return finish(&git, status ? status : MJ_BUF_SET(out, mj_buf_str(&git.out)));
}

const mj_backend mj_command_backend = {
    .discover = discover,
    .prepare = prepare,
    .config = config,
    .head = head,
    .resolve = resolve,
    .merge_base = merge_base,
    .commits = commits,
    .status = mj_command_status,
    .diff = diff,
    .files = files,
    .find_file = find_file,
    .read_blob = read_blob,
};
