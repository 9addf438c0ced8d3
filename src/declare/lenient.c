/* Quoting the values that a YAML parser would reject. */
#include "declare/yaml.h"

#define SPACE " \t"

typedef struct {
  mj_buf *out;
  mj_str line;         /* what is left of it */
  size_t flow_depth;   /* brackets still open */
  char quote;          /* of a string that is still open */
  size_t block_indent; /* in a scalar of several lines, their least indent; else 0 */
} rewriter;

static mj_status copy(rewriter *r, size_t count) {
  mj_str bytes = mj_str_first(r->line, count);
  r->line = mj_str_skip(r->line, count);
  return mj_buf_add(r->out, bytes);
}

static mj_status copy_space(rewriter *r) {
  return copy(r, mj_str_span(r->line, SPACE));
}

static mj_status copy_in_quotes(rewriter *r, size_t count) {
  MJ_TRY(mj_buf_add_byte(r->out, '\''));
  while (count--) {
    if (r->line.ptr[0] == '\'')
      MJ_TRY(mj_buf_add_byte(r->out, '\''));
    MJ_TRY(copy(r, 1));
  }
  return mj_buf_add_byte(r->out, '\'');
}

static bool starts_with(const rewriter *r, const char *set) {
  return r->line.len && mj_is_one_of(r->line.ptr[0], set);
}

/* Whether `mark` is at `at`, before a space or the end of the line. */
static bool is_indicator(mj_str line, size_t at, char mark) {
  return at < line.len && line.ptr[at] == mark &&
         (at + 1 == line.len || mj_is_one_of(line.ptr[at + 1], SPACE));
}

static bool is_comment(mj_str line, size_t at) {
  return line.ptr[at] == '#' && (!at || mj_is_one_of(line.ptr[at - 1], SPACE));
}

static mj_str before_comment(mj_str line) {
  size_t end = 0;
  while (end < line.len && !is_comment(line, end))
    end++;
  return mj_str_trim(mj_str_first(line, end), SPACE);
}

static size_t find_colon(mj_str text) {
  size_t at = 0;
  while (at < text.len && !is_indicator(text, at, ':'))
    at++;
  return at;
}

static bool could_be_alias(mj_str value) {
  for (size_t i = 1; i < value.len; i++) {
    char byte = mj_lower(value.ptr[i]);
    if ((byte < 'a' || byte > 'z') && !mj_is_one_of(byte, "0123456789_-"))
      return false;
  }
  return value.len > 1;
}

static bool starts_illegally(mj_str value) {
  if (mj_str_starts(value, MJ_STR("*")))
    return !could_be_alias(value);
  if (mj_str_starts(value, MJ_STR("?")))
    return !is_indicator(value, 0, '?');
  return value.len && mj_is_one_of(value.ptr[0], "@`%!") && !mj_str_starts(value, MJ_STR("!!"));
}

/* Where `quote` closes a string that `text` is the rest of, or its length. Within ' a doubled one
 * is no end, and within " an escaped one. */
static size_t find_close(mj_str text, char quote) {
  for (size_t at = 0; at < text.len; at++) {
    bool is_doubled = at + 1 < text.len && text.ptr[at + 1] == text.ptr[at];
    if (quote == '"' ? text.ptr[at] == '\\' : text.ptr[at] == quote && is_doubled)
      at++;
    else if (text.ptr[at] == quote)
      return at;
  }
  return text.len;
}

static mj_status copy_string(rewriter *r) {
  size_t close = find_close(r->line, r->quote);
  if (close == r->line.len)
    return copy(r, close);
  r->quote = '\0';
  return copy(r, close + 1);
}

static bool has_unknown_escape(mj_str text) {
  for (size_t at = 0; at + 1 < text.len; at++)
    if (text.ptr[at] == '\\' && !mj_is_one_of(text.ptr[++at], "0abtnvfre \t\"/\\N_LPxuU"))
      return true;
  return false;
}

/* In "src\out" the backslash was meant as itself, which single quotes allow. */
static mj_status open_string(rewriter *r) {
  mj_str rest = mj_str_skip(r->line, 1);
  size_t close = find_close(rest, r->line.ptr[0]);
  if (!starts_with(r, "\"") || close == rest.len ||
      !has_unknown_escape(mj_str_first(rest, close))) {
    r->quote = r->line.ptr[0];
    return copy(r, 1);
  }
  r->line = rest;
  MJ_TRY(copy_in_quotes(r, close));
  r->line = mj_str_skip(r->line, 1);
  return MJ_OK;
}

/* What follows the string that the line starts with, up to a comment. */
static mj_str after_string(mj_str line) {
  mj_str rest = mj_str_skip(line, 1);
  size_t close = find_close(rest, line.ptr[0]);
  return before_comment(mj_str_skip(rest, close + (close < rest.len)));
}

/* Whether more text follows the bracket that closes the opening one, as in "[Bb]uild/". */
static bool only_starts_like_a_list(mj_str value) {
  size_t depth = 0;
  for (size_t at = 0; at < value.len && !mj_is_one_of(value.ptr[at], "'\"#"); at++) {
    depth += mj_is_one_of(value.ptr[at], "[{");
    if (mj_is_one_of(value.ptr[at], "]}") && !--depth) {
      mj_str rest = mj_str_skip(value, at + 1);
      rest = mj_str_skip(rest, mj_str_span(rest, SPACE));
      return rest.len && !mj_is_one_of(rest.ptr[0], ",]}#");
    }
  }
  return false;
}

