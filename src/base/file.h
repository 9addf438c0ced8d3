/* Reading files and directories without blocking on, or being flooded by, what is found there.
 * Messages give the cause alone: the caller knows the name that its user would recognise. */
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include "base/buf.h"

#if defined(__APPLE__)
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#define MJ_MIB ((size_t)1 << 20)

/* A file descriptor, or -1. Freeing closes it, and leaves -1. */
typedef int mj_fd;
void mj_fd_free(mj_fd *fd);

/* Opens a regular file. It fails as mj_file_read does, and `*out` must be freed even then. */
mj_status mj_file_open(mj_fd *out, struct stat *info, int directory, const char *path,
                       bool no_follow);

typedef struct {
  size_t limit;      /* a longer file is MJ_LIMIT; 0 for no limit */
  bool head_only;    /* a longer file gives its first `limit` bytes instead */
  bool no_follow;    /* a symbolic link is MJ_REFUSED */
  struct stat *info; /* if set, receives the status of the file that was read */
} mj_read_options;

/* Replaces `out` with a regular file's content. MJ_MISSING where there is no such file. */
mj_status mj_file_read(mj_buf *out, int directory, const char *path, mj_read_options options);

/* Appends what one read(2) gives, up to `most` bytes. `*ended` says that it gave nothing. */
mj_status mj_file_read_some(bool *ended, mj_buf *out, int fd, size_t most);

/* What stat(2) gives, or all zeros where it fails. */
struct stat mj_file_info(const char *path);

/* The failure for a file past its limit, wherever the file came from. */
mj_status mj_file_too_large(size_t limit);

/* Maps a file into memory. Only for files that are replaced whole: reading one that has shrunk in
 * place kills the process. MJ_MISSING where there is none. `out` is empty after a failure. */
typedef mj_str mj_mapping;
mj_status mj_mapping_open(mj_mapping *out, const char *path);
void mj_mapping_free(mj_mapping *mapping);

typedef enum { MJ_KIND_OTHER, MJ_KIND_FILE, MJ_KIND_LINK, MJ_KIND_DIRECTORY } mj_file_kind;

mj_file_kind mj_file_kind_of(mode_t mode);

/* Gets each name but "." and "..". A NUL follows the name. */
typedef mj_status (*mj_entry_visitor)(void *context, mj_str name, mj_file_kind kind);

/* Opens a directory, never through a final symbolic link. MJ_MISSING where there is none. */
mj_status mj_directory_open(int *out, int parent, const char *path);

/* Visits the entries of a newly opened directory, which stays open. */
mj_status mj_directory_each(int fd, mj_entry_visitor visit, void *context);

/* Opens a directory, visits its entries and closes it. */
mj_status mj_directory_list(const char *path, mj_entry_visitor visit, void *context);
