/* Finding a value in a YAML document. */
#include "declare/yaml.h"

#define WARN_OF_MISS(yaml, ...) \
  ((yaml)->misses++, mj_warn((yaml)->warnings, (yaml)->file, __VA_ARGS__))

const char *mj_yaml_describe(const mj_yaml_node *node) {
  return node->kind == MJ_YAML_TEXT ? "text" : node->kind == MJ_YAML_LIST ? "a list" : "a mapping";
}

const mj_yaml_node *const *mj_yaml_pair(const mj_yaml_node *map, mj_str key) {
  for (size_t i = 0; map && map->kind == MJ_YAML_MAP && i < map->count; i += 2)
    if (mj_str_equal(map->items[i]->text, key))
      return &map->items[i];
  return NULL;
}

mj_status mj_yaml_warn_duplicate(mj_yaml *yaml, const mj_yaml_node *key) {
  return WARN_OF_MISS(yaml, key->line, "duplicate key '%.*s'; neither value is used",
                      MJ_SHOW(key->text));
}

/* Whether one letter added, dropped, changed or swapped with the next parts the two. */
static bool is_one_slip_from(mj_str a, mj_str b) {
  while (a.len && b.len && mj_lower(a.ptr[0]) == mj_lower(b.ptr[0])) {
    a = mj_str_skip(a, 1);
    b = mj_str_skip(b, 1);
  }
  while (a.len && b.len && mj_lower(a.ptr[a.len - 1]) == mj_lower(b.ptr[b.len - 1])) {
    a.len--;
    b.len--;
  }
  return (a.len <= 1 && b.len <= 1) ||
         (a.len == 2 && b.len == 2 && a.ptr[0] == b.ptr[1] && a.ptr[1] == b.ptr[0]);
}

static mj_status warn_if_misspelt(mj_yaml *yaml, const mj_yaml_node *key, mj_str wanted) {
  if (mj_str_equal_fold(key->text, wanted))
    return WARN_OF_MISS(yaml, key->line,
                        "the key '%.*s' is in another letter case than '%.*s', so it is not read",
                        MJ_SHOW(key->text), MJ_SHOW(wanted));
  bool is_dotted = mj_str_starts(key->text, wanted) && key->text.ptr[wanted.len] == '.';
  if (is_dotted || (wanted.len > 2 && is_one_slip_from(key->text, wanted)))
    return WARN_OF_MISS(yaml, key->line, "the key '%.*s' is not read: did you mean '%.*s'%s?",
                        MJ_SHOW(key->text), MJ_SHOW(wanted),
                        is_dotted ? " with the rest nested under it" : "");
  return MJ_OK;
}

/* `*out` is NULL for a duplicate. The limits on depth and nodes bound the recursion. */
static mj_status find(const mj_yaml_node **out, bool *found, mj_yaml *yaml, const mj_yaml_node *map,
                      mj_str wanted) {
  const mj_yaml_node *merged = NULL;
  for (size_t i = 0; map->kind == MJ_YAML_MAP && i < map->count; i += 2) {
    const mj_yaml_node *key = map->items[i];
    if (mj_yaml_is_merge(key)) {
      merged = map->items[i + 1];
    } else if (!mj_str_equal(key->text, wanted)) {
      MJ_TRY(warn_if_misspelt(yaml, key, wanted));
    } else if (*found) {
      *out = NULL;
      return mj_yaml_warn_duplicate(yaml, key);
    } else {
      *out = map->items[i + 1];
      *found = true;
    }
  }
  for (size_t i = 0; !*found && i < mj_yaml_length(merged); i++)
    MJ_TRY(find(out, found, yaml, mj_yaml_item(merged, i), wanted));
  return MJ_OK;
}

mj_status mj_yaml_get(const mj_yaml_node **out, mj_yaml *yaml, const mj_yaml_node *from,
                      const char *key) {
  mj_str rest = mj_str_of(key);
  *out = from;
  for (mj_str name; *out && !(*out)->is_null && mj_str_next(&name, &rest, '.');) {
    const mj_yaml_node *map = *out;
    bool found = false;
    *out = NULL;
    if (map->kind != MJ_YAML_MAP)
      return WARN_OF_MISS(yaml, map->line,
                          "expected a mapping with the key '%.*s', but found %s; it is not read",
                          MJ_SHOW(name), mj_yaml_describe(map));
    if (map->text.len)
      return WARN_OF_MISS(yaml, map->line,
                          "the tag '%.*s' may change what '%.*s' means, so it is not read",
                          MJ_SHOW(map->text), MJ_SHOW(name));
    MJ_TRY(find(out, &found, yaml, map, name));
  }
  if (*out && (*out)->is_null)
    *out = NULL;
  return MJ_OK;
}

mj_status mj_yaml_get_text(const mj_yaml_node **out, mj_yaml *yaml, const mj_yaml_node *from,
                           const char *key) {
  MJ_TRY(mj_yaml_get(out, yaml, from, key));
  const mj_yaml_node *value = *out;
  if (!value || value->kind == MJ_YAML_TEXT)
    return MJ_OK;
  *out = NULL;
  return WARN_OF_MISS(yaml, value->line, "'%s' should be text, but is %s; it is not read", key,
                      mj_yaml_describe(value));
}
