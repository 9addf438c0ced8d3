/* Listing directories. Messages give the cause alone, as in base/file.h. */
#ifndef MJ_BASE_DIRECTORY_H
#define MJ_BASE_DIRECTORY_H

#include "base/file.h"

typedef enum { MJ_KIND_OTHER, MJ_KIND_FILE, MJ_KIND_LINK, MJ_KIND_DIRECTORY } mj_file_kind;

mj_file_kind mj_file_kind_of(mode_t mode);

/* Gets each name but "." and "..". A NUL follows the name. */
typedef mj_status (*mj_entry_visitor)(void *context, mj_str name, mj_file_kind kind);

/* Opens a directory, never through a final symbolic link. MJ_MISSING where there is none. */
mj_status mj_directory_open(int *out, int parent, const char *path);

/* Visits the entries of a newly opened directory, which stays open. */
mj_status mj_directory_each(int fd, mj_entry_visitor visit, void *context);

#endif
