/* The lines of attribute files, all in one matcher, and git's way of deciding between them. */
#pragma once

#include "base/map.h"
#include "base/warnings.h"
#include "glob/match.h"

typedef enum {
  MJ_ATTR_UNSPECIFIED, /* !name */
  MJ_ATTR_UNSET,       /* -name */
  MJ_ATTR_SET,         /* name */
  MJ_ATTR_TEXT,        /* name=text */
} mj_attr_kind;

typedef struct {
  mj_attr_kind kind;
  mj_str text;
} mj_attr_value;

typedef struct {
  mj_str name;
  mj_attr_value value;
} mj_attr_word;

/* Reads "name", "-name", "!name" or "name=text". MJ_INVALID for a name that git rejects. */
mj_status mj_attr_parse_word(mj_attr_word *out, mj_str word);

/* A file of higher rank wins. One in the tree adds the length of its directory to MJ_RANK_TREE. */
enum { MJ_RANK_BUILT_IN, MJ_RANK_SYSTEM, MJ_RANK_USER, MJ_RANK_TREE, MJ_RANK_INFO = INT32_MAX };

typedef struct {
  mj_str name; /* as users should see it */
  mj_str directory;
  uint32_t rank;
} mj_attr_file;

typedef struct mj_attr_name mj_attr_name;

typedef struct {
  mj_attr_name *name;
  mj_attr_value value;
} mj_attr_setting;

typedef struct {
  const mj_attr_setting *items;
  size_t count;
} mj_attr_settings;

typedef struct {
  const mj_attr_file *file;
  size_t number;
  mj_str pattern;
  mj_attr_settings settings;
} mj_attr_line;

typedef struct {
  size_t most_lines;
  MJ_VEC(mj_attr_line) lines; /* one for each pattern of the set */
  mj_globset set;
  mj_map names;
  mj_arena arena;

  /* The look-up in progress. */
  mj_glob_cursor cursor;
  MJ_VEC(uint64_t) matches; /* each a line's rank and index, the winner first */
  size_t next_match;
  uint64_t round;                      /* a name that bears this number has been decided */
  MJ_VEC(mj_attr_setting) decided;     /* by the line last applied */
  MJ_VEC(mj_attr_settings) unfinished; /* macros being expanded */
} mj_attrs;

mj_status mj_attrs_init(mj_attrs *attrs, bool fold, size_t most_lines);
void mj_attrs_free(mj_attrs *attrs);

/* Warns of each line that git would drop. MJ_LIMIT, with the line, where the table is full. */
mj_status mj_attrs_add_file(size_t *line, mj_attrs *attrs, mj_attr_file file, mj_str text,
                            mj_warnings *warnings);

/* The handle by which look-ups name an attribute. */
mj_status mj_attrs_name(mj_attr_name **out, mj_attrs *attrs, mj_str name);

/* Finds the lines that match `path`, for the look-ups below. */
mj_status mj_attrs_seek(mj_attrs *attrs, mj_str path, mj_match_mode mode);

/* The line that decides `name` and the value it gives; NULL and unspecified where none does. */
mj_status mj_attrs_first(const mj_attr_line **line, mj_attr_value *value, mj_attrs *attrs,
                         const mj_attr_name *name);

/* The line that would decide if the one just found were removed. */
mj_status mj_attrs_next(const mj_attr_line **line, mj_attr_value *value, mj_attrs *attrs,
                        const mj_attr_name *name);

/* Whether the line just found went through a macro that `file` defines. */
bool mj_attrs_used_macro_of(const mj_attrs *attrs, mj_str file);

/* What one line does to `name` by itself. It ends the look-up in progress. */
typedef struct {
  bool decides;
  bool cancels_macro; /* so it may change what another line does */
  mj_attr_value value;
} mj_attr_effect;
mj_status mj_attrs_effect(mj_attr_effect *out, mj_attrs *attrs, const mj_attr_line *line,
                          const mj_attr_name *name);

/* Whether `line` wins over `other` for a path that both match. */
static inline bool mj_attr_line_wins(const mj_attr_line *line, const mj_attr_line *other) {
  return line->file->rank != other->file->rank ? line->file->rank > other->file->rank
                                               : line > other;
}
