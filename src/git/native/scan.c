#include "git/native/scan.h"

#include <errno.h>

#include "base/pool.h"

/* A thread pays for its start at about this many files. */
enum { ENTRIES_FOR_A_THREAD = 1000 };

/* So that threads can share even one flat directory. */
enum { FILES_IN_A_TASK = 2000 };

/* A directory, or the rest of a large one. */
typedef struct {
  mj_str directory;
  mj_index_range tracked;
  const mj_ignore *ignore;
  size_t untracked_from; /* the length of the outermost directory with nothing tracked, or 0 */
  bool replaces_file;    /* the index has a file in place of that directory */
  bool ignored;          /* nothing beneath it is untracked */
  bool is_rest;          /* it has been listed already */
} task;

typedef struct {
  mj_str name;
  bool is_directory, replaces_file;
} untracked_entry;

/* What one thread owns. Threads share only the pool and disjoint parts of scan->files. */
typedef struct {
  const mj_scan *scan;
  int root;
  mj_pool *pool;
  task *task;

  MJ_VEC(untracked_entry) entries; /* the directory's entries that the index lacks */
  MJ_VEC(size_t) files;            /* and the index entries that are its own files */
  bool has_ignore_file, has_attribute_file, has_dot_git;
  mj_buf path;
  mj_glob_cursor cursor;

  mj_status_parts *found; /* the result itself for the calling thread, and else `own` */
  mj_status_parts own;
  MJ_VEC(mj_ignore *) ignore_files;
  mj_arena arena;
} worker;

static mj_status add_task(worker *w, task next) {
  task *kept = mj_arena_alloc(&w->arena, sizeof *kept);
  if (!kept)
    return MJ_NO_MEMORY;
  *kept = next;
  return mj_pool_add(w->pool, kept);
}

/* The rest of the first tracked path in the directory that does not sort before `name`. */
static mj_str tracked_from(const worker *w, mj_str name) {
  mj_index_range range = w->task->tracked;
  size_t at = mj_index_seek(w->scan->index, range, name);
  return at < range.to ? mj_str_skip(w->scan->index->entries.items[at].path, range.skip)
                       : MJ_STR("");
}

static mj_status note_entry(void *context, mj_str name, mj_file_kind kind) {
  worker *w = context;
  bool is_dot_git = mj_str_equal(name, MJ_STR(".git"));
  w->has_dot_git |= is_dot_git;
  w->has_ignore_file |= mj_str_equal(name, MJ_STR(MJ_IGNORE_FILE));
  w->has_attribute_file |=
      name.ptr[0] == '.' && mj_str_equal_fold(name, MJ_STR(MJ_ATTRIBUTES_FILE));
  if (is_dot_git || kind == MJ_KIND_OTHER)
    return MJ_OK;

  bool is_tracked_as_file = mj_str_equal(tracked_from(w, name), name);
  if (is_tracked_as_file && kind != MJ_KIND_DIRECTORY)
    return MJ_OK;
  if (kind == MJ_KIND_DIRECTORY) {
    MJ_TRY(MJ_BUF_SET(&w->path, name, MJ_STR("/")));
    if (mj_str_starts(tracked_from(w, mj_buf_str(&w->path)), mj_buf_str(&w->path)))
      return MJ_OK;
  }
  MJ_TRY(mj_arena_copy(&name, &w->arena, name));
  return MJ_PUSH(&w->entries,
                 (untracked_entry){name, kind == MJ_KIND_DIRECTORY, is_tracked_as_file});
}

static mj_status read_ignore_file(worker *w) {
  mj_ignore *ignore = mj_arena_alloc(&w->arena, sizeof *ignore);
  if (!ignore)
    return MJ_NO_MEMORY;
  *ignore = (mj_ignore){.outer = w->task->ignore, .directory_length = w->task->directory.len};
  MJ_TRY(MJ_PUSH(&w->ignore_files, ignore));
  w->task->ignore = ignore;
  MJ_TRY(MJ_BUF_SET(&w->path, w->task->directory, MJ_STR(MJ_IGNORE_FILE)));
  return mj_ignore_read_file(ignore, w->root, mj_buf_str(&w->path), true, &w->found->warnings);
}

