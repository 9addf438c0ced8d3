/* Refs in git's "files" format. Nothing is cached. */
#include <errno.h>

#include "git/native/native.h"

/* As many refs in a chain of symbolic ones as git follows. */
enum { LONGEST_CHAIN = 5 };

#define SPACES " \t\r\n"

bool mj_ref_name_is_valid(mj_str name) {
  for (size_t i = 0; i < name.len; i++)
    if ((unsigned char)name.ptr[i] <= ' ' || mj_is_one_of(name.ptr[i], "~^:?*[\\\x7f"))
      return false;
  if (!name.len || mj_is_one_of(name.ptr[name.len - 1], "./") || mj_str_equal(name, MJ_STR("@")) ||
      mj_str_contains(name, MJ_STR("..")) || mj_str_contains(name, MJ_STR("@{")))
    return false;
  for (mj_str segment; mj_str_next(&segment, &name, '/');)
    if (!segment.len || segment.ptr[0] == '.' || mj_str_ends(segment, MJ_STR(".lock")))
      return false;
  return true;
}

mj_str mj_ref_directory(const mj_repo *repo, mj_str name) {
  bool is_own = mj_str_span(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-") == name.len ||
                MJ_ANY(mj_str_starts, name, "refs/worktree/", "refs/bisect/", "refs/rewritten/");
  return mj_buf_str(is_own ? &repo->git_dir : &repo->common_dir);
}

static mj_status unreadable(mj_str name) {
  return MJ_FAIL(MJ_UNSUPPORTED, "the ref %.*s cannot be read", MJ_SHOW(name));
}

/* MJ_MISSING where the ref has no file of its own. */
static mj_status read_loose(mj_buf *text, const mj_repo *repo, mj_str name) {
  const char *path = MJ_PATH("%s/%s", mj_ref_directory(repo, name).ptr, name.ptr);
  struct stat info;
  if (lstat(path, &info) != 0)
    return errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? MJ_MISSING
                                                                        : unreadable(name);
  if (S_ISDIR(info.st_mode))
    return MJ_MISSING;
  if (S_ISLNK(info.st_mode))
    return MJ_FAIL(MJ_UNSUPPORTED, "%.*s is a symbolic link", MJ_SHOW(name));
  mj_status status =
      mj_file_read(text, AT_FDCWD, path, (mj_read_options){.limit = PATH_MAX, .head_only = true});
  return status == MJ_IO ? unreadable(name) : status;
}

static mj_status read_packed(mj_id *out, const mj_repo *repo, mj_str name) {
  MJ_SCOPED(mj_ids) found = {0};
  MJ_TRY(mj_packed_refs_find(&found, repo, name, NULL));
  *out = found.count ? found.items[0] : (mj_id){{0}};
  return MJ_OK;
}

/* The loose ref is tried first, because git packs a ref before it removes the file. */
mj_status mj_ref_resolve(mj_ref *out, const mj_repo *repo, const char *start) {
  out->id = (mj_id){{0}};
  if (strlen(mj_path_format(out->name, "%s", start)) == PATH_MAX)
    return MJ_OK; /* git could not have written it */
  MJ_SCOPED(mj_buf) text = {0};
  for (int step = 0; step < LONGEST_CHAIN; step++) {
    mj_str name = mj_str_of(out->name);
    mj_status status = read_loose(&text, repo, name);
    if (status)
      return status == MJ_MISSING ? read_packed(&out->id, repo, name) : status;
    mj_str content = mj_buf_str(&text);
    if (!mj_str_take(&content, MJ_STR("ref:"))) {
      /* A name such as "config" finds a file that is no ref, and git passes over it. */
      bool is_other_file = mj_str_span(name, "abcdefghijklmnopqrstuvwxyz-") == name.len;
      bool is_id =
          mj_native_read_id(&out->id, mj_str_first(content, mj_str_until(content, SPACES)));
      return is_id || is_other_file ? MJ_OK : unreadable(name);
    }
    content = mj_str_trim(content, SPACES);
    if (!mj_ref_name_is_valid(content))
      break;
    mj_path_format(out->name, "%.*s", MJ_WHOLE(content));
  }
  return unreadable(mj_str_of(out->name));
}

mj_status mj_native_head(mj_id *out, mj_repo *repo) {
  mj_ref head;
  MJ_TRY(mj_ref_resolve(&head, repo, "HEAD"));
  *out = head.id;
  return MJ_OK;
}

mj_status mj_native_branch(mj_buf *out, mj_repo *repo) {
  mj_ref head;
  MJ_TRY(mj_ref_resolve(&head, repo, "HEAD"));
  mj_str branch = mj_str_of(strcmp(head.name, "HEAD") == 0 ? "" : head.name);
  mj_str_take(&branch, MJ_STR("refs/heads/"));
  return MJ_BUF_SET(out, branch);
}

typedef struct {
  const mj_repo *repo;
  mj_ids *ids;
  mj_paths directories; /* all that have been found */
  mj_str directory;     /* the one being listed */
  mj_map loose;         /* by name: each hides a packed ref of that name */
} listing;

/* An entry is a ref, a directory of refs, or a lock. */
static mj_status list_entry(void *context, mj_str entry, mj_file_kind kind) {
  listing *l = context;
  mj_str name;
  MJ_TRY(MJ_ARENA_JOIN(&name, &l->directories.arena, l->directory, entry));
  if (!mj_ref_name_is_valid(name))
    return MJ_OK;
  if (kind == MJ_KIND_DIRECTORY)
    return mj_paths_add(&l->directories, name, MJ_STR("/"));
  mj_ref ref;
  MJ_TRY(mj_ref_resolve(&ref, l->repo, name.ptr));
  MJ_TRY(mj_map_put(&l->loose, name, l));
  return ref.id.hex[0] ? MJ_PUSH(l->ids, ref.id) : MJ_OK;
}

/* `directory` ends in a slash, so a symbolic link to it is followed. */
static mj_status list_loose(listing *l, mj_str directory) {
  const char *path = MJ_PATH("%s/%s", l->repo->common_dir.items, directory.ptr);
  l->directory = directory;
  mj_status status = mj_directory_list(path, list_entry, l);
  if (status == MJ_IO)
    return unreadable(directory);
  return status == MJ_MISSING ? MJ_OK : status;
}

mj_status mj_refs_in(mj_ids *out, const mj_repo *repo, const char *directory) {
  listing l = {.repo = repo, .ids = out};
  mj_status status = list_loose(&l, mj_str_of(directory));
  for (size_t i = 0; !status && i < l.directories.list.count; i++)
    status = list_loose(&l, l.directories.list.items[i]);
  if (!status)
    status = mj_packed_refs_find(out, repo, mj_str_of(directory), &l.loose);
  mj_map_free(&l.loose);
  mj_paths_free(&l.directories);
  return status;
}
