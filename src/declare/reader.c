/* Reading a declaration from the work tree or a commit, and confining the paths that it names. */
#include "declare/declarations.h"

#include "base/path.h"
#include "git/attr_files.h"

static mj_status inside_git(void) {
  return MJ_FAIL(MJ_REFUSED, "leads into .git");
}

/* In any letter case, for the file systems that ignore it. */
static mj_status check_segments(mj_str path) {
  for (mj_str segment; mj_str_next(&segment, &path, '/');)
    if (mj_str_equal_fold(segment, MJ_STR(".git")))
      return inside_git();
  return MJ_OK;
}

static mj_status follow(mj_buf *path, const mj_repo *repo) {
  MJ_TRY(mj_path_resolve(path, MJ_PATH("%s/%s", repo->root.items, path->items)));
  mj_str root = mj_buf_str(&repo->root), found = mj_buf_str(path);
  if (!mj_path_within(found, root))
    return MJ_FAIL(MJ_REFUSED, "leads outside the work tree through a symbolic link");
  const mj_buf *git_dirs[] = {&repo->git_dir, &repo->common_dir};
  for (size_t i = 0; i < MJ_COUNT(git_dirs); i++) /* a work tree may itself lie in one */
    if (mj_path_within(found, mj_buf_str(git_dirs[i])) &&
        !mj_path_within(root, mj_buf_str(git_dirs[i])))
      return inside_git();
  mj_str inside = mj_str_trim(mj_str_skip(found, root.len), "/");
  memmove(path->items, inside.ptr, inside.len);
  mj_buf_cut(path, inside.len);
  return check_segments(mj_buf_str(path));
}

mj_status mj_confine(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links) {
  MJ_TRY(mj_path_normalize(out, path));
  MJ_TRY(check_segments(mj_buf_str(out)));
  return follow_links ? follow(out, repo) : MJ_OK;
}

mj_status mj_confine_store(mj_buf *out, const mj_repo *repo, mj_str path, bool follow_links) {
  MJ_TRY(mj_confine(out, repo, path, follow_links));
  return out->count ? MJ_OK : MJ_FAIL(MJ_REFUSED, "would be the whole work tree");
}

static mj_status skip(mj_declaration *declaration, size_t line, mj_status failure) {
  declaration->is_skipped = true;
  return mj_warn_of_failure(declaration->yaml.warnings, declaration->yaml.file, line, failure,
                            declaration->consequence);
}

static mj_status read_from_commit(mj_buf *text, mj_declaration *out, const mj_reader *reader,
                                  const mj_id *commit) {
  mj_id blob;
  MJ_TRY(mj_repo_find_file(&blob, reader->repo, commit, out->yaml.file.ptr));
  out->exists = blob.hex[0] != '\0';
  mj_status status =
      out->exists ? mj_repo_read_blob(text, reader->repo, &blob, MJ_LARGEST_DECLARATION) : MJ_OK;
  return status == MJ_LIMIT ? skip(out, 0, status) : status;
}

/* A sparse checkout leaves out whole directories, but what they declare still holds. */
static mj_status read_if_left_out(mj_buf *text, mj_declaration *out, const mj_reader *reader) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, reader->repo));
  mj_str directory = mj_path_directory(out->yaml.file);
  struct stat info;
  if (!mj_config_bool(config, "core.sparsecheckout", false) ||
      stat(MJ_PATH("%s/%.*s", reader->repo->root.items, MJ_WHOLE(directory)), &info) == 0)
    return MJ_OK;
  mj_id head;
  MJ_TRY(mj_repo_head_commit(&head, reader->repo));
  return head.hex[0] ? read_from_commit(text, out, reader, &head) : MJ_OK;
}

static mj_status read_from_work_tree(mj_buf *text, mj_declaration *out, const mj_reader *reader) {
  const char *path = MJ_PATH("%s/%s", reader->repo->root.items, out->yaml.file.ptr);
  mj_status status =
      mj_file_read(text, AT_FDCWD, path, (mj_read_options){.limit = MJ_LARGEST_DECLARATION});
  if (status == MJ_MISSING && lstat(path, &(struct stat){0}) == 0)
    status = MJ_FAIL(MJ_IO, "a symbolic link that leads nowhere");
  out->exists = status != MJ_MISSING;
  if (status) {
    mj_buf_cut(text, 0);
    return out->exists ? skip(out, 0, status) : read_if_left_out(text, out, reader);
  }
  status = mj_confine(&out->real_file, reader->repo, out->yaml.file, true);
  if (status == MJ_REFUSED)
    mj_buf_cut(&out->real_file, 0);
  return status == MJ_REFUSED ? MJ_OK : status;
}

mj_status mj_declaration_read(mj_declaration *out, const mj_reader *reader, mj_str file,
                              const char *consequence) {
  *out = (mj_declaration){.yaml = {.file = file, .warnings = reader->warnings},
                          .consequence = consequence};
  MJ_SCOPED(mj_buf) text = {0};
  MJ_TRY(reader->commit ? read_from_commit(&text, out, reader, reader->commit)
                        : read_from_work_tree(&text, out, reader));
  size_t line = 0;
  mj_status status = text.count ? mj_yaml_parse(&line, &out->yaml, &text) : MJ_OK;
  return status ? skip(out, line, status) : MJ_OK;
}

void mj_declaration_free(mj_declaration *declaration) {
  mj_yaml_free(&declaration->yaml);
  mj_buf_free(&declaration->real_file);
}
