/* Asking git where the repository is, and for its config, branch, files and hashes. */
#include <unistd.h>

#include "base/path.h"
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
  const char *path = MJ_PATH("%.*s", MJ_WHOLE(place));
  return mj_path_resolve(out, MJ_PATH_FROM(directory, path));
}

/* Where git refuses a repository that it has found, its own words stay. */
static mj_status failure_to_discover(mj_str complaint, const char *directory) {
  if (MJ_ANY(mj_str_contains, complaint, "not a git repository", "must be run in a work tree"))
    return MJ_FAIL_NO_REPOSITORY(directory);
  if (mj_str_contains(complaint, MJ_STR("safe.directory")))
    return MJ_FAIL(MJ_NOT_A_REPOSITORY, "%s (see safe.directory)", mj_error_message());
  bool is_refused = MJ_ANY(mj_str_contains, complaint, "safe.bareRepository", "gitfile");
  return is_refused ? MJ_NOT_A_REPOSITORY : MJ_IO;
}

/* Above the start, git may have come upon the git directory itself. It has not if it met a ".git"
 * first, as in a work tree that lies in its own git directory. */
static mj_status refuse_git_directory(const mj_repo *repo, const char *directory) {
  mj_str start = mj_str_of(directory), root = mj_buf_str(&repo->root);
  if (mj_git_variable(repo, "GIT_DIR") || !mj_path_within(start, mj_buf_str(&repo->git_dir)))
    return MJ_OK;
  bool has_met = mj_path_within(start, root) && mj_path_within(root, mj_buf_str(&repo->git_dir)) &&
                 access(MJ_PATH("%s/.git", root.ptr), F_OK) == 0;
  return has_met ? MJ_OK : MJ_FAIL_GIT_DIRECTORY(directory);
}

/* rev-parse runs no program that a config names. */
mj_status mj_command_discover(mj_repo *repo, const char *directory) {
  mj_str text;
  mj_status status = mj_git_run(&text, repo, MJ_STR(""), 0,
                                MJ_GIT(directory, "rev-parse", "--show-toplevel", DIVIDER,
                                       "--absolute-git-dir", DIVIDER, "--git-common-dir"));
  if (status)
    return status == MJ_IO ? failure_to_discover(mj_buf_str(&repo->cache.git.err), directory)
                           : status;
  text.len -= mj_str_ends(text, MJ_STR("\n"));
  MJ_TRY(take_place(&repo->root, &text, directory));
  MJ_TRY(take_place(&repo->git_dir, &text, directory));
  MJ_TRY(take_place(&repo->common_dir, &text, directory));
  return refuse_git_directory(repo, directory);
}

/* Each entry is a key, and then a newline and a value if it has one. */
mj_status mj_command_config(mj_config *out, mj_repo *repo) {
  mj_str text;
  mj_config_free(out);
  MJ_TRY(MJ_GIT_RUN(&text, repo, 0, "config", "--list", "-z"));
  for (mj_str entry; mj_str_next(&entry, &text, '\0');) {
    mj_str key = mj_str_first(entry, mj_str_find(entry, '\n'));
    mj_str value = key.len < entry.len ? mj_str_skip(entry, key.len + 1) : MJ_STR("true");
    MJ_TRY(mj_config_set(out, key, value));
  }
  return MJ_OK;
}

mj_status mj_command_branch(mj_buf *out, mj_repo *repo) {
  mj_str name;
  MJ_TRY(MJ_GIT_RUN(&name, repo, 1, "symbolic-ref", "--quiet", "HEAD"));
  mj_str_take(&name, MJ_STR("refs/heads/"));
  return MJ_BUF_SET(out, mj_str_trim(name, "\n"));
}

/* Each entry is "mode id stage\tpath". One run answers for any files that are wanted. */
mj_status mj_command_tracked(mj_files *out, mj_repo *repo, mj_files_wanted wanted) {
  mj_cache *cache = &repo->cache;
  mj_str text = mj_buf_str(&cache->index_listing);
  if (!cache->has_index_listing) {
    MJ_TRY(MJ_GIT_RUN(&text, repo, 0, "ls-files", "-z", "--stage"));
    mj_buf_free(&cache->index_listing);
    cache->index_listing = cache->git.out;
    cache->git.out = (mj_buf){0};
    cache->has_index_listing = true;
  }
  mj_files_free(out);
  for (mj_str path; mj_str_next(&path, &text, '\0');) {
    mj_str fields = mj_str_field(&path, '\t');
    bool is_submodule = mj_str_starts(fields, MJ_STR("160000"));
    if (!mj_files_want(wanted, path, is_submodule ? MJ_MODE_SUBMODULE : MJ_MODE_FILE))
      continue;
    mj_file file = {path, .side.mode = mj_git_take_mode(&fields)};
    file.side.id = mj_git_take_id(&fields);
    MJ_TRY(mj_files_add(out, file, (unsigned)strtoul(fields.ptr, NULL, 10)));
  }
  return MJ_OK;
}

/* git dies at a file that it cannot hash, and is run again for those after it. A broken filter
 * would have it die at every one. */
enum { MOST_RUNS = 3 };

/* In C's quotes, since a name may hold a newline. */
static mj_status add_line(mj_buf *out, mj_str path) {
  MJ_TRY(mj_buf_add_byte(out, '"'));
  for (size_t i = 0; i < path.len; i++) {
    if (mj_is_one_of(path.ptr[i], "\"\\\n"))
      MJ_TRY(mj_buf_add_byte(out, '\\'));
    MJ_TRY(path.ptr[i] == '\n' ? mj_buf_add_byte(out, 'n') : mj_buf_add_byte(out, path.ptr[i]));
  }
  return mj_buf_add(out, MJ_STR("\"\n"));
}

mj_status mj_command_hash(const mj_hash_request *requests, size_t count, mj_repo *repo) {
  MJ_SCOPED(mj_buf) input = {0};
  for (size_t next = 0, runs = 0; next < count && runs < MOST_RUNS; next++, runs++) {
    input.count = 0;
    for (size_t i = next; i < count; i++)
      MJ_TRY(add_line(&input, requests[i].path));
    mj_str text;
    MJ_TRY(mj_git_run(&text, repo, mj_buf_str(&input), MJ_GIT_DIED,
                      MJ_GIT(repo->root.items, "hash-object", "--stdin-paths")));
    for (mj_str line; next < count && mj_str_next(&line, &text, '\n');)
      *requests[next++].id = mj_id_of_hex(line);
  }
  return MJ_OK;
}
