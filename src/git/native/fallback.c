/* The states that the native back end leaves to git, as far as they show before any work is done.
 * The rest show on the way: an include condition (config.c), a revision (revision.c), an index
 * extension (index.c), a missing object (libgit2.c), a possible rename (renames.c), a filter
 * (content.c). */
#include <unistd.h>

#include "git/native/native.h"

static bool is_known_format(mj_str key, mj_str value) {
  if (mj_str_equal(key, MJ_STR("core.repositoryformatversion")))
    return MJ_ANY(mj_str_equal, value, "0", "1");
  if (!mj_str_take(&key, MJ_STR("extensions.")))
    return true;
  if (mj_str_equal(key, MJ_STR("objectformat")))
    return mj_str_equal(value, MJ_STR("sha1"));
  if (mj_str_equal(key, MJ_STR("refstorage")))
    return mj_str_equal(value, MJ_STR("files"));
  if (mj_str_equal(key, MJ_STR("worktreeconfig")))
    return !mj_config_truth(value.ptr);
  return MJ_ANY(mj_str_equal, key, "noop", "noop-v1", "partialclone", "preciousobjects",
                "relativeworktrees");
}

static mj_status check_format(const mj_repo *repo) {
  MJ_SCOPED(mj_config) format = {0};
  MJ_TRY(mj_config_file_read(&format, MJ_PATH("%s/config", repo->common_dir.items)));
  for (size_t i = 0; i < format.keys.count; i++)
    if (!is_known_format(format.keys.items[i], format.values.items[i]))
      return MJ_FAIL(MJ_UNSUPPORTED, "the repository uses %s = %s", format.keys.items[i].ptr,
                     format.values.items[i].ptr);
  return MJ_OK;
}

/* git refuses to work with any other value of these, even where a later line replaces it. */
static bool is_known_value(mj_str key, mj_str value) {
  if (mj_config_is_boolean(value.ptr))
    return true;
  if (mj_str_equal(key, MJ_STR("core.autocrlf")))
    return mj_str_equal_fold(value, MJ_STR("input"));
  if (MJ_ANY(mj_str_equal, key, "diff.renames", "status.renames"))
    return MJ_ANY(mj_str_equal_fold, value, "copies", "copy");
  if (mj_str_equal(key, MJ_STR("status.showuntrackedfiles")))
    return MJ_ANY(mj_str_equal, value, "all", "normal");
  return !MJ_ANY(mj_str_equal, key, "core.bare", "core.commitgraph", "core.filemode",
                 "core.ignorecase", "core.precomposeunicode", "core.sparsecheckout",
                 "core.symlinks", "core.trustctime");
}

static mj_status check_config(const mj_config *config) {
  for (size_t i = 0; i < config->keys.count; i++)
    if (!is_known_value(config->keys.items[i], config->values.items[i]))
      return MJ_FAIL(MJ_UNSUPPORTED, "%s has the unknown value '%s'", config->keys.items[i].ptr,
                     config->values.items[i].ptr);
  return MJ_OK;
}

static mj_status check_history(const mj_repo *repo) {
  MJ_SCOPED(mj_ids) replacements = {0};
  MJ_TRY(mj_refs_in(&replacements, repo, "refs/replace/"));
  if (replacements.count)
    return MJ_FAIL(MJ_UNSUPPORTED, "refs/replace/ rewrites history");
  if (access(MJ_PATH("%s/info/grafts", repo->common_dir.items), F_OK) == 0)
    return MJ_FAIL(MJ_UNSUPPORTED, "info/grafts rewrites history");
  return MJ_OK;
}

mj_status mj_native_prepare(mj_repo *repo) {
  if (repo->native)
    return MJ_OK;
  bool has_declined = repo->fallback_reason[0];
  if (has_declined || repo->choice == MJ_BACKEND_COMMAND)
    return MJ_UNSUPPORTED;
  MJ_TRY(mj_git_check_variables(repo));
  MJ_TRY(check_format(repo));
  mj_config_free(&repo->cache.config);
  MJ_TRY(mj_native_read_config(&repo->cache.config, repo));
  MJ_TRY(check_config(&repo->cache.config));
  MJ_TRY(check_history(repo));
  repo->native = calloc(1, sizeof *repo->native);
  return repo->native ? MJ_OK : MJ_FAIL_MEMORY();
}

mj_status mj_fallback_check_missing(const mj_repo *repo, const mj_id *id) {
  const mj_strs *keys = &repo->cache.config.keys;
  for (size_t i = 0; i < keys->count; i++)
    if (MJ_ANY(mj_str_ends, keys->items[i], ".promisor", ".partialclonefilter") ||
        mj_str_equal(keys->items[i], MJ_STR("extensions.partialclone")))
      return MJ_FAIL(MJ_UNSUPPORTED, "%s is missing from a partial clone", id->hex);
  return MJ_OK;
}

mj_status mj_fallback_submodule(mj_str path) {
  return MJ_FAIL(MJ_UNSUPPORTED, "%.*s is a submodule", MJ_SHOW(path));
}

mj_status mj_fallback_check_status(const mj_config *config, const mj_index *index) {
  if (mj_config_bool(config, "core.ignorecase", false))
    return MJ_FAIL(MJ_UNSUPPORTED, "core.ignoreCase is set");
#if defined(__APPLE__)
  if (mj_config_bool(config, "core.precomposeunicode", false))
    return MJ_FAIL(MJ_UNSUPPORTED, "core.precomposeUnicode is set");
#endif
  if (mj_config_get(config, "attr.tree"))
    return MJ_FAIL(MJ_UNSUPPORTED, "attr.tree is set");
  for (size_t i = 0; i < index->entries.count; i++) {
    const mj_index_entry *entry = &index->entries.items[i];
    if (entry->skip_worktree)
      return MJ_FAIL(MJ_UNSUPPORTED, "%s is marked skip-worktree, as in a sparse checkout",
                     entry->path.ptr);
    if (mj_entry_type(entry) == MJ_MODE_SUBMODULE)
      return mj_fallback_submodule(entry->path);
  }
  return MJ_OK;
}
