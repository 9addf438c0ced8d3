/* The syntax of one of git's config files. */
#ifndef MJ_GIT_NATIVE_CONFIG_FILE_H
#define MJ_GIT_NATIVE_CONFIG_FILE_H

#include "git/config.h"

/* Adds the file's settings to `out`, and follows no include. A missing file has none. One that
 * cannot be read, or has a faulty line, is MJ_UNSUPPORTED: git then says what is wrong. */
mj_status mj_config_file_read(mj_config *out, const char *path);

/* Puts "Section.subsection.Name" in the letter case that is looked up. MJ_INVALID, with no message,
 * where git would refuse it. */
mj_status mj_config_key_read(mj_buf *out, const char *key);

#endif
