/* A repository's effective configuration, whichever back end read it. A zeroed one is empty. */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "base/path.h"

/* Keys are as git prints them: section and name in lower case. */
typedef struct {
  mj_strs keys, values; /* every setting in the order of reading, repeats included */
  mj_map latest;
  mj_arena arena;
} mj_config;

/* A later value wins. A key that stands alone in its file has the value "true". */
mj_status mj_config_set(mj_config *config, mj_str key, mj_str value);

/* NULL where it is not set. */
const char *mj_config_get(const mj_config *config, const char *key);

/* Whether git takes `value` for a boolean: one of its words, or a number such as 0x10 or 1k. */
bool mj_config_is_boolean(const char *value);

/* False for a boolean that is false. Any other value, such as "input", is true. */
bool mj_config_truth(const char *value);

bool mj_config_bool(const mj_config *config, const char *key, bool fallback);

/* Whether it is set to `word`, in any letter case. */
bool mj_config_is(const mj_config *config, const char *key, const char *word);

/* Sets `out` to the file that a setting's value names. `directory` is where a relative one starts.
 * MJ_UNSUPPORTED for a prefix other than "~/". */
mj_status mj_config_path(char out[MJ_PATH_SIZE], const char *key, const char *value,
                         mj_str directory);

/* Sets `out` to the file called `name` in git's XDG directory. Empty where there is no home. */
void mj_config_xdg_file(char out[MJ_PATH_SIZE], const char *name);

/* Sets `out` to the user's file that a setting such as core.excludesFile names, or else to the XDG
 * file called `name`. Empty where there is neither. `root` is the work tree's. */
mj_status mj_config_user_file(char out[MJ_PATH_SIZE], const mj_config *config, mj_str root,
                              const char *key, const char *name);

void mj_config_free(mj_config *config);
