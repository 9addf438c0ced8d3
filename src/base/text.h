/* Text as people save it, and as git and YAML quote it. */
#pragma once

#include "base/buf.h"

#define MJ_UTF8_BOM MJ_STR("\xef\xbb\xbf")

/* Whether it starts with UTF-16's byte-order mark. No encoding is guessed without one. */
bool mj_text_is_utf16(mj_str raw);

/* Rewrites `text` as UTF-8 with LF line ends and no byte-order mark. Bytes that are not UTF-16
 * are taken as they are. MJ_INVALID for broken UTF-16, and for a NUL in the first two bytes. */
mj_status mj_text_decode(mj_buf *text);

/* False where mj_text_decode would succeed and change nothing. */
bool mj_text_needs_decoding(mj_str raw);

/* The number, from 1, of the line that holds the byte at `offset`. */
size_t mj_text_line_at(mj_str text, size_t offset);

/* MJ_INVALID, with its line, where the text holds binary data or an unresolved merge conflict. */
mj_status mj_text_check(size_t *line, mj_str text);

/* An accented letter can be one code point (NFC) or a letter and a combining mark (NFD). These
 * serve to recognise two spellings of a name, never to decide that a rule covers a path.
 * Each replaces `out`. Text that is not UTF-8, or is longer than any path, is copied as it is. */
mj_status mj_accents_compose(mj_buf *out, mj_str text);
mj_status mj_accents_decompose(mj_buf *out, mj_str text);

/* No text grows by more than this factor: "\L" stands for three bytes. */
enum { MJ_UNQUOTE_GROWTH = 2 };

/* Takes a string in git's quotes off the front of `text`, and appends its value to `out`, which
 * must have the room. With `or_yaml`, YAML's quotes and escapes count too. False where there is no
 * such string, or it is broken. */
bool mj_unquote(mj_buf *out, mj_str *text, bool or_yaml);
