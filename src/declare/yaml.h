/* A YAML document as a tree whose scalars are all text and whose nodes know their lines. */
#ifndef MJ_DECLARE_YAML_H
#define MJ_DECLARE_YAML_H

#include "base/buf.h"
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

#endif
