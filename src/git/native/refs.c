#include "git/native/refs.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"
#include "git/native/native.h"
#include "git/native/packed_refs.h"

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
                mj_str_starts(name, MJ_STR("refs/worktree/")) ||
                mj_str_starts(name, MJ_STR("refs/bisect/")) ||
                mj_str_starts(name, MJ_STR("refs/rewritten/"));
  return mj_buf_str(is_own ? &repo->git_dir : &repo->common_dir);
}

static mj_status unreadable(mj_str name) {
  return MJ_FAIL(MJ_UNSUPPORTED, "the ref %.*s cannot be read", MJ_SHOW(name));
}

/* MJ_MISSING where the ref has no file of its own. */
static mj_status read_loose(mj_buf *text, mj_buf *path, const mj_repo *repo, mj_str name) {
  MJ_TRY(MJ_BUF_SET(path, mj_ref_directory(repo, name), MJ_STR("/"), name));
  struct stat info;
  if (lstat(path->items, &info) != 0)
    return errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? MJ_MISSING
                                                                        : unreadable(name);
  if (S_ISDIR(info.st_mode))
    return MJ_MISSING;
  if (S_ISLNK(info.st_mode))
    return MJ_FAIL(MJ_UNSUPPORTED, "%.*s is a symbolic link", MJ_SHOW(name));
  mj_status status = mj_file_read(text, AT_FDCWD, path->items,
                                  (mj_read_options){.limit = PATH_MAX, .head_only = true});
  return status == MJ_IO ? unreadable(name) : status;
}

static mj_status read_packed(mj_id *out, const mj_repo *repo, mj_str name) {
  mj_packed_refs packed;
  mj_str found = MJ_STR("");
  mj_id id;
  mj_status status = mj_packed_refs_open(&packed, repo, name);
  /* In a sorted file, a name comes before all the longer ones that begin with it. */
  for (bool may_follow = !status; may_follow;) {
    status = mj_packed_refs_next(&found, &id, &packed);
    may_follow = !status && found.len > name.len && !packed.is_sorted;
  }
  if (!status && found.len == name.len)
    *out = id;
  mj_packed_refs_close(&packed);
  return status;
}

/* The loose ref is tried first, because git packs a ref before it removes the file. */
static mj_status follow(mj_id *out, mj_buf *name, mj_buf *text, mj_buf *path, const mj_repo *repo) {
  for (int step = 0; step < LONGEST_CHAIN; step++) {
    mj_status status = read_loose(text, path, repo, mj_buf_str(name));
    if (status)
      return status == MJ_MISSING ? read_packed(out, repo, mj_buf_str(name)) : status;
    mj_str content = mj_buf_str(text);
    if (!mj_str_take(&content, MJ_STR("ref:"))) {
      /* A name such as "config" finds a file that is no ref, and git passes over it. */
      bool is_other_file =
          mj_str_span(mj_buf_str(name), "abcdefghijklmnopqrstuvwxyz-") == name->count;
      bool is_id = mj_native_read_id(out, mj_str_first(content, mj_str_until(content, SPACES)));
      return is_id || is_other_file ? MJ_OK : unreadable(mj_buf_str(name));
    }
    content = mj_str_trim(content, SPACES);
    if (!mj_ref_name_is_valid(content))
      break;
    MJ_TRY(MJ_BUF_SET(name, content));
  }
  return unreadable(mj_buf_str(name));
}

mj_status mj_ref_resolve(mj_id *out, mj_buf *name, const mj_repo *repo) {
  *out = (mj_id){{0}};
  mj_buf text = {0};
  mj_buf path = {0};
  mj_status status = follow(out, name, &text, &path, repo);
  mj_buf_free(&text);
  mj_buf_free(&path);
  return status;
}

static mj_status follow_head(mj_id *out, mj_buf *name, const mj_repo *repo) {
  MJ_TRY(MJ_BUF_SET(name, MJ_STR("HEAD")));
  return mj_ref_resolve(out, name, repo);
}

mj_status mj_native_head(mj_id *out, mj_repo *repo) {
  mj_buf name = {0};
  mj_status status = follow_head(out, &name, repo);
  mj_buf_free(&name);
  return status;
}

mj_status mj_native_branch(mj_buf *out, mj_repo *repo) {
  mj_id commit;
  mj_buf name = {0};
  mj_status status = follow_head(&commit, &name, repo);
  mj_str branch = mj_str_equal(mj_buf_str(&name), MJ_STR("HEAD")) ? MJ_STR("") : mj_buf_str(&name);
  mj_str_take(&branch, MJ_STR("refs/heads/"));
  if (!status)
    status = MJ_BUF_SET(out, branch);
  mj_buf_free(&name);
  return status;
}

typedef struct {
  const mj_repo *repo;
  mj_ids *ids;
  mj_str directory; /* the one being listed */
  mj_map loose;     /* by name: each hides a packed ref of that name */
  mj_buf resolved;
  mj_arena arena;
} listing;

static mj_status list_loose(listing *l, mj_str directory);

/* An entry is a ref, a directory of refs, or a lock. */
static mj_status list_entry(void *context, mj_str entry, mj_file_kind kind) {
  listing *l = context;
  mj_str name;
  MJ_TRY(MJ_ARENA_JOIN(&name, &l->arena, l->directory, entry, MJ_STR("/")));
  mj_str ref = mj_str_first(name, name.len - 1);
  if (!mj_ref_name_is_valid(ref))
    return MJ_OK;
  if (kind == MJ_KIND_DIRECTORY)
    return list_loose(l, name);
  mj_id id;
  MJ_TRY(MJ_BUF_SET(&l->resolved, ref));
  MJ_TRY(mj_ref_resolve(&id, &l->resolved, l->repo));
  MJ_TRY(mj_map_put(&l->loose, ref, l));
  return id.hex[0] ? MJ_PUSH(l->ids, id) : MJ_OK;
}

/* `directory` ends in a slash, so a symbolic link to it is followed. */
static mj_status list_loose(listing *l, mj_str directory) {
  MJ_TRY(MJ_BUF_SET(&l->resolved, mj_buf_str(&l->repo->common_dir), MJ_STR("/"), directory));
  int fd;
  mj_status status = mj_directory_open(&fd, AT_FDCWD, l->resolved.items);
  if (status)
    return status == MJ_MISSING ? MJ_OK : unreadable(directory);
  mj_str outer = l->directory;
  l->directory = directory;
  status = mj_directory_each(fd, list_entry, l);
  l->directory = outer;
  close(fd);
  return status == MJ_IO ? unreadable(directory) : status;
}

static mj_status list_packed(listing *l, mj_str directory) {
  mj_packed_refs packed;
  mj_status status = mj_packed_refs_open(&packed, l->repo, directory);
  for (mj_str name = directory; !status && name.len;) {
    mj_id id;
    status = mj_packed_refs_next(&name, &id, &packed);
    if (!status && name.len && !mj_map_get(&l->loose, name))
      status = MJ_PUSH(l->ids, id);
  }
  mj_packed_refs_close(&packed);
  return status;
}

mj_status mj_refs_in(mj_ids *out, const mj_repo *repo, const char *directory) {
  listing l = {.repo = repo, .ids = out};
  mj_status status = list_loose(&l, mj_str_of(directory));
  if (!status)
    status = list_packed(&l, mj_str_of(directory));
  mj_map_free(&l.loose);
  mj_buf_free(&l.resolved);
  mj_arena_free(&l.arena);
  return status;
}
