#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

mj_status mj_file_too_large(size_t limit) {
  return MJ_FAIL(MJ_LIMIT, "larger than the limit of %zu MiB", limit / MJ_MIB);
}

mj_status mj_file_read_some(bool *ended, mj_buf *out, int fd, size_t most) {
  MJ_TRY(MJ_RESERVE(out, most + 1));
  ssize_t got;
  do
    got = read(fd, out->items + out->count, most);
  while (got < 0 && errno == EINTR);
  if (got < 0)
    return MJ_FAIL_ERRNO(errno, "cannot be read");
  mj_buf_cut(out, out->count + (size_t)got);
  *ended = got == 0;
  return MJ_OK;
}

struct stat mj_file_info(const char *path) {
  struct stat info;
  return stat(path, &info) == 0 ? info : (struct stat){0};
}

void mj_fd_free(mj_fd *fd) {
  if (*fd >= 0)
    close(*fd);
  *fd = -1;
}

mj_status mj_file_open(mj_fd *out, struct stat *info, int directory, const char *path,
                       bool no_follow) {
  /* O_NONBLOCK: opening a FIFO would otherwise wait for a writer. */
  int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | (no_follow ? O_NOFOLLOW : 0);
  *out = openat(directory, path, flags);
  if (*out < 0 && (errno == ENOENT || errno == ENOTDIR))
    return MJ_FAIL(MJ_MISSING, "no such file");
  if (*out < 0 && no_follow && (errno == ELOOP || errno == EMLINK))
    return MJ_FAIL(MJ_REFUSED, "a symbolic link, which is not followed here");
  if (*out < 0 || fstat(*out, info) != 0)
    return MJ_FAIL_ERRNO(errno, "cannot be read");
  if (S_ISREG(info->st_mode))
    return MJ_OK;
  return MJ_FAIL(MJ_IO, "not a regular file but a %s",
                 S_ISDIR(info->st_mode)    ? "directory"
                 : S_ISFIFO(info->st_mode) ? "FIFO"
                                           : "device");
}

mj_status mj_file_read(mj_buf *out, int directory, const char *path, mj_read_options options) {
  MJ_SCOPED(mj_fd) fd = -1;
  struct stat info;
  MJ_TRY(mj_file_open(&fd, &info, directory, path, options.no_follow));
  if (options.info)
    *options.info = info;
  size_t limit = options.limit ? options.limit : SIZE_MAX / 2;
  bool too_large = (uintmax_t)info.st_size > limit;
  if (too_large && !options.head_only)
    return mj_file_too_large(limit);

  size_t size = too_large ? limit : (size_t)info.st_size;
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  for (bool ended = false; !ended && out->count < size;)
    MJ_TRY(mj_file_read_some(&ended, out, fd, size - out->count));
  return MJ_OK;
}

mj_status mj_mapping_open(mj_mapping *out, const char *path) {
  *out = MJ_STR("");
  MJ_SCOPED(mj_fd) fd = -1;
  struct stat info;
  mj_status status = mj_file_open(&fd, &info, AT_FDCWD, path, false);
  if (status == MJ_IO)
    return MJ_FAIL(MJ_IO, "%s: %s", path, mj_error_message());
  if (status || !info.st_size)
    return status;
  if ((uintmax_t)info.st_size > SIZE_MAX)
    return MJ_FAIL_ERRNO(EFBIG, "cannot read %s", path);
  const char *bytes = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (bytes == MAP_FAILED)
    return MJ_FAIL_ERRNO(errno, "cannot read %s", path);
  *out = (mj_str){bytes, (size_t)info.st_size};
  return MJ_OK;
}

void mj_mapping_free(mj_mapping *mapping) {
  if (mapping->len)
    munmap((void *)mapping->ptr, mapping->len);
  *mapping = MJ_STR("");
}

mj_file_kind mj_file_kind_of(mode_t mode) {
  return S_ISREG(mode)   ? MJ_KIND_FILE
         : S_ISDIR(mode) ? MJ_KIND_DIRECTORY
         : S_ISLNK(mode) ? MJ_KIND_LINK
                         : MJ_KIND_OTHER;
}

mj_status mj_directory_open(int *out, int parent, const char *path) {
  *out = openat(parent, *path ? path : ".", O_RDONLY | O_CLOEXEC | O_DIRECTORY | O_NOFOLLOW);
  if (*out >= 0)
    return MJ_OK;
  if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == EMLINK)
    return MJ_FAIL(MJ_MISSING, "no such directory");
  return MJ_FAIL_ERRNO(errno, "cannot be opened");
}

/* Some file systems give no type with a name. */
static mj_file_kind kind_of_entry(int fd, const char *name, unsigned char type) {
  if (type != DT_UNKNOWN)
    return mj_file_kind_of((mode_t)DTTOIF(type));
  struct stat info;
  if (fstatat(fd, name, &info, AT_SYMLINK_NOFOLLOW) == 0)
    return mj_file_kind_of(info.st_mode);
  /* An entry that is there but cannot be examined may still be work. */
  return errno == ENOENT ? MJ_KIND_OTHER : MJ_KIND_FILE;
}

static mj_status visit_entry(int fd, const char *name, unsigned char type, mj_entry_visitor visit,
                             void *context) {
  bool is_dots = name[0] == '.' && (!name[1] || (name[1] == '.' && !name[2]));
  return is_dots ? MJ_OK : visit(context, mj_str_of(name), kind_of_entry(fd, name, type));
}

/* A directory that is removed while it is listed has simply ended. */
static mj_status end_of_listing(int cause) {
  return cause && cause != ENOENT ? MJ_FAIL_ERRNO(cause, "cannot be listed") : MJ_OK;
}

#if defined(MJ_HAVE_GETDENTS64)

/* It saves the five system calls that fdopendir and closedir make for each directory. */
mj_status mj_directory_each(int fd, mj_entry_visitor visit, void *context) {
  _Alignas(struct dirent64) char entries[16 * 1024];
  ssize_t size;
  while ((size = getdents64(fd, entries, sizeof entries)) > 0)
    for (ssize_t at = 0; at < size;) {
      const struct dirent64 *entry = (const void *)(entries + at);
      at += entry->d_reclen;
      MJ_TRY(visit_entry(fd, entry->d_name, entry->d_type, visit, context));
    }
  return end_of_listing(size < 0 ? errno : 0);
}

#else

static mj_status visit_stream(DIR *stream, int fd, mj_entry_visitor visit, void *context) {
  for (;;) {
    errno = 0;
    const struct dirent *entry = readdir(stream);
    if (!entry)
      return end_of_listing(errno);
    MJ_TRY(visit_entry(fd, entry->d_name, entry->d_type, visit, context));
  }
}

mj_status mj_directory_each(int fd, mj_entry_visitor visit, void *context) {
  int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
  DIR *stream = copy < 0 ? NULL : fdopendir(copy);
  if (!stream) {
    mj_status failure = end_of_listing(errno);
    mj_fd_free(&copy);
    return failure;
  }
  mj_status status = visit_stream(stream, fd, visit, context);
  closedir(stream);
  return status;
}

#endif

mj_status mj_directory_list(const char *path, mj_entry_visitor visit, void *context) {
  MJ_SCOPED(mj_fd) fd = -1;
  MJ_TRY(mj_directory_open(&fd, AT_FDCWD, path));
  return mj_directory_each(fd, visit, context);
}
