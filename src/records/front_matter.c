/* The one reader of a record's front matter. Older tools pasted git's output into their lists
 * unescaped, so it goes a line at a time, and leaves only what is nested to a YAML parser. */
#include "records/records.h"

#include <nettle/base64.h>
#include <time.h>

#include "base/text.h"

static bool is_blank(char byte) {
  return byte == ' ' || byte == '\t';
}

static bool is_alphanumeric(char byte) {
  return (mj_lower(byte) >= 'a' && mj_lower(byte) <= 'z') || (byte >= '0' && byte <= '9');
}

/* The first byte, or a line end for a line that is empty. */
static char first_of(mj_str line) {
  return *(line.len ? line.ptr : "\n");
}

static mj_str unindented(mj_str line) {
  while (is_blank(first_of(line)))
    line = mj_str_skip(line, 1);
  return line;
}

static mj_str trimmed(mj_str text) {
  bool is_bare = text.len && text.ptr[0] > ' ' && text.ptr[text.len - 1] > ' ';
  return is_bare ? text : mj_str_trim(text, " \t\r");
}

static bool is_fence(mj_str line) {
  return mj_str_take(&line, MJ_STR("---")) && !unindented(line).len;
}

static bool read_base64(mj_buf *out, mj_str written) {
  struct base64_decode_ctx decoder;
  base64_decode_init(&decoder);
  size_t length = 0;
  written = mj_str_trim(written, " \"");
  bool is_read = !mj_str_has(written, ' ') &&
                 base64_decode_update(&decoder, &length, (uint8_t *)out->items + out->count,
                                      written.len, written.ptr);
  out->count += length;
  return is_read && base64_decode_final(&decoder);
}

static bool is_quoted(mj_str written) {
  char first = first_of(written);
  return first == '"' || first == '\'' || first == '!';
}

/* Replaces a quoted or binary scalar, which only a comment may follow, with its value. */
static bool unquote(mj_front_matter *matter, mj_str *written) {
  mj_buf *out = &matter->unquoted;
  size_t start = out->count;
  mj_str rest = *written;
  bool is_read =
      mj_str_take(&rest, MJ_STR("!!binary "))
          ? read_base64(out, rest)
          : mj_unquote(out, &rest, true) &&
                (!rest.len || (is_blank(rest.ptr[0]) && first_of(unindented(rest)) == '#'));
  if (is_read)
    *written = mj_str_skip(mj_buf_str(out), start);
  else
    out->count = start;
  return is_read;
}

static mj_str scalar(mj_front_matter *matter, mj_str written) {
  written = trimmed(written);
  if (is_quoted(written) && unquote(matter, &written))
    return written;
  size_t end = mj_str_find(written, '#');
  while (end && end < written.len && !is_blank(written.ptr[end - 1]))
    end += 1 + mj_str_find(mj_str_skip(written, end + 1), '#');
  return trimmed(mj_str_first(written, end));
}

/* Keeps a line that starts with "# ", and passes over any other. */
static mj_status read_comment(mj_front_matter *matter, mj_str line) {
  if (!mj_str_take(&line, MJ_STR("# ")) ||
      (matter->skips_fingerprints && mj_str_starts(line, MJ_STR("lines: "))))
    return MJ_OK;
  mj_entry entry = {.kind = MJ_ENTRY_COMMENT, .key = line, .value = MJ_STR("")};
  mj_str rest = mj_str_skip(line, mj_str_find(line, ':'));
  if (mj_str_take(&rest, MJ_STR(": "))) {
    entry.key.len -= rest.len + 2;
    entry.value = scalar(matter, rest);
  }
  return MJ_PUSH(&matter->entries, entry);
}

/* Takes items, blank lines and comments. An item is the rest of its line, unless that is quoted. */
static mj_status read_items(mj_front_matter *matter, mj_str *rest) {
  for (mj_str line, after = *rest; mj_str_next(&line, &after, '\n'); *rest = after) {
    mj_str item = unindented(line);
    if (first_of(item) == '#') {
      MJ_TRY(read_comment(matter, line));
    } else if (item.len > 1 && item.ptr[0] == '-' && is_blank(item.ptr[1])) {
      item = trimmed(mj_str_skip(item, 2));
      if (item.len)
        MJ_TRY(MJ_PUSH(&matter->items, item));
      if (is_quoted(item))
        unquote(matter, &matter->items.items[matter->items.count - 1]);
    } else if (item.len && !mj_str_equal(item, MJ_STR("-"))) {
      break;
    }
  }
  return MJ_OK;
}

/* Settles the last entry's kind, and takes the lines under it. `written` follows its key. */
static mj_status read_value(mj_front_matter *matter, mj_str written, mj_str *rest) {
  size_t at = matter->entries.count - 1;
  mj_entry entry = matter->entries.items[at];
  bool is_nested = mj_is_one_of(first_of(written), "[{|>");
  if (mj_str_equal(written, MJ_STR("[]"))) {
    entry.kind = MJ_ENTRY_LIST;
    is_nested = false;
  } else if (!entry.value.len && !mj_is_one_of(first_of(written), "\"'")) {
    mj_str after = *rest;
    MJ_TRY(read_items(matter, &after));
    is_nested = is_blank(first_of(after));
    if (!is_nested) {
      *rest = after;
      entry.item_count = matter->items.count - entry.first_item;
      entry.kind = entry.item_count ? MJ_ENTRY_LIST : MJ_ENTRY_SCALAR;
    }
  }
  if (is_nested) {
    matter->entries.count = at + 1; /* any comments under it are met again */
    mj_str line;
    while (rest->len &&
           (mj_is_one_of(rest->ptr[0], " \t\n]") || mj_str_starts(*rest, MJ_STR("- "))))
      mj_str_next(&line, rest, '\n');
    entry.kind = MJ_ENTRY_NESTED;
    entry.yaml = (mj_str){entry.key.ptr, (size_t)(rest->ptr - entry.key.ptr)};
  }
  matter->entries.items[at] = entry;
  return MJ_OK;
}

