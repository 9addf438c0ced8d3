#include "git/attr.h"

#include "base/path.h"
#include "base/text.h"
#include "git/ignore.h"

#define BLANKS " \t\r\n"

enum { LONGEST_LINE = 2047 };

struct mj_attr_name {
  mj_attr_settings macro; /* empty unless it is one */
  const mj_attr_file *defined_in;
  uint64_t round;
};

mj_status mj_attrs_name(mj_attr_name **out, mj_attrs *attrs, mj_str name) {
  *out = mj_map_get(&attrs->names, name);
  if (*out)
    return MJ_OK;
  *out = mj_arena_alloc(&attrs->arena, sizeof **out);
  if (!*out)
    return MJ_NO_MEMORY;
  MJ_TRY(mj_arena_copy(&name, &attrs->arena, name));
  return mj_map_put(&attrs->names, name, *out);
}

static mj_str take_word(mj_str *line) {
  *line = mj_str_skip(*line, mj_str_span(*line, BLANKS));
  mj_str word = mj_str_first(*line, mj_str_until(*line, BLANKS));
  *line = mj_str_skip(*line, word.len);
  return word;
}

static mj_status check_name(mj_str name) {
  bool valid = name.len && name.ptr[0] != '-';
  for (size_t i = 0; valid && i < name.len; i++) {
    char byte = mj_lower(name.ptr[i]);
    valid = (byte >= 'a' && byte <= 'z') || mj_is_one_of(byte, "-._0123456789");
  }
  if (valid)
    return MJ_OK;
  if (!name.len)
    return MJ_FAIL(MJ_INVALID, "an attribute has no name: write name=value with no spaces");
  if (mj_str_starts(name, MJ_STR("#")))
    return MJ_FAIL(MJ_INVALID, "a comment cannot follow attributes: give it a line of its own");
  return MJ_FAIL(MJ_INVALID, "'%.*s' is not a valid attribute name", MJ_SHOW(name));
}

mj_status mj_attr_parse_word(mj_attr_word *out, mj_str word) {
  *out = (mj_attr_word){.name = mj_str_first(word, mj_str_find(word, '='))};
  if (mj_str_take(&out->name, MJ_STR("-")))
    out->value.kind = MJ_ATTR_UNSET;
  else if (mj_str_take(&out->name, MJ_STR("!")))
    out->value.kind = MJ_ATTR_UNSPECIFIED;
  else if (out->name.len == word.len)
    out->value.kind = MJ_ATTR_SET;
  else
    out->value = (mj_attr_value){MJ_ATTR_TEXT, mj_str_skip(word, out->name.len + 1)};
  return check_name(out->name);
}

static mj_status read_settings(mj_attr_settings *out, mj_attrs *attrs, mj_str words) {
  mj_attr_setting found[LONGEST_LINE / 2 + 1]; /* blanks part the words */
  size_t count = 0;
  for (mj_str text; (text = take_word(&words)).len; count++) {
    mj_attr_word word;
    MJ_TRY(mj_attr_parse_word(&word, text));
    if (word.value.kind == MJ_ATTR_TEXT)
      MJ_TRY(mj_arena_copy(&word.value.text, &attrs->arena, word.value.text));
    found[count].value = word.value;
    MJ_TRY(mj_attrs_name(&found[count].name, attrs, word.name));
  }
  mj_attr_setting *kept = mj_arena_alloc(&attrs->arena, count * sizeof *kept);
  if (!kept)
    return MJ_NO_MEMORY;
  *out = (mj_attr_settings){memcpy(kept, found, count * sizeof *kept), count};
  return MJ_OK;
}

static mj_status add_macro(mj_attrs *attrs, const mj_attr_file *file, mj_str name, mj_str words) {
  mj_attr_name defined = {.defined_in = file};
  MJ_TRY(check_name(name));
  MJ_TRY(read_settings(&defined.macro, attrs, words));
  if (file->directory.len)
    return MJ_FAIL(MJ_INVALID, "a macro can be defined only at the root of the repository");
  mj_attr_name *known;
  MJ_TRY(mj_attrs_name(&known, attrs, name));
  if (!known->defined_in || file->rank >= known->defined_in->rank)
    *known = defined;
  return MJ_OK;
}

