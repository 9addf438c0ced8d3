#include "git/attr_files.h"

#include "base/text.h"
#include "git/environment.h"

/* The values of `visited`. */
static char file_read, all_beneath_read;

static mj_status give_up(mj_attr_files *files, mj_attr_file file, size_t line, mj_status failure) {
  MJ_TRY(mj_warn_of_failure(files->warnings, file.name, line, failure,
                            file.directory.len ? "attributes cover nothing in this directory"
                                               : "attributes cover nothing"));
  return mj_paths_add(&files->unknown, file.directory, MJ_STR(""));
}

/* Takes in files->text, given the outcome of reading it. */
static mj_status add_text(mj_attr_files *files, mj_attr_file file, mj_status status) {
  if (status == MJ_MISSING)
    return MJ_OK;
  mj_str text = mj_buf_str(&files->text);
  size_t line = 0;
  if (!status && mj_text_is_utf16(text))
    status = MJ_FAIL(MJ_INVALID, "UTF-16, which git cannot read: save it as UTF-8");
  if (!status)
    status = mj_text_check(&line, text);
  if (!status && !mj_str_has(text, '\n') && mj_str_has(mj_str_trim(text, "\r"), '\r'))
    status = MJ_FAIL(MJ_INVALID, "lines end in CR alone, which git cannot read: save it with LF");
  if (!status)
    status = mj_attrs_add_file(&line, &files->attrs, file, text, files->warnings);
  return status ? give_up(files, file, line, status) : MJ_OK;
}

static mj_status read_text(mj_attr_files *files, const char *path, bool no_follow) {
  mj_read_options options = {.limit = MJ_LARGEST_DECLARATION, .no_follow = no_follow};
  return mj_file_read(&files->text, AT_FDCWD, path, options);
}

static mj_status mark(mj_attr_files *files, mj_str directory, char *how_far) {
  MJ_TRY(mj_arena_copy(&directory, &files->attrs.arena, directory));
  return mj_map_put(&files->visited, directory, how_far);
}

static mj_attr_file file_in_tree(mj_str name) {
  mj_str directory = mj_path_directory(name);
  return (mj_attr_file){name, directory, MJ_RANK_TREE + (uint32_t)directory.len};
}

/* `*found` is false where git would turn to the index. */
static mj_status read_from_work_tree(bool *found, mj_attr_files *files, mj_str directory) {
  MJ_TRY(mark(files, directory, &file_read));
  MJ_TRY(MJ_BUF_SET(&files->path, files->root, directory, MJ_STR(MJ_ATTRIBUTES_FILE)));
  mj_attr_file file = file_in_tree(mj_str_skip(mj_buf_str(&files->path), files->root.len));
  mj_status status = read_text(files, files->path.items, true);
  *found = status != MJ_MISSING && status != MJ_REFUSED;
  if (status == MJ_REFUSED)
    return mj_warn_of_failure(files->warnings, file.name, 0, status, "only a staged copy counts");
  return add_text(files, file, status);
}

static mj_status read_tracked(mj_attr_files *files, mj_repo *repo, const mj_file *tracked) {
  mj_attr_file file = file_in_tree(tracked->path);
  bool found = false;
  if (!files->complete)
    MJ_TRY(read_from_work_tree(&found, files, file.directory));
  if (found)
    return MJ_OK;
  mj_status status =
      mj_repo_read_blob(&files->text, repo, &tracked->side.id, MJ_LARGEST_DECLARATION);
  return status && status != MJ_LIMIT ? status : add_text(files, file, status);
}

static mj_status add_outside(mj_attr_files *files, const char *path, uint32_t rank) {
  mj_attr_file file = {mj_str_of(path), MJ_STR(""), rank};
  mj_str_take(&file.name, files->root);
  return add_text(files, file, read_text(files, path, false));
}

mj_status mj_attr_files_open(mj_attr_files *files, mj_repo *repo, const mj_id *commit,
                             size_t most_lines, mj_warnings *warnings) {
  *files = (mj_attr_files){.warnings = warnings, .complete = commit != NULL};
  MJ_TRY(mj_repo_special_files(&files->special, repo, commit));
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  bool fold = !commit && mj_config_bool(config, "core.ignorecase", false);
  MJ_TRY(mj_attrs_init(&files->attrs, fold, most_lines));
  MJ_TRY(MJ_ARENA_JOIN(&files->root, &files->attrs.arena, mj_buf_str(&repo->root), MJ_STR("/")));

  for (size_t i = 0; i < files->special.list.count; i++)
    if (files->special.list.items[i].side.mode != MJ_MODE_SUBMODULE)
      MJ_TRY(read_tracked(files, repo, &files->special.list.items[i]));
  if (commit)
    return MJ_OK;
  const mj_strs *plain = &repo->cache.status.plain_directories.list;
  for (size_t i = 0; i < plain->count; i++)
    MJ_TRY(mark(files, plain->items[i], &file_read));
  bool found;
  if (!mj_map_get(&files->visited, MJ_STR("")))
    MJ_TRY(read_from_work_tree(&found, files, MJ_STR("")));
  return add_outside(files, MJ_PATH("%s/info/attributes", repo->common_dir.items), MJ_RANK_INFO);
}

