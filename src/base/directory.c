#if defined(MJ_HAVE_GETDENTS64)
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif

#include "base/directory.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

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

static bool is_dot_or_dot_dot(const char *name) {
  return name[0] == '.' && (!name[1] || (name[1] == '.' && !name[2]));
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
      if (!is_dot_or_dot_dot(entry->d_name))
        MJ_TRY(visit(context, mj_str_of(entry->d_name),
                     kind_of_entry(fd, entry->d_name, entry->d_type)));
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
    if (!is_dot_or_dot_dot(entry->d_name))
      MJ_TRY(visit(context, mj_str_of(entry->d_name),
                   kind_of_entry(fd, entry->d_name, entry->d_type)));
  }
}

mj_status mj_directory_each(int fd, mj_entry_visitor visit, void *context) {
  int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
  DIR *stream = copy < 0 ? NULL : fdopendir(copy);
  if (!stream) {
    mj_status failure = end_of_listing(errno);
    if (copy >= 0)
      close(copy);
    return failure;
  }
  mj_status status = visit_stream(stream, fd, visit, context);
  closedir(stream);
  return status;
}

#endif
