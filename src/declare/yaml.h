/* A YAML document as a tree whose scalars are all text and whose nodes know their lines. */
#pragma once

#include "base/warnings.h"

/* What a fault that mj_yaml_parse finds costs. */
#define MJ_FILE_SKIPPED "the file is skipped"

typedef enum { MJ_YAML_TEXT, MJ_YAML_LIST, MJ_YAML_MAP } mj_yaml_kind;

/* Both count from 0, and the column is in characters. */
typedef struct {
  uint32_t line, column;
} mj_yaml_mark;

typedef struct mj_yaml_node {
  mj_yaml_kind kind;
  bool is_null;         /* unquoted, and empty, "~" or "null" */
  bool runs_on;         /* text that was written on several lines, without quotes */
  bool is_block_pair;   /* a map that is one "key: value" on one line, which may be meant as text */
  bool is_flow;         /* a list or a map in brackets */
  uint8_t depth;        /* of what is beneath it */
  uint32_t size, bytes; /* its nodes and their text, with aliases expanded */
  uint32_t line;
  mj_yaml_mark start, end; /* in the text as it was changed; a list's or a map's are of its items */
  mj_str text;             /* with a tag such as "!x" in front; else only that */
  const struct mj_yaml_node *const *items; /* a map's are key, value, key, value... */
  size_t count;
} mj_yaml_node;

/* Zeroed but for `file` and `warnings`, it is ready. */
typedef struct {
  mj_str file;
  mj_warnings *warnings;
  const mj_yaml_node *root; /* NULL where there is no document */
  size_t misses;            /* look-ups that have warned, repeats too */
  mj_arena arena;
} mj_yaml;

/* Reads `text`, in any encoding that mj_text_decode knows, and changes it on the way. A fault is
 * MJ_INVALID or MJ_LIMIT, with its line. */
mj_status mj_yaml_parse(size_t *line, mj_yaml *yaml, mj_buf *text);

void mj_yaml_free(mj_yaml *yaml);

/* Majordomus reads YAML a line at a time, so real files hold values that a YAML parser rejects.
 * Copies `text` with quotes around each value that is plainly text but is not legal unquoted: one
 * that starts with `*`, `@`, a backtick, `%` or `!`, holds ": ", or only starts like a list, as
 * "[Bb]uild/" does. Every line keeps its number. */
mj_status mj_lenient_quote(mj_buf *out, mj_str text);

/* Follows a key such as "out.generated" down from `from`, which may be NULL. `*out` is NULL where
 * the value is absent or null, or is given twice. It warns of each way in which a person may have
 * meant to give the value and failed. */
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
