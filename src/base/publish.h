/* Writing files that appear whole or not at all. */
#ifndef MJ_BASE_PUBLISH_H
#define MJ_BASE_PUBLISH_H

#include "base/buf.h"

/* What the name of a file starts with until it is whole. */
#define MJ_TEMPORARY_PREFIX ".tmp."

/* Creates `directory`/`name` with mode 0600, and the directory if need be. On success the file is
 * on stable storage; on failure it does not exist. MJ_REFUSED where the name is taken.
 *
 * Without hard links, the test for a taken name and the rename are two steps. So callers use
 * random names, or hold the directory's lock. */
mj_status mj_publish(const char *directory, const char *name, mj_str content);

/* Waits for an exclusive lock on a directory, creating it if need be. Closing `*fd` releases the
 * lock, as does the death of the process. */
mj_status mj_lock_directory(int *fd, const char *directory);

/* Fills `bytes` from the system's source of randomness. At most 256 bytes. */
mj_status mj_random(void *bytes, size_t count);

#endif
