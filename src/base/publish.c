#include "base/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#if defined(__APPLE__)
#include <sys/random.h>
#endif

mj_status mj_random(void *bytes, size_t count) {
  return getentropy(bytes, count) == 0 ? MJ_OK : MJ_FAIL_ERRNO(errno, "cannot get random bytes");
}

/* Some file systems cannot flush a directory, and say so with EINVAL. */
static mj_status flush_directory(int fd) {
  if (fsync(fd) == 0 || errno == EINVAL || errno == ENOTSUP)
    return MJ_OK;
  return MJ_FAIL_ERRNO(errno, "cannot flush the directory");
}

/* Moves `*fd` to its child `name`. A new directory is flushed, or a crash could take away the
 * files beneath it. */
static mj_status descend(int *fd, const char *name) {
  if (mkdirat(*fd, name, 0777) == 0)
    MJ_TRY(flush_directory(*fd));
  else if (errno != EEXIST)
    return MJ_FAIL_ERRNO(errno, "cannot create the directory");
  int child = openat(*fd, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (child < 0)
    return MJ_FAIL_ERRNO(errno, "cannot open the directory");
  close(*fd);
  *fd = child;
  return MJ_OK;
}

/* `path` is absolute, and is cut and mended in place on the way. */
static mj_status open_or_create(int *fd, char *path) {
  *fd = open(*path ? path : "/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (*fd >= 0)
    return MJ_OK;
  char *slash = strrchr(path, '/');
  if (errno != ENOENT || !slash)
    return MJ_FAIL_ERRNO(errno, "cannot open the directory");
  *slash = '\0';
  mj_status status = open_or_create(fd, path);
  *slash = '/';
  return status ? status : descend(fd, slash + 1);
}

static mj_status open_directory(int *fd, const char *directory) {
  mj_buf path = {0};
  *fd = -1;
  mj_status status = mj_buf_add(&path, mj_str_of(directory));
  if (!status)
    status = open_or_create(fd, path.items);
  if (status && *fd >= 0) {
    close(*fd);
    *fd = -1;
  }
  mj_buf_free(&path);
  return status;
}

static mj_status fill(int fd, mj_str content) {
  /* The umask may have taken bits from the mode. A file system without modes refuses. */
  (void)fchmod(fd, 0600);
  while (content.len) {
    ssize_t written = write(fd, content.ptr, content.len);
    if (written < 0 && errno != EINTR)
      return MJ_FAIL_ERRNO(errno, "cannot write");
    if (written > 0)
      content = mj_str_skip(content, (size_t)written);
  }
  return fsync(fd) == 0 ? MJ_OK : MJ_FAIL_ERRNO(errno, "cannot flush");
}

static mj_status write_new_file(int directory, const char *name, mj_str content) {
  int fd = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return MJ_FAIL_ERRNO(errno, "cannot create a file");
  mj_status status = fill(fd, content);
  if (close(fd) != 0 && !status)
    status = MJ_FAIL_ERRNO(errno, "cannot write");
  return status;
}

static mj_status give_name(int directory, const char *temporary, const char *name) {
  if (linkat(directory, temporary, directory, name, 0) == 0)
    return MJ_OK;
  int cause = errno;
  bool no_hard_links = cause == EPERM || cause == ENOTSUP || cause == ENOSYS || cause == EMLINK;
  struct stat info;
  if (cause == EEXIST || fstatat(directory, name, &info, AT_SYMLINK_NOFOLLOW) == 0)
    return MJ_FAIL(MJ_REFUSED, "%s already exists", name);
  if (no_hard_links && errno == ENOENT && renameat(directory, temporary, directory, name) == 0)
    return MJ_OK;
  return MJ_FAIL_ERRNO(no_hard_links ? errno : cause, "cannot give the file its name");
}

mj_status mj_publish(const char *directory, const char *name, mj_str content) {
  uint64_t noise;
  MJ_TRY(mj_random(&noise, sizeof noise));
  char temporary[sizeof MJ_TEMPORARY_PREFIX + 16];
  snprintf(temporary, sizeof temporary, MJ_TEMPORARY_PREFIX "%016" PRIx64, noise);

  int fd;
  MJ_TRY(open_directory(&fd, directory));
  mj_status status = write_new_file(fd, temporary, content);
  if (!status)
    status = give_name(fd, temporary, name);
  unlinkat(fd, temporary, 0);
  if (!status) {
    status = flush_directory(fd);
    if (status)
      unlinkat(fd, name, 0);
  }
  close(fd);
  return status;
}

mj_status mj_lock_directory(int *fd, const char *directory) {
  MJ_TRY(open_directory(fd, directory));
  /* flock, not fcntl: it belongs to the open file, so it also parts two threads of one host. */
  while (flock(*fd, LOCK_EX) != 0)
    if (errno != EINTR) {
      mj_status failure = MJ_FAIL_ERRNO(errno, "cannot lock the directory");
      close(*fd);
      *fd = -1;
      return failure;
    }
  return MJ_OK;
}