static mj_status report_untracked(worker *w, mj_str path) {
  return mj_status_parts_add_untracked(
      w->found, (mj_untracked_file){path, w->task->untracked_from, w->task->replaces_file});
}

/* Whether the ".git" in `directory` is, or points to, a git directory other than `repo`'s. */
static mj_status is_nested_repository(bool *out, const mj_repo *repo, mj_str directory) {
  const char *entry = MJ_PATH("%s/%.*s.git", repo->root.items, MJ_WHOLE(directory));
  if (strcmp(entry, repo->git_dir.items) == 0)
    return MJ_OK;
  mj_probe probe;
  MJ_TRY(mj_probe_run(&probe, entry));
  /* git takes a ".git" file that it cannot read for a repository. */
  *out = probe.result == MJ_PROBE_GIT_DIR || probe.result == MJ_PROBE_UNREADABLE;
  return MJ_OK;
}

static mj_status judge_untracked(worker *w, untracked_entry entry) {
  const task *t = w->task;
  bool ignored;
  MJ_TRY(MJ_BUF_SET(&w->path, t->directory, entry.name));
  MJ_TRY(mj_ignore_test(&ignored, &w->cursor, t->ignore, mj_buf_str(&w->path), entry.is_directory));
  if (ignored)
    return MJ_OK;
  if (!entry.is_directory)
    return report_untracked(w, mj_buf_str(&w->path));
  task inner = {.ignore = t->ignore, .replaces_file = t->replaces_file || entry.replaces_file};
  MJ_TRY(MJ_ARENA_JOIN(&inner.directory, &w->arena, mj_buf_str(&w->path), MJ_STR("/")));
  inner.untracked_from = t->untracked_from ? t->untracked_from : inner.directory.len;
  return add_task(w, inner);
}

static mj_status cannot_list(worker *w, mj_status failure) {
  mj_str directory = w->task->directory;
  w->task->ignored = true;
  return mj_warn_of_failure(&w->found->warnings, directory.len ? directory : MJ_STR("./"), 0,
                            failure, "changes in this directory may be missing");
}

static mj_status find_untracked(worker *w, int fd) {
  const task *t = w->task;
  w->entries.count = 0;
  w->has_ignore_file = w->has_attribute_file = w->has_dot_git = false;
  mj_status status = mj_directory_each(fd, note_entry, w);
  if (status)
    return cannot_list(w, status);
  if (!w->has_attribute_file)
    MJ_TRY(mj_paths_add(&w->found->plain_directories, t->directory, MJ_STR("")));

  bool is_nested = false;
  if (w->has_dot_git && t->untracked_from)
    MJ_TRY(is_nested_repository(&is_nested, w->scan->repo, t->directory));
  /* One that stands in place of a tracked file is a change to that file. */
  bool is_tracked = t->replaces_file && t->untracked_from == t->directory.len;
  if (is_nested)
    return is_tracked ? MJ_OK : report_untracked(w, t->directory);
  if (w->has_ignore_file)
    MJ_TRY(read_ignore_file(w));
  for (size_t i = 0; i < w->entries.count; i++)
    MJ_TRY(judge_untracked(w, w->entries.items[i]));
  return MJ_OK;
}

/* `fd` is negative for a directory that cannot be opened but may still be passed through. */
static mj_status judge_entry(worker *w, int fd, size_t at) {
  const mj_index_entry *entry = &w->scan->index->entries.items[at];
  const char *name = entry->path.ptr + (fd < 0 ? 0 : w->task->directory.len);
  struct stat info;
  if (fstatat(fd < 0 ? w->root : fd, name, &info, AT_SYMLINK_NOFOLLOW) == 0)
    w->scan->files[at] = (mj_scanned_file){
        (uint16_t)mj_work_tree_mode(info.st_mode, mj_entry_field(entry, MJ_FIELD_MODE),
                                    w->scan->trust.modes),
        (uint8_t)mj_freshness_of(entry, &info, &w->scan->trust)};
  else if (errno == ENOENT || errno == ENOTDIR)
    w->scan->files[at].freshness = MJ_ENTRY_GONE;
  else if (fd >= 0)
    return mj_warn_of_failure(&w->found->warnings, entry->path, 0,
                              MJ_FAIL_ERRNO(errno, "cannot be examined"), "it may have changed");
  return MJ_OK;
}

