/* Rules, in the order in which they count, and the guards that every one must pass. */
#pragma once

#include "base/warnings.h"

enum { MJ_MOST_RULES = 100000, MJ_LONGEST_RULE = 4096 };

typedef enum {
  MJ_RULE_GLOB,      /* a scope glob */
  MJ_RULE_NAME,      /* a glob on the file name */
  MJ_RULE_FILE,      /* a literal path */
  MJ_RULE_STORE,     /* a literal path and all beneath it */
  MJ_RULE_ATTRIBUTE, /* "name" or "name=value": it stands for the attribute lines that give it */
} mj_rule_form;

/* How much of what it covers a rule may leave out of a list of changes. */
typedef enum {
  MJ_EXTENT_ALL,
  MJ_EXTENT_REGION,  /* changes between a file's markers */
  MJ_EXTENT_RECORDS, /* records only: a link has led a store to where other files may be */
} mj_extent;

typedef struct {
  mj_str name;
  mj_str file; /* empty for a default */
  /* Its rules never cover these, so the edit that hides something is never hidden. */
  const mj_str *read_from;
  size_t read_from_count;
  /* Toward MJ_MOST_RULES. Stores are not, so a record never names its siblings; nor are
   * extensions, which have a limit of their own, so that they cannot crowd a declaration out. */
  bool is_counted;
} mj_source;

typedef struct {
  const mj_source *source;
  mj_rule_form form;
  mj_str pattern; /* as it was written */
  size_t line;
  mj_extent extent;
  mj_str body; /* without a leading "./" or "/"; mj_rules_add sets it */
} mj_rule;

/* A zeroed one is empty. */
typedef struct {
  mj_warnings warnings;
  MJ_VEC(mj_rule) list;
  size_t counted;           /* toward MJ_MOST_RULES */
  const mj_source *cut_off; /* the source last told of that limit */
  mj_arena arena;
} mj_rules;

/* Keeps a copy of `source`, with its own file among those that it was read from. */
mj_status mj_rules_source(const mj_source **out, mj_rules *rules, mj_source source);

/* Text that cannot be a safe rule gives a warning instead. */
mj_status mj_rules_add(mj_rules *rules, mj_rule rule);

/* Whether `path`, which a store's rule covers, is where and named as a writer would put it. */
bool mj_rule_holds_record(const mj_rule *rule, mj_str path);

void mj_rules_free(mj_rules *rules);
