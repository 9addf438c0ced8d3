/* Writing files that appear whole or not at all. */
#pragma once

#include "base/buf.h"

/* What the name of a file starts with until it is whole. */
#define MJ_TEMPORARY_PREFIX ".tmp."

/* Creates `directory`/`name`, and the directory if need be. A private file has mode 0600, and any
 * other follows the umask. On success the file is on stable storage; on failure it does not exist.
 * MJ_REFUSED where the name is taken.
 *
 * Without hard links, the test for a taken name and the rename are two steps. So callers use
 * random names, or hold the directory's lock. */
mj_status mj_publish(const char *directory, const char *name, mj_str content, bool is_private);

/* The same, but a regular file of that name is replaced, and its mode is kept. A new file has mode
 * 0666 less the umask. MJ_REFUSED where the name is anything else, such as a symbolic link.
 * After a failure the file is whole, and is the new one only if the last flush failed. */
mj_status mj_publish_replacing(const char *directory, const char *name, mj_str content);

/* Makes `name` a symbolic link to `target` in one step, in place of any file or link of that name.
 * MJ_UNSUPPORTED on a file system without symbolic links. */
mj_status mj_publish_link(const char *directory, const char *name, const char *target);

/* Takes an exclusive lock on a directory, creating it if need be. Closing `*fd` releases the lock,
 * as does the death of the process. Where another holds it: MJ_REFUSED, unless told to `wait`.
 * A signal whose handler lacks SA_RESTART, as lua5.4's for Ctrl-C does, ends the wait with MJ_IO.
 */
mj_status mj_lock_directory(int *fd, const char *directory, bool wait);

/* Fills `bytes` from the system's source of randomness. At most 256 bytes. */
mj_status mj_random(void *bytes, size_t count);
