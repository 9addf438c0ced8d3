/* Text helpers for the Lua layer. */
#include "base/text.h"

#include <nettle/base16.h>
#include <nettle/base64.h>

#include "base/digest.h"
#include "base/hash.h"
#include "lua/functions.h"

static int decode(lua_State *L) {
  mj_str raw = mj_lua_check_str(L, 1);
  if (!mj_text_needs_decoding(raw)) {
    lua_settop(L, 1);
    return 1;
  }
  mj_buf *text = mj_lua_temporary_buf(L);
  MJ_LUA_TRY(L, mj_buf_add(text, raw));
  return mj_lua_return_text(L, mj_text_decode(text), text);
}

static int compose(lua_State *L) {
  mj_str text = mj_lua_check_str(L, 1);
  mj_buf *composed = mj_lua_temporary_buf(L);
  mj_lua_must(L, mj_accents_compose(composed, text));
  mj_lua_push_str(L, mj_buf_str(composed));
  return 1;
}

static int to_base64(lua_State *L) {
  mj_str bytes = mj_lua_check_str(L, 1);
  size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.len);
  luaL_Buffer encoded;
  base64_encode_raw(luaL_buffinitsize(L, &encoded, length), bytes.len, (const uint8_t *)bytes.ptr);
  luaL_pushresultsize(&encoded, length);
  return 1;
}

static int unquote(lua_State *L) {
  mj_str text = mj_lua_check_str(L, 1);
  if (!mj_str_starts(text, MJ_STR("\"")))
    return 0;
  mj_buf *value = mj_lua_temporary_buf(L);
  mj_lua_must(L, MJ_RESERVE(value, text.len * MJ_UNQUOTE_GROWTH));
  if (!mj_unquote(value, &text, true))
    return 0;
  mj_lua_push_str(L, mj_buf_str(value));
  mj_lua_push_str(L, text);
  return 2;
}

static int sha256(lua_State *L) {
  unsigned char digest[MJ_SHA256_SIZE];
  char hex[BASE16_ENCODE_LENGTH(sizeof digest)];
  mj_digest(digest, sizeof digest, mj_lua_check_str(L, 1));
  base16_encode_update(hex, sizeof digest, digest);
  lua_pushlstring(L, hex, sizeof hex);
  return 1;
}

/* Lua's own `<` follows the host's locale. */
static int before(lua_State *L) {
  mj_str a = mj_lua_check_str(L, 1);
  lua_pushboolean(L, mj_str_compare(a, mj_lua_check_str(L, 2)) < 0);
  return 1;
}

/* Whether any of eight bytes is a control byte, a quote, a backslash or not ASCII. Subtracting n
 * from each byte sets the high bit of one that was below n. */
static bool has_special_byte(uint64_t word) {
  const uint64_t ones = UINT64_C(0x0101010101010101);
  uint64_t high_bits = word | (word + ones) | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
                       ((word ^ ones * '\\') - ones);
  return high_bits & ones * 0x80;
}

/* Whether a path reads the same in every format that holds one on a line. */
static bool is_plain(mj_str line) {
  if (!line.len || mj_is_one_of(line.ptr[0], " '!") || line.ptr[line.len - 1] == ' ' ||
      mj_str_starts(line, MJ_STR("./")))
    return false;
  char padded[] = "xxxxxxxx";
  if (line.len < 8) {
    memcpy(padded, line.ptr, line.len);
    line = (mj_str){padded, 8};
  }
  bool special = has_special_byte(mj_load64(line.ptr + line.len - 8));
  for (size_t at = 0; at + 8 < line.len; at += 8)
    special |= has_special_byte(mj_load64(line.ptr + at));
  return !special;
}

static int plain_lines(lua_State *L) {
  enum { LIST = 1, TEXT, POSITION, TERMINATOR };
  luaL_checktype(L, LIST, LUA_TTABLE);
  mj_str text = mj_lua_check_str(L, TEXT);
  lua_Unsigned start = (lua_Unsigned)luaL_checkinteger(L, POSITION) - 1;
  char terminator = mj_lua_check_str(L, TERMINATOR).ptr[0];
  luaL_argcheck(L, start <= text.len, POSITION, "out of range");

  mj_str rest = mj_str_skip(text, (size_t)start);
  for (lua_Integer count = (lua_Integer)lua_rawlen(L, LIST);;) {
    mj_str line = mj_str_first(rest, mj_str_find(rest, terminator));
    if (line.len == rest.len || !is_plain(line))
      break;
    mj_lua_push_str(L, line);
    lua_rawseti(L, LIST, ++count);
    rest = mj_str_skip(rest, line.len + 1);
  }
  lua_pushinteger(L, (lua_Integer)(text.len - rest.len) + 1);
  return 1;
}

static int to_html(lua_State *L) {
  static const char *const entities[128] = {
      ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"};
  mj_str text = mj_lua_check_str(L, 1);
  bool is_printable = true;
  luaL_Buffer html;
  luaL_buffinit(L, &html);
  for (size_t i = 0; i < text.len; i++) {
    unsigned char byte = (unsigned char)text.ptr[i];
    is_printable &= byte <= '~' && (byte >= ' ' || byte == '\n' || byte == '\t');
    if (byte < MJ_COUNT(entities) && entities[byte])
      luaL_addstring(&html, entities[byte]);
    else
      luaL_addchar(&html, (char)byte);
  }
  luaL_pushresult(&html);
  lua_pushboolean(L, is_printable);
  return 2;
}

static int lower(lua_State *L) {
  mj_str text = mj_lua_check_str(L, 1);
  luaL_Buffer lowered;
  char *bytes = luaL_buffinitsize(L, &lowered, text.len);
  for (size_t i = 0; i < text.len; i++)
    bytes[i] = mj_lower(text.ptr[i]);
  luaL_pushresultsize(&lowered, text.len);
  return 1;
}

const luaL_Reg mj_lua_text_functions[] = {
    {"lower", lower},   {"before", before},       {"compose", compose},
    {"decode", decode}, {"unquote", unquote},     {"plain_lines", plain_lines},
    {"sha256", sha256}, {"to_base64", to_base64}, {"to_html", to_html},
    {NULL, NULL},
};