static mj_status add_pattern(mj_attrs *attrs, mj_attr_line line, mj_str words, mj_buf *glob) {
  if (mj_str_starts(line.pattern, MJ_STR("!")))
    return MJ_FAIL(MJ_INVALID, "a pattern cannot be negated with '!': write 'PATTERN -merge'");
  MJ_TRY(read_settings(&line.settings, attrs, words));
  if (attrs->lines.count >= attrs->most_lines)
    return MJ_FAIL(MJ_LIMIT, "past the limit on the number of rules");
  MJ_TRY(mj_arena_copy(&line.pattern, &attrs->arena, line.pattern));
  /* A pattern with a final slash is for directories, which git does not track. */
  if (mj_path_is_directory(line.pattern))
    glob->count = 0;
  else
    MJ_TRY(mj_git_pattern(glob, line.file->directory, line.pattern));
  MJ_TRY(MJ_RESERVE(&attrs->lines, 1));
  MJ_TRY(mj_globset_add(&attrs->set, mj_buf_str(glob)));
  return MJ_PUSH(&attrs->lines, line);
}

/* MJ_INVALID for a line that git drops. */
static mj_status add_line(mj_attrs *attrs, mj_attr_line line, mj_str text, mj_buf *glob) {
  mj_str rest = mj_str_skip(text, mj_str_span(text, BLANKS));
  if (!rest.len || rest.ptr[0] == '#')
    return MJ_OK;
  if (text.len > LONGEST_LINE)
    return MJ_FAIL(MJ_INVALID, "longer than git's limit of %d bytes", LONGEST_LINE);
  char room[MJ_UNQUOTE_GROWTH * LONGEST_LINE];
  mj_buf unquoted = {room, 0, sizeof room};
  mj_str after = rest;
  if (mj_unquote(&unquoted, &after, false)) {
    line.pattern = (mj_str){room, strnlen(room, unquoted.count)};
    rest = after;
  } else {
    line.pattern = take_word(&rest); /* as git reads broken quotes */
  }
  if (line.pattern.len > strlen("[attr]") && mj_str_take(&line.pattern, MJ_STR("[attr]")))
    return add_macro(attrs, line.file, take_word(&line.pattern), rest);
  return add_pattern(attrs, line, rest, glob);
}

mj_status mj_attrs_add_file(size_t *line, mj_attrs *attrs, mj_attr_file file, mj_str text,
                            mj_warnings *warnings) {
  mj_attr_file *kept = mj_arena_alloc(&attrs->arena, sizeof *kept);
  if (!kept)
    return MJ_NO_MEMORY;
  kept->rank = file.rank;
  MJ_TRY(mj_arena_copy(&kept->name, &attrs->arena, file.name));
  MJ_TRY(mj_arena_copy(&kept->directory, &attrs->arena, file.directory));

  MJ_SCOPED(mj_buf) glob = {0};
  *line = 0;
  mj_str_take(&text, MJ_UTF8_BOM);
  for (mj_str row; mj_git_next_line(&row, &text);) {
    mj_status status = add_line(attrs, (mj_attr_line){.file = kept, .number = ++*line}, row, &glob);
    if (status == MJ_INVALID)
      status = mj_warn_of_failure(warnings, file.name, *line, status, "git ignores this line");
    MJ_TRY(status);
  }
  return MJ_OK;
}

mj_status mj_attrs_init(mj_attrs *attrs, bool fold, size_t most_lines) {
  *attrs = (mj_attrs){.set.fold = fold, .most_lines = most_lines};
  size_t line;
  return mj_attrs_add_file(&line, attrs, (mj_attr_file){.rank = MJ_RANK_BUILT_IN},
                           MJ_STR("[attr]binary -diff -merge -text"), NULL);
}

static int winner_first(const void *a, const void *b) {
  uint64_t left = *(const uint64_t *)a;
  uint64_t right = *(const uint64_t *)b;
  return (left < right) - (left > right);
}

