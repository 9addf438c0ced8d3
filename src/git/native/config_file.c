/* The syntax of one of git's config files. */
#include "base/text.h"
#include "git/native/native.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_BYTES LETTERS "0123456789-"
#define BLANKS " \t\r"

typedef struct {
  mj_str rest;
  mj_buf key, value;
  size_t section_length; /* of the key's start, with its final dot */
} parser;

/* The end of the text, and a CRLF, come as a newline. */
static char take_byte(parser *p) {
  if (!p->rest.len || mj_str_take(&p->rest, MJ_STR("\r\n")))
    return '\n';
  char byte = p->rest.ptr[0];
  p->rest = mj_str_skip(p->rest, 1);
  return byte;
}

static mj_str take_span(parser *p, const char *set) {
  mj_str span = mj_str_first(p->rest, mj_str_span(p->rest, set));
  p->rest = mj_str_skip(p->rest, span.len);
  return span;
}

static void skip_to_line_end(parser *p) {
  p->rest = mj_str_skip(p->rest, mj_str_find(p->rest, '\n'));
}

static mj_status read_name(parser *p, const char *set) {
  mj_str name = take_span(p, set);
  for (size_t i = 0; i < name.len; i++)
    MJ_TRY(mj_buf_add_byte(&p->key, mj_lower(name.ptr[i])));
  return name.len ? MJ_OK : MJ_INVALID;
}

static mj_status read_subsection(parser *p) {
  if (take_byte(p) != '"')
    return MJ_INVALID;
  MJ_TRY(mj_buf_add_byte(&p->key, '.'));
  for (char byte = take_byte(p); byte != '"'; byte = take_byte(p)) {
    if (byte == '\\')
      byte = take_byte(p);
    if (byte == '\n')
      return MJ_INVALID;
    MJ_TRY(mj_buf_add_byte(&p->key, byte));
  }
  return MJ_OK;
}

static mj_status read_section(parser *p) {
  mj_buf_cut(&p->key, 0);
  MJ_TRY(read_name(p, NAME_BYTES "."));
  if (take_span(p, BLANKS).len)
    MJ_TRY(read_subsection(p));
  p->section_length = p->key.count + 1;
  return take_byte(p) == ']' ? mj_buf_add_byte(&p->key, '.') : MJ_INVALID;
}

static mj_status read_escape(parser *p) {
  static const char escapes[] = "tbn\\\"";
  static const char meanings[] = "\t\b\n\\\"";
  char byte = take_byte(p);
  if (byte == '\n')
    return MJ_OK;
  if (!mj_is_one_of(byte, escapes))
    return MJ_INVALID;
  return mj_buf_add_byte(&p->value, meanings[strchr(escapes, byte) - escapes]);
}

/* The settings that are read as text, and so could hold a blank. */
static bool is_path_or_url(mj_str key) {
  return MJ_ANY(mj_str_ends, key, "file", "path", ".directory", ".url", ".worktree");
}

static mj_status read_value(parser *p) {
  bool has_tab = false;
  bool is_quoted = false;
  size_t kept = 0; /* the length without final blanks */
  MJ_TRY(MJ_BUF_SET(&p->value, MJ_STR("")));
  for (char byte = take_byte(p); byte != '\n'; byte = take_byte(p)) {
    if (!is_quoted && mj_is_one_of(byte, "#;")) {
      skip_to_line_end(p);
    } else if (!is_quoted && mj_is_one_of(byte, BLANKS)) {
      has_tab |= p->value.count && byte != ' ';
      MJ_TRY(p->value.count ? mj_buf_add_byte(&p->value, byte) : MJ_OK);
    } else if (has_tab && is_path_or_url(mj_buf_str(&p->key))) {
      /* git before 2.45 reads it as a space, and later versions keep it. */
      return MJ_FAIL(MJ_UNSUPPORTED, "%s has a tab outside quotes", p->key.items);
    } else {
      if (byte == '"')
        is_quoted = !is_quoted;
      else
        MJ_TRY(byte == '\\' ? read_escape(p) : mj_buf_add_byte(&p->value, byte));
      kept = p->value.count;
    }
  }
  mj_buf_cut(&p->value, kept);
  return is_quoted ? MJ_INVALID : MJ_OK;
}

static mj_status read_setting(mj_config *out, parser *p) {
  if (!mj_is_one_of(p->rest.ptr[0], LETTERS))
    return MJ_INVALID;
  mj_buf_cut(&p->key, p->section_length);
  MJ_TRY(read_name(p, NAME_BYTES));
  take_span(p, " \t");
  char after = take_byte(p);
  if (after != '=')
    return after == '\n' ? mj_config_set(out, mj_buf_str(&p->key), MJ_STR("true")) : MJ_INVALID;
  MJ_TRY(read_value(p));
  return mj_config_set(out, mj_buf_str(&p->key), mj_buf_str(&p->value));
}

static mj_status parse(mj_config *out, parser *p) {
  if (mj_str_has(p->rest, '\0'))
    return MJ_INVALID;
  mj_str_take(&p->rest, MJ_UTF8_BOM);
  for (take_span(p, BLANKS "\n"); p->rest.len; take_span(p, BLANKS "\n")) {
    if (mj_is_one_of(p->rest.ptr[0], "#;"))
      skip_to_line_end(p);
    else
      MJ_TRY(mj_str_take(&p->rest, MJ_STR("[")) ? read_section(p) : read_setting(out, p));
  }
  return MJ_OK;
}

mj_status mj_config_assign(mj_config *out, const char *key, const char *value) {
  size_t section = strspn(key, NAME_BYTES);
  const char *name = key[section] == '.' ? strrchr(key, '.') + 1 : "";
  if (!section || !mj_is_one_of(*name, LETTERS) || name[strspn(name, NAME_BYTES)] ||
      strchr(key, '\n'))
    return MJ_INVALID;
  MJ_SCOPED(mj_buf) folded = {0};
  MJ_TRY(MJ_BUF_SET(&folded, mj_str_of(key)));
  for (size_t i = 0; key[i]; i++)
    if (i < section || key + i >= name)
      folded.items[i] = mj_lower(key[i]);
  return mj_config_set(out, mj_buf_str(&folded), mj_str_of(value));
}

/* People link a config to /dev/null, or include that, to have none. */
static bool is_null_device(const char *path) {
  struct stat file = mj_file_info(path);
  return S_ISCHR(file.st_mode) && file.st_rdev == mj_file_info("/dev/null").st_rdev;
}

mj_status mj_config_file_read(mj_config *out, const char *path) {
  MJ_SCOPED(mj_buf) text = {0};
  mj_status status = mj_file_read(&text, AT_FDCWD, path, (mj_read_options){0});
  parser p = {.rest = mj_buf_str(&text)};
  if (!status)
    status = parse(out, &p);
  mj_buf_free(&p.key);
  mj_buf_free(&p.value);
  if (status == MJ_IO && is_null_device(path))
    return MJ_OK;
  if (status == MJ_INVALID || status == MJ_IO || status == MJ_LIMIT)
    return MJ_FAIL(MJ_UNSUPPORTED, "%s: %s", path,
                   status == MJ_INVALID ? "has a faulty line" : mj_error_message());
  return status == MJ_MISSING ? MJ_OK : status;
}
