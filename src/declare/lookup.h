/* Finding a value in a YAML document, with a warning for each way that a person may have meant to
 * give it and failed. */
#ifndef MJ_DECLARE_LOOKUP_H
#define MJ_DECLARE_LOOKUP_H

#include "declare/yaml.h"

/* Follows a key such as "out.generated" down from `from`, which may be NULL. `*out` is NULL where
 * the value is absent or null, or is given twice. */
mj_status mj_yaml_get(const mj_yaml_node **out, mj_yaml *yaml, const mj_yaml_node *from,
                      const char *key);

/* The same for a value that must be text. */
mj_status mj_yaml_get_text(const mj_yaml_node **out, mj_yaml *yaml, const mj_yaml_node *from,
                           const char *key);

/* The first key of that name in `map`, and then its value. NULL where there is none, or no map. */
const mj_yaml_node *const *mj_yaml_pair(const mj_yaml_node *map, mj_str key);

/* Whether `key` is the "<<" that merges other maps into its own. */
static inline bool mj_yaml_is_merge(const mj_yaml_node *key) {
  return mj_str_equal(key->text, MJ_STR("<<"));
}

/* A value as a list: NULL is an empty one, and anything else is a list of one. So is a list with a
 * tag, as "!keep [src]" may mean the opposite of its items. */
static inline bool mj_yaml_is_list(const mj_yaml_node *node) {
  return node->kind == MJ_YAML_LIST && !node->text.len;
}

static inline size_t mj_yaml_length(const mj_yaml_node *list) {
  return !list ? 0 : mj_yaml_is_list(list) ? list->count : 1;
}

static inline const mj_yaml_node *mj_yaml_item(const mj_yaml_node *list, size_t at) {
  return mj_yaml_is_list(list) ? list->items[at] : list;
}

const char *mj_yaml_describe(const mj_yaml_node *node);

mj_status mj_yaml_warn_duplicate(mj_yaml *yaml, const mj_yaml_node *key);

#endif