/* A second value for one of these would leave it unclear what the record says. */
static bool is_decisive(mj_str key) {
  return mj_str_equal(key, MJ_STR("created_at")) || mj_str_equal(key, MJ_STR("changed_files")) ||
         mj_str_equal(key, MJ_STR("head")) || mj_str_equal(key, MJ_STR("schema"));
}

static mj_status read_field(mj_front_matter *matter, mj_str line, mj_str *rest) {
  size_t colon = mj_str_find(line, ':');
  mj_str key = trimmed(mj_str_first(line, colon));
  mj_str written = unindented(mj_str_skip(line, colon + 1));
  if (is_decisive(key) && mj_front_matter_find(matter, key, false))
    return MJ_FAIL(MJ_INVALID, "duplicate key '%.*s'", MJ_SHOW(key));
  mj_entry entry = {
      .key = key, .value = scalar(matter, written), .first_item = matter->items.count};
  MJ_TRY(MJ_PUSH(&matter->entries, entry));
  MJ_TRY(read_value(matter, written, rest));
  /* Pass over the rest of a value that was pasted in with its line breaks. */
  for (mj_str after = *rest; !is_decisive(key) && mj_str_next(&line, &after, '\n'); *rest = after)
    if (!is_alphanumeric(first_of(line)) || mj_str_has(line, ':'))
      break;
  return MJ_OK;
}

static mj_status read_line(mj_front_matter *matter, mj_str line, mj_str *rest) {
  char first = first_of(line);
  if ((is_alphanumeric(first) || first == '_') && mj_str_has(line, ':'))
    return read_field(matter, line, rest);
  if (first == '#' || first == '\n' || (is_blank(first) && first_of(unindented(line)) != '-'))
    return read_comment(matter, line);
  bool is_marker = mj_str_span(line, "<=>") >= sizeof "=======" - 1;
  return MJ_FAIL(MJ_INVALID, is_marker ? "an unresolved merge conflict marker"
                                       : "neither a key nor an item of one");
}

mj_status mj_front_matter_read(mj_front_matter *out, mj_str text) {
  out->entries.count = out->items.count = out->unquoted.count = 0;
  /* Values point into it, so it must never move. Comments under a nested key are read twice. */
  MJ_TRY(MJ_RESERVE(&out->unquoted, text.len * 2 * MJ_UNQUOTE_GROWTH + 1));
  mj_str line, rest = mj_str_skip(text, mj_str_span(text, " \t\n"));
  if (!mj_str_next(&line, &rest, '\n') || !is_fence(line))
    return MJ_FAIL(MJ_INVALID, mj_str_has(text, '\0') ? "binary data, not text"
                                                      : "it does not start with a '---' line");
  while (mj_str_next(&line, &rest, '\n')) {
    if (is_fence(line)) {
      mj_str_take(&rest, MJ_STR("\n"));
      out->body = rest;
      return MJ_OK;
    }
    mj_status status = read_line(out, line, &rest);
    if (status == MJ_INVALID)
      return MJ_FAIL(status, "line %zu: %s", mj_text_line_at(text, (size_t)(line.ptr - text.ptr)),
                     mj_error_message());
    MJ_TRY(status);
  }
  return MJ_FAIL(MJ_INVALID, "its front matter has no closing '---' line");
}

const mj_entry *mj_front_matter_find(const mj_front_matter *matter, mj_str key, bool is_comment) {
  for (size_t i = 0; i < matter->entries.count; i++) {
    const mj_entry *entry = &matter->entries.items[i];
    if ((entry->kind == MJ_ENTRY_COMMENT) == is_comment && mj_str_equal(entry->key, key))
      return entry;
  }
  return NULL;
}

bool mj_front_matter_time(long long *seconds, const mj_front_matter *matter) {
  static const char format[] = "%Y-%m-%dT%H:%M:%SZ";
  const mj_entry *entry = mj_front_matter_find(matter, MJ_STR("created_at"), false);
  char written[sizeof "0000-00-00T00:00:00Z"] = "", again[sizeof written];
  if (!entry || entry->value.len != sizeof written - 1)
    return false;
  struct tm date = {0};
  if (!strptime(memcpy(written, entry->value.ptr, entry->value.len), format, &date))
    return false;
  *seconds = timegm(&date); /* which carries a part that is out of range into the next */
  return strftime(again, sizeof again, format, &date) && strcmp(again, written) == 0;
}

void mj_front_matter_free(mj_front_matter *matter) {
  free(matter->entries.items);
  free(matter->items.items);
  mj_buf_free(&matter->unquoted);
}
