#include "git/config.h"

mj_status mj_config_set(mj_config *config, mj_str key, mj_str value) {
  MJ_TRY(mj_arena_copy(&key, &config->arena, key));
  MJ_TRY(mj_arena_copy(&value, &config->arena, value));
  MJ_TRY(MJ_PUSH(&config->keys, key));
  return mj_map_put(&config->values, key, (void *)value.ptr);
}

const char *mj_config_get(const mj_config *config, const char *key) {
  return mj_map_get(&config->values, mj_str_of(key));
}

bool mj_config_is(const mj_config *config, const char *key, const char *word) {
  const char *value = mj_config_get(config, key);
  return value && mj_str_equal_fold(mj_str_of(value), mj_str_of(word));
}

bool mj_config_truth(const char *value) {
  mj_str word = mj_str_of(value);
  return mj_str_span(word, "0") < word.len && !mj_str_equal_fold(word, MJ_STR("false")) &&
         !mj_str_equal_fold(word, MJ_STR("no")) && !mj_str_equal_fold(word, MJ_STR("off"));
}

bool mj_config_bool(const mj_config *config, const char *key, bool fallback) {
  const char *value = mj_config_get(config, key);
  return value ? mj_config_truth(value) : fallback;
}

void mj_config_free(mj_config *config) {
  free(config->keys.items);
  mj_map_free(&config->values);
  mj_arena_free(&config->arena);
  *config = (mj_config){0};
}
