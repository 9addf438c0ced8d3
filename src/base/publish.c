#include "base/publish.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

mj_status mj_random(void *bytes, size_t count) {
  return getentropy(bytes, count) == 0 ? MJ_OK : MJ_FAIL_ERRNO(errno, "cannot get random bytes");
}

/* On macOS, fsync stops at the drive's cache. Not every file system there has F_FULLFSYNC. */
static bool flush(int fd) {
#if defined(F_FULLFSYNC)
  if (fcntl(fd, F_FULLFSYNC) == 0)
    return true;
  if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL)
    return false;
#endif
  return fsync(fd) == 0;
}

/* Some file systems cannot flush a directory, and say so with EINVAL. */
static mj_status flush_directory(int fd) {
  if (flush(fd) || errno == EINVAL || errno == ENOTSUP)
    return MJ_OK;
  return MJ_FAIL_ERRNO(errno, "cannot flush the directory");
}

/* `path` is absolute, and is cut in pieces on the way. A new directory is flushed, or a crash could
 * take away the files beneath it. */
static mj_status open_or_create(mj_fd *fd, char *path) {
  *fd = open(*path ? path : "/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (*fd >= 0)
    return MJ_OK;
  char *slash = strrchr(path, '/');
  if (errno != ENOENT || !slash)
    return MJ_FAIL_ERRNO(errno, "cannot open the directory");
  *slash = '\0';
  MJ_SCOPED(mj_fd) parent = -1;
  MJ_TRY(open_or_create(&parent, path));
  if (mkdirat(parent, slash + 1, 0777) == 0)
    MJ_TRY(flush_directory(parent));
  else if (errno != EEXIST)
    return MJ_FAIL_ERRNO(errno, "cannot create the directory");
  *fd = openat(parent, slash + 1, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return *fd < 0 ? MJ_FAIL_ERRNO(errno, "cannot open the directory") : MJ_OK;
}

/* A file under a temporary name, in the directory where it is to appear. */
typedef struct {
  mj_fd directory;
  char name[sizeof MJ_TEMPORARY_PREFIX + 16];
  bool is_published;
} draft;

static void draft_free(draft *d) {
  if (d->directory >= 0 && !d->is_published)
    unlinkat(d->directory, d->name, 0);
  mj_fd_free(&d->directory);
}

static mj_status draft_open(draft *out, const char *directory) {
  uint64_t suffix;
  MJ_TRY(mj_random(&suffix, sizeof suffix));
  snprintf(out->name, sizeof out->name, MJ_TEMPORARY_PREFIX "%016" PRIx64, suffix);
  return open_or_create(&out->directory, MJ_PATH("%s", directory));
}

static mj_status fill(int fd, mj_str content) {
  /* To write past this limit would raise SIGXFSZ, which ends the host. */
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && content.len > limit.rlim_cur)
    return MJ_FAIL_ERRNO(EFBIG, "cannot write");
  while (content.len) {
    ssize_t written = write(fd, content.ptr, content.len);
    if (written < 0 && errno != EINTR)
      return MJ_FAIL_ERRNO(errno, "cannot write");
    if (written > 0)
      content = mj_str_skip(content, (size_t)written);
  }
  return flush(fd) ? MJ_OK : MJ_FAIL_ERRNO(errno, "cannot flush");
}

/* With no `mode`, the umask decides it. */
static mj_status draft_write(const draft *d, mj_str content, const mode_t *mode) {
  int fd =
      openat(d->directory, d->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode ? *mode : 0666);
  if (fd < 0)
    return MJ_FAIL_ERRNO(errno, "cannot create a file");
  if (mode) /* The umask may have taken bits from it. A file system without modes refuses. */
    (void)fchmod(fd, *mode);
  mj_status status = fill(fd, content);
  if (close(fd) != 0 && !status)
    status = MJ_FAIL_ERRNO(errno, "cannot write");
  return status;
}

/* What Linux, macOS and network file systems answer when they have no links of that kind. */
static bool means_no_links(int cause) {
  return cause == EPERM || cause == ENOTSUP || cause == ENOSYS || cause == EMLINK;
}

static mj_status give_free_name(const draft *d, const char *name) {
  if (linkat(d->directory, d->name, d->directory, name, 0) == 0)
    return MJ_OK;
  int cause = errno;
  struct stat info;
  if (cause == EEXIST || fstatat(d->directory, name, &info, AT_SYMLINK_NOFOLLOW) == 0)
    return MJ_FAIL(MJ_REFUSED, "%s already exists", name);
  if (means_no_links(cause) && errno == ENOENT &&
      renameat(d->directory, d->name, d->directory, name) == 0)
    return MJ_OK;
  return MJ_FAIL_ERRNO(means_no_links(cause) ? errno : cause, "cannot give the file its name");
}

mj_status mj_publish(const char *directory, const char *name, mj_str content, bool is_private) {
  MJ_SCOPED(draft) d = {.directory = -1};
  MJ_TRY(draft_open(&d, directory));
  MJ_TRY(draft_write(&d, content, is_private ? &(mode_t){0600} : NULL));
  MJ_TRY(give_free_name(&d, name));
  d.is_published = true;
  unlinkat(d.directory, d.name, 0);
  mj_status status = flush_directory(d.directory);
  if (status)
    unlinkat(d.directory, name, 0);
  return status;
}

static mj_status draft_replace(draft *d, const char *name) {
  d->is_published = renameat(d->directory, d->name, d->directory, name) == 0;
  return d->is_published ? flush_directory(d->directory)
                         : MJ_FAIL_ERRNO(errno, "cannot give the file its name");
}

mj_status mj_publish_replacing(const char *directory, const char *name, mj_str content) {
  MJ_SCOPED(draft) d = {.directory = -1};
  MJ_TRY(draft_open(&d, directory));
  struct stat old;
  bool exists = fstatat(d.directory, name, &old, AT_SYMLINK_NOFOLLOW) == 0;
  if (!exists && errno != ENOENT)
    return MJ_FAIL_ERRNO(errno, "cannot read the file's mode");
  if (exists && !S_ISREG(old.st_mode))
    return MJ_FAIL(MJ_REFUSED, "%s is not a regular file", name);
  MJ_TRY(draft_write(&d, content, exists ? &(mode_t){old.st_mode & 0777} : NULL));
  return draft_replace(&d, name);
}

mj_status mj_publish_link(const char *directory, const char *name, const char *target) {
  MJ_SCOPED(draft) d = {.directory = -1};
  MJ_TRY(draft_open(&d, directory));
  if (symlinkat(target, d.directory, d.name) == 0)
    return draft_replace(&d, name);
  return means_no_links(errno) ? MJ_FAIL(MJ_UNSUPPORTED, "the file system has no symbolic links")
                               : MJ_FAIL_ERRNO(errno, "cannot create a link");
}

mj_status mj_lock_directory(int *fd, const char *directory, bool wait) {
  MJ_TRY(open_or_create(fd, MJ_PATH("%s", directory)));
  /* flock, not fcntl: it belongs to the open file, so it also parts two threads of one host. */
  if (flock(*fd, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0)
    return MJ_OK;
  int cause = errno;
  mj_fd_free(fd);
  if (cause == EWOULDBLOCK)
    return MJ_FAIL(MJ_REFUSED, "another writer holds the lock");
  if (cause == EINTR)
    return MJ_FAIL(MJ_IO, "interrupted while waiting for the lock");
  return MJ_FAIL_ERRNO(cause, "cannot lock the directory");
}