mj_status mj_attrs_seek(mj_attrs *attrs, mj_str path, mj_match_mode mode) {
  MJ_TRY(mj_glob_all(&attrs->cursor, &attrs->set, path, mode));
  const mj_glob_ids *found = &attrs->cursor.found;
  attrs->matches.count = 0;
  bool in_order = true;
  for (size_t i = 0; i < found->count; i++) {
    uint64_t rank = attrs->lines.items[found->items[i]].file->rank;
    MJ_TRY(MJ_PUSH(&attrs->matches, rank << 32 | found->items[i]));
    in_order &= !i || attrs->matches.items[i] < attrs->matches.items[i - 1];
  }
  if (!in_order)
    MJ_SORT(&attrs->matches, winner_first);
  return MJ_OK;
}

/* Applies a line's settings, last first, until one names `wanted`. The first setting of a name in
 * a round decides it, and only then is a macro expanded: so macros cannot loop, and a later
 * "-macro" cancels an earlier "macro". */
static mj_status apply(const mj_attr_setting **out, mj_attrs *attrs, const mj_attr_line *line,
                       const mj_attr_name *wanted) {
  *out = NULL;
  attrs->decided.count = attrs->unfinished.count = 0;
  mj_attr_settings left = line->settings;
  while (left.count || attrs->unfinished.count) {
    if (!left.count) {
      left = attrs->unfinished.items[--attrs->unfinished.count];
      continue;
    }
    const mj_attr_setting *setting = &left.items[--left.count];
    if (setting->name == wanted) {
      *out = setting;
      return MJ_OK;
    }
    if (!setting->name->macro.count || setting->name->round == attrs->round)
      continue;
    setting->name->round = attrs->round;
    MJ_TRY(MJ_PUSH(&attrs->decided, *setting));
    if (setting->value.kind == MJ_ATTR_SET) {
      MJ_TRY(MJ_PUSH(&attrs->unfinished, left));
      left = setting->name->macro;
    }
  }
  return MJ_OK;
}

mj_status mj_attrs_first(const mj_attr_line **line, mj_attr_value *value, mj_attrs *attrs,
                         const mj_attr_name *name) {
  attrs->round++;
  attrs->next_match = attrs->decided.count = 0;
  return mj_attrs_next(line, value, attrs, name);
}

mj_status mj_attrs_next(const mj_attr_line **line, mj_attr_value *value, mj_attrs *attrs,
                        const mj_attr_name *name) {
  for (size_t i = 0; i < attrs->decided.count; i++)
    attrs->decided.items[i].name->round = 0;
  const mj_attr_setting *setting = NULL;
  while (!setting && attrs->next_match < attrs->matches.count) {
    *line = &attrs->lines.items[(uint32_t)attrs->matches.items[attrs->next_match++]];
    MJ_TRY(apply(&setting, attrs, *line, name));
  }
  *value = setting ? setting->value : (mj_attr_value){MJ_ATTR_UNSPECIFIED, {0}};
  if (!setting)
    *line = NULL;
  return MJ_OK;
}

bool mj_attrs_used_macro_of(const mj_attrs *attrs, mj_str file) {
  for (size_t i = 0; i < attrs->decided.count; i++)
    if (mj_str_equal(attrs->decided.items[i].name->defined_in->name, file))
      return true;
  return false;
}

mj_status mj_attrs_effect(mj_attr_effect *out, mj_attrs *attrs, const mj_attr_line *line,
                          const mj_attr_name *name) {
  const mj_attr_setting *setting;
  attrs->round++;
  attrs->next_match = attrs->matches.count;
  MJ_TRY(apply(&setting, attrs, line, name));
  *out = (mj_attr_effect){.decides = setting != NULL};
  if (setting)
    out->value = setting->value;
  for (size_t i = 0; i < attrs->decided.count; i++)
    out->cancels_macro |= attrs->decided.items[i].value.kind != MJ_ATTR_SET;
  return MJ_OK;
}

void mj_attrs_free(mj_attrs *attrs) {
  free(attrs->lines.items);
  free(attrs->matches.items);
  free(attrs->decided.items);
  free(attrs->unfinished.items);
  mj_globset_free(&attrs->set);
  mj_glob_cursor_free(&attrs->cursor);
  mj_map_free(&attrs->names);
  mj_arena_free(&attrs->arena);
  *attrs = (mj_attrs){0};
}