/* The length of a plain item in brackets. Brackets of its own, as in "*.[ch]", belong to it. */
static size_t flow_item_length(mj_str line) {
  size_t depth = 0;
  size_t end = 0;
  for (; end < line.len && !is_comment(line, end); end++) {
    char byte = line.ptr[end];
    if (!depth && (mj_is_one_of(byte, ",]}") || is_indicator(line, end, ':')))
      break;
    depth += mj_is_one_of(byte, "[{");
    depth -= mj_is_one_of(byte, "]}");
  }
  return mj_str_trim(mj_str_first(line, end), SPACE).len;
}

static mj_status copy_anchor(rewriter *r) {
  MJ_TRY(copy(r, mj_str_until(r->line, SPACE)));
  return copy_space(r);
}

static mj_status rewrite_flow_token(rewriter *r) {
  if (starts_with(r, "#"))
    return copy(r, r->line.len);
  if (starts_with(r, "&"))
    return copy_anchor(r);
  if (starts_with(r, "'\""))
    return open_string(r);
  if (r->flow_depth == 1 && starts_with(r, "[{") && only_starts_like_a_list(r->line))
    return copy_in_quotes(r, flow_item_length(r->line));
  r->flow_depth += starts_with(r, "[{");
  r->flow_depth -= r->flow_depth && starts_with(r, "]}");
  if (starts_with(r, "[]{},:" SPACE))
    return copy(r, 1);
  mj_str item = mj_str_first(r->line, flow_item_length(r->line));
  bool is_text = starts_illegally(item) || mj_str_until(item, "[{") < item.len;
  return is_text ? copy_in_quotes(r, item.len) : copy(r, item.len);
}

/* Goes on until every bracket and string is closed, or the line ends. */
static mj_status rewrite_flow(rewriter *r) {
  do
    MJ_TRY(r->quote ? copy_string(r) : rewrite_flow_token(r));
  while (r->line.len && (r->quote || r->flow_depth));
  return MJ_OK;
}

static bool is_block_header(mj_str value) {
  return value.len && mj_is_one_of(value.ptr[0], "|>") &&
         mj_str_span(mj_str_skip(value, 1), "+-0123456789") == value.len - 1;
}

/* `column` is that of the key or the dash that the value belongs to. */
static mj_status rewrite_value(rewriter *r, size_t column) {
  if (starts_with(r, "&"))
    MJ_TRY(copy_anchor(r));
  mj_str value = before_comment(r->line);
  if (starts_with(r, "'\"") ? !after_string(r->line).len
                            : starts_with(r, "[{") && !only_starts_like_a_list(value))
    return rewrite_flow(r);
  if (value.len && !mj_str_starts(value, MJ_STR("!!")))
    r->block_indent = column + 1;
  bool is_text = (starts_with(r, "'\"[{|>") && !is_block_header(value)) ||
                 starts_illegally(value) || find_colon(value) < value.len;
  return is_text ? copy_in_quotes(r, value.len) : MJ_OK;
}

static mj_status rewrite_block_line(rewriter *r) {
  const char *start = r->line.ptr;
  MJ_TRY(copy_space(r));
  size_t column = (size_t)(r->line.ptr - start);
  while (is_indicator(r->line, 0, '-')) {
    column = (size_t)(r->line.ptr - start);
    MJ_TRY(copy(r, 1));
    MJ_TRY(copy_space(r));
  }
  /* A directive, or the start of a document. */
  if (r->line.ptr == start && (starts_with(r, "%") || mj_str_starts(r->line, MJ_STR("---"))))
    return MJ_OK;

  size_t key_column = (size_t)(r->line.ptr - start);
  bool is_quoted = starts_with(r, "'\"");
  mj_str rest = is_quoted ? after_string(r->line) : before_comment(r->line);
  size_t colon = is_quoted ? 0 : find_colon(rest);
  if (starts_with(r, "*@`%![{") || !is_indicator(rest, colon, ':'))
    return rewrite_value(r, column);
  MJ_TRY(copy(r, (size_t)(rest.ptr - r->line.ptr) + colon + 1));
  MJ_TRY(copy_space(r));
  return rewrite_value(r, key_column);
}

static mj_status rewrite_line(rewriter *r) {
  size_t indent = mj_str_span(r->line, " ");
  if (indent == r->line.len || (r->block_indent && indent >= r->block_indent))
    return MJ_OK;
  r->block_indent = 0;
  return r->quote || r->flow_depth ? rewrite_flow(r) : rewrite_block_line(r);
}

mj_status mj_lenient_quote(mj_buf *out, mj_str text) {
  rewriter r = {.out = out};
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  while (mj_str_next(&r.line, &text, '\n')) {
    MJ_TRY(rewrite_line(&r));
    MJ_TRY(copy(&r, r.line.len));
    MJ_TRY(mj_buf_add_byte(out, '\n'));
  }
  return MJ_OK;
}
