/* A repository's effective configuration, whichever back end read it. A zeroed one is empty. */
#ifndef MJ_GIT_CONFIG_H
#define MJ_GIT_CONFIG_H

#include "base/arena.h"
#include "base/map.h"

/* Keys are as git prints them: section and name in lower case. */
typedef struct {
  mj_strs keys;
  mj_map values;
  mj_arena arena;
} mj_config;

/* A later value wins. A key that stands alone in its file has the value "true". */
mj_status mj_config_set(mj_config *config, mj_str key, mj_str value);

/* NULL where it is not set. */
const char *mj_config_get(const mj_config *config, const char *key);

/* Whether a value is anything but one of git's words for false. */
bool mj_config_truth(const char *value);

bool mj_config_bool(const mj_config *config, const char *key, bool fallback);

/* Whether it is set to `word`, in any letter case. */
bool mj_config_is(const mj_config *config, const char *key, const char *word);

void mj_config_free(mj_config *config);

#endif
