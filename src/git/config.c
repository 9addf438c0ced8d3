#include "git/config.h"

mj_status mj_config_set(mj_config *config, mj_str key, mj_str value) {
  MJ_TRY(mj_arena_copy(&key, &config->arena, key));
  MJ_TRY(mj_arena_copy(&value, &config->arena, value));
  MJ_TRY(MJ_RESERVE(&config->values, 1));
  MJ_TRY(MJ_PUSH(&config->keys, key));
  config->values.items[config->values.count++] = value;
  return mj_map_put(&config->latest, key, (void *)value.ptr);
}

const char *mj_config_get(const mj_config *config, const char *key) {
  return mj_map_get(&config->latest, mj_str_of(key));
}

bool mj_config_is(const mj_config *config, const char *key, const char *word) {
  const char *value = mj_config_get(config, key);
  return value && mj_str_equal_fold(mj_str_of(value), mj_str_of(word));
}

/* A number as C writes it, then perhaps k, m or g. It must fit an int. */
static bool is_number(const char *value) {
  static const char units[] = "kmg";
  char *end;
  long long number = strtoll(value, &end, 0);
  const char *unit = *end && !end[1] ? strchr(units, mj_lower(*end)) : NULL;
  if (end == value || (*end && !unit))
    return false;
  long long factor = unit ? 1LL << 10 * (unit - units + 1) : 1;
  return number >= INT_MIN / factor && number <= INT_MAX / factor;
}

bool mj_config_truth(const char *value) {
  return is_number(value) ? strtoll(value, NULL, 0) != 0
                          : !MJ_ANY(mj_str_equal_fold, mj_str_of(value), "false", "no", "off", "");
}

bool mj_config_is_boolean(const char *value) {
  return is_number(value) || !mj_config_truth(value) ||
         MJ_ANY(mj_str_equal_fold, mj_str_of(value), "true", "yes", "on");
}

bool mj_config_bool(const mj_config *config, const char *key, bool fallback) {
  const char *value = mj_config_get(config, key);
  return value ? mj_config_truth(value) : fallback;
}

mj_status mj_config_path(char out[MJ_PATH_SIZE], const char *key, const char *value,
                         mj_str directory) {
  const char *home = getenv("HOME");
  directory.len -= mj_path_is_directory(directory);
  if (home && strncmp(value, "~/", 2) == 0)
    mj_path_format(out, "%s%s", home, value + 1);
  else if (mj_is_one_of(*value, "~%:"))
    return MJ_FAIL(MJ_UNSUPPORTED, "%s has a prefix that only git expands", key);
  else if (*value == '/')
    mj_path_format(out, "%s", value);
  else
    mj_path_format(out, "%.*s/%s", MJ_WHOLE(directory), value);
  return MJ_OK;
}

void mj_config_xdg_file(char out[MJ_PATH_SIZE], const char *name) {
  const char *xdg = getenv("XDG_CONFIG_HOME");
  const char *home = getenv("HOME");
  *out = '\0';
  if (xdg && *xdg)
    mj_path_format(out, "%s/git/%s", xdg, name);
  else if (home)
    mj_path_format(out, "%s/.config/git/%s", home, name);
}

mj_status mj_config_user_file(char out[MJ_PATH_SIZE], const mj_config *config, mj_str root,
                              const char *key, const char *name) {
  const char *named = mj_config_get(config, key);
  *out = '\0';
  if (!named)
    mj_config_xdg_file(out, name);
  else if (*named && strcmp(named, "/dev/null") != 0)
    return mj_config_path(out, key, named, root);
  return MJ_OK;
}

void mj_config_free(mj_config *config) {
  free(config->keys.items);
  free(config->values.items);
  mj_map_free(&config->latest);
  mj_arena_free(&config->arena);
  *config = (mj_config){0};
}