mj_status mj_attr_files_add_global(mj_attr_files *files, mj_repo *repo, bool is_exact) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  char path[MJ_PATH_SIZE];
  mj_status found =
      mj_config_user_file(path, config, files->root, "core.attributesfile", "attributes");
  if (found != MJ_UNSUPPORTED || is_exact)
    MJ_TRY(found ? found : add_outside(files, path, MJ_RANK_USER));
  found = mj_git_system_attributes(path);
  if (found != MJ_UNSUPPORTED || is_exact)
    MJ_TRY(found ? found : add_outside(files, path, MJ_RANK_SYSTEM));
  return MJ_OK;
}

/* Sets files->path to the directory's absolute path, without the slash that would follow a link. */
static mj_status locate(mj_attr_files *files, mj_str directory) {
  return MJ_BUF_SET(&files->path, files->root,
                    directory.len ? mj_str_first(directory, directory.len - 1) : MJ_STR("."));
}

/* Only directories that exist are remembered, so no list of paths can outgrow the work tree. */
mj_status mj_attr_files_reach(mj_attr_files *files, mj_str directory) {
  mj_str settled = mj_buf_str(&files->settled);
  if (files->complete ||
      (files->is_absent ? mj_str_starts(directory, settled) : mj_str_starts(settled, directory)))
    return MJ_OK;
  mj_str above = mj_str_first(directory, 0);
  bool absent = false;
  while (!absent && above.len < directory.len) {
    mj_str name = mj_str_skip(directory, above.len);
    name.len = mj_str_find(name, '/');
    above.len += name.len + 1;
    if (mj_map_get(&files->visited, above))
      continue;
    struct stat info;
    MJ_TRY(locate(files, above));
    absent = mj_str_span(name, ".") == name.len && name.len <= 2;
    absent = absent || mj_str_has(name, '\0') || lstat(files->path.items, &info) != 0 ||
             !S_ISDIR(info.st_mode);
    bool found;
    if (!absent)
      MJ_TRY(read_from_work_tree(&found, files, above));
  }
  files->is_absent = false;
  MJ_TRY(MJ_BUF_SET(&files->settled, above));
  files->is_absent = absent;
  return MJ_OK;
}

typedef struct {
  mj_str directory;
  mj_paths *pending;
  bool has_file;
} listing;

static mj_status note_entry(void *context, mj_str name, mj_file_kind kind) {
  listing *found = context;
  found->has_file |= mj_str_equal_fold(name, MJ_STR(MJ_ATTRIBUTES_FILE));
  if (kind != MJ_KIND_DIRECTORY || mj_str_equal(name, MJ_STR(".git")))
    return MJ_OK;
  mj_str child;
  MJ_TRY(MJ_ARENA_JOIN(&child, &found->pending->arena, found->directory, name, MJ_STR("/")));
  return MJ_PUSH(&found->pending->list, child);
}

static mj_status search(mj_attr_files *files, mj_str directory, mj_paths *pending) {
  listing found = {directory, pending, false};
  MJ_TRY(locate(files, directory));
  mj_status status = mj_directory_list(files->path.items, note_entry, &found);
  if (status == MJ_MISSING)
    return MJ_OK;
  if (status)
    return give_up(files, (mj_attr_file){.name = directory, .directory = directory}, 0, status);
  if (!found.has_file || mj_map_get(&files->visited, directory))
    return MJ_OK;
  return read_from_work_tree(&found.has_file, files, directory);
}

mj_status mj_attr_files_reach_all(mj_attr_files *files, mj_str directory) {
  MJ_TRY(mj_attr_files_reach(files, directory));
  if (files->complete || mj_map_get(&files->visited, directory) != &file_read)
    return MJ_OK;
  MJ_SCOPED(mj_paths) pending = {0};
  MJ_TRY(MJ_PUSH(&pending.list, directory));
  for (size_t next = 0; next < pending.list.count; next++) {
    /* In name order, so that rules come out in the same order on every file system. */
    size_t known = pending.list.count;
    MJ_TRY(search(files, pending.list.items[next], &pending));
    qsort(pending.list.items + known, pending.list.count - known, sizeof(mj_str), mj_str_order);
  }
  files->complete = !directory.len;
  return mark(files, directory, &all_beneath_read);
}

bool mj_attr_files_know(const mj_attr_files *files, mj_str path) {
  for (size_t i = 0; i < files->unknown.list.count; i++) {
    mj_str unknown = files->unknown.list.items[i];
    if (mj_str_starts(path, unknown) ||
        (mj_path_is_directory(path) && mj_str_starts(unknown, path)))
      return false;
  }
  return true;
}

void mj_attr_files_free(mj_attr_files *files) {
  mj_attrs_free(&files->attrs);
  mj_paths_free(&files->unknown);
  mj_map_free(&files->visited);
  mj_buf_free(&files->settled);
  mj_files_free(&files->special);
  mj_buf_free(&files->path);
  mj_buf_free(&files->text);
}