static mj_status add_tracked_directory(worker *w, mj_index_range range) {
  mj_str directory = mj_str_first(w->scan->index->entries.items[range.from].path, range.skip);
  task inner = {directory, range, w->task->ignore, .ignored = w->task->ignored};
  if (!inner.ignored)
    MJ_TRY(mj_ignore_test(&inner.ignored, &w->cursor, inner.ignore,
                          mj_str_first(directory, directory.len - 1), true));
  return add_task(w, inner);
}

/* Other threads get their share before this one starts on its files. */
static mj_status judge_tracked(worker *w, int fd) {
  mj_index_range left = w->task->tracked;
  w->files.count = 0;
  while (left.from < left.to && w->files.count < FILES_IN_A_TASK) {
    mj_index_range inner = mj_index_subdirectory(w->scan->index, left);
    bool is_file = inner.from == inner.to;
    MJ_TRY(is_file ? MJ_PUSH(&w->files, left.from) : add_tracked_directory(w, inner));
    left.from = inner.to + is_file;
  }
  if (left.from < left.to) {
    task rest = *w->task;
    rest.tracked = left;
    rest.is_rest = true;
    MJ_TRY(add_task(w, rest));
  }
  for (size_t i = 0; i < w->files.count; i++)
    MJ_TRY(judge_entry(w, fd, w->files.items[i]));
  return MJ_OK;
}

static mj_status run_task(mj_pool *pool, void *workers, size_t number, void *next) {
  worker *w = (worker *)workers + number;
  task *t = next;
  w->pool = pool;
  w->task = t;
  MJ_TRY(MJ_BUF_SET(&w->path, mj_str_first(t->directory, t->directory.len - !!t->directory.len)));
  MJ_SCOPED(mj_fd) fd = -1;
  mj_status status = mj_directory_open(&fd, w->root, w->path.items);
  if (status == MJ_MISSING) {
    for (size_t at = t->tracked.from; at < t->tracked.to; at++)
      w->scan->files[at].freshness = MJ_ENTRY_GONE;
    return MJ_OK;
  }
  if (!t->is_rest && status)
    MJ_TRY(cannot_list(w, status));
  if (!t->is_rest && !t->ignored)
    MJ_TRY(find_untracked(w, fd));
  return judge_tracked(w, fd);
}

static mj_status collect(mj_status_parts *out, const mj_status_parts *own) {
  for (size_t i = 0; i < own->untracked.count; i++)
    MJ_TRY(mj_status_parts_add_untracked(out, own->untracked.items[i]));
  for (size_t i = 0; i < own->plain_directories.list.count; i++)
    MJ_TRY(mj_paths_add(&out->plain_directories, own->plain_directories.list.items[i], MJ_STR("")));
  return mj_warnings_append(&out->warnings, &own->warnings);
}

static void worker_free(worker *w) {
  for (size_t i = 0; i < w->ignore_files.count; i++)
    mj_ignore_free(w->ignore_files.items[i]);
  free(w->ignore_files.items);
  free(w->entries.items);
  free(w->files.items);
  mj_buf_free(&w->path);
  mj_glob_cursor_free(&w->cursor);
  mj_status_parts_free(&w->own);
  mj_arena_free(&w->arena);
}

mj_status mj_scan_run(mj_status_parts *out, const mj_scan *scan) {
  MJ_SCOPED(mj_fd) root = -1;
  if (mj_directory_open(&root, AT_FDCWD, scan->repo->root.items))
    return MJ_FAIL(MJ_IO, "%s: %s", scan->repo->root.items, mj_error_message());
  worker workers[MJ_POOL_MOST_WORKERS];
  for (size_t i = 0; i < MJ_COUNT(workers); i++)
    workers[i] = (worker){.scan = scan, .root = root, .found = i ? &workers[i].own : out};

  size_t entries = scan->index->entries.count;
  task top = {MJ_STR(""), {0, entries, 0}, scan->ignore, .ignored = !scan->with_untracked};
  mj_status status = mj_pool_run(run_task, workers, entries / ENTRIES_FOR_A_THREAD, &top);
  for (size_t i = 0; i < MJ_COUNT(workers); i++) {
    if (!status)
      status = collect(out, &workers[i].own);
    worker_free(&workers[i]);
  }
  MJ_SORT(&out->warnings.list, mj_str_order);
  return status;
}
