/* Lua's pattern matcher can backtrack for years, and cannot be interrupted. So each search is
 * first rehearsed by this one, which takes the same steps but watches the clock. Its results are
 * thrown away: Lua's own function then gives the answer, in about the time the rehearsal took. */
#include <ctype.h>

#include "lua/sandbox/sandbox.h"

enum { STEPS_BETWEEN_CHECKS = 1 << 14, MOST_CAPTURES = 32 };

/* Past Lua's own limit of 200, at which it raises. */
enum { DEEPEST = 220 };

#define NO_MATCH SIZE_MAX
#define OPEN SIZE_MAX

typedef struct {
  lua_State *guest;
  mj_str text, pattern;
  size_t steps;
  bool malformed; /* Lua will raise at this same step, so the rehearsal is over */
  size_t captured;
  struct {
    size_t from, length;
    bool is_position;
  } captures[MOST_CAPTURES];
} rehearsal;

static void spend(rehearsal *r, size_t steps) {
  r->steps += steps;
  if (r->steps >= STEPS_BETWEEN_CHECKS) {
    r->steps = 0;
    mj_sandbox_check_time(r->guest);
  }
}

static size_t give_up(rehearsal *r) {
  r->malformed = true;
  return 0;
}

/* A NUL follows every Lua string, so reading one past the end is safe. */
static unsigned char byte_at(mj_str str, size_t at) {
  return (unsigned char)str.ptr[at];
}

static bool in_class(unsigned char byte, unsigned char class) {
  static const char letters[] = "acdglpsuwx";
  static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                      ispunct, isspace, isupper, isalnum, isxdigit};
  char letter = (char)tolower(class);
  if (letter == 'z') /* deprecated, but still there */
    return (byte == 0) != (class == 'Z');
  if (!mj_is_one_of(letter, letters))
    return byte == class;
  return (tests[strchr(letters, letter) - letters](byte) != 0) != (isupper(class) != 0);
}

/* Where the single-character item at `p` ends, or 0 where it is malformed. */
static size_t item_end(mj_str pattern, size_t p) {
  if (pattern.ptr[p] != '[') {
    p += pattern.ptr[p] == '%' ? 2 : 1;
    return p <= pattern.len ? p : 0;
  }
  p += pattern.ptr[p + 1] == '^' ? 2 : 1;
  do {
    if (p >= pattern.len)
      return 0;
    p += pattern.ptr[p] == '%' && p + 1 < pattern.len ? 2 : 1;
  } while (pattern.ptr[p] != ']');
  return p + 1;
}

static bool item_accepts(rehearsal *r, size_t p, size_t end, unsigned char byte) {
  mj_str pattern = r->pattern;
  spend(r, end - p);
  if (pattern.ptr[p] == '%')
    return in_class(byte, byte_at(pattern, p + 1));
  if (pattern.ptr[p] != '[')
    return pattern.ptr[p] == '.' || byte_at(pattern, p) == byte;
  bool negated = pattern.ptr[p + 1] == '^';
  for (p += negated ? 2 : 1; p < end - 1; p++) {
    bool holds = byte_at(pattern, p) == byte;
    if (pattern.ptr[p] == '%') {
      holds = in_class(byte, byte_at(pattern, ++p));
    } else if (pattern.ptr[p + 1] == '-' && p + 2 < end - 1) {
      holds = byte_at(pattern, p) <= byte && byte <= byte_at(pattern, p + 2);
      p += 2;
    }
    if (holds)
      return !negated;
  }
  return negated;
}

static bool accepts_at(rehearsal *r, size_t p, size_t end, size_t at) {
  return at < r->text.len && item_accepts(r, p, end, byte_at(r->text, at));
}

static size_t match(rehearsal *r, size_t at, size_t p, int depth);

static size_t match_capture(rehearsal *r, size_t at, size_t p, int depth) {
  size_t which = r->captured;
  size_t end;
  if (r->pattern.ptr[p] == '(') {
    if (which == MOST_CAPTURES)
      return give_up(r);
    bool is_position = r->pattern.ptr[p + 1] == ')';
    r->captures[which].from = at;
    r->captures[which].length = is_position ? 0 : OPEN;
    r->captures[which].is_position = is_position;
    r->captured++;
    end = match(r, at, p + 1 + is_position, depth + 1);
    r->captured -= end == NO_MATCH;
    return end;
  }
  while (which && r->captures[which - 1].length != OPEN)
    which--;
  if (!which--)
    return give_up(r);
  r->captures[which].length = at - r->captures[which].from;
  end = match(r, at, p + 1, depth + 1);
  if (end == NO_MATCH)
    r->captures[which].length = OPEN;
  return end;
}

static size_t match_balanced(rehearsal *r, size_t at, char open, char close) {
  size_t level = at < r->text.len && r->text.ptr[at] == open;
  while (level && ++at < r->text.len) {
    spend(r, 1);
    if (r->text.ptr[at] == close && !--level)
      return at + 1;
    level += r->text.ptr[at] == open && open != close;
  }
  return NO_MATCH;
}

/* %b, %f or a back-reference. It moves `*p` past the item, and returns where the text goes on. */
static size_t match_special(rehearsal *r, size_t at, size_t *p) {
  mj_str pattern = r->pattern;
  char kind = pattern.ptr[*p + 1];
  size_t argument = *p += 2;
  if (kind == 'b') {
    *p += 2;
    return *p > pattern.len
               ? give_up(r)
               : match_balanced(r, at, pattern.ptr[argument], pattern.ptr[argument + 1]);
  }
  if (kind == 'f') {
    *p = pattern.ptr[argument] == '[' ? item_end(pattern, argument) : 0;
    if (!*p)
      return give_up(r);
    bool is_frontier = !item_accepts(r, argument, *p, at ? byte_at(r->text, at - 1) : 0) &&
                       item_accepts(r, argument, *p, byte_at(r->text, at));
    return is_frontier ? at : NO_MATCH;
  }
  size_t which = (size_t)(kind - '1');
  if (which >= r->captured || r->captures[which].length == OPEN)
    return give_up(r);
  mj_str earlier = {r->text.ptr + r->captures[which].from, r->captures[which].length};
  spend(r, earlier.len);
  bool repeats =
      !r->captures[which].is_position && mj_str_starts(mj_str_skip(r->text, at), earlier);
  return repeats ? at + earlier.len : NO_MATCH;
}

/* An item that is followed by `*`, `+` or `-`, and that matches at `at`. */
static size_t match_repeated(rehearsal *r, size_t at, size_t p, size_t end, int depth) {
  char repeat = r->pattern.ptr[end];
  size_t least = at + (repeat == '+');
  for (at = least; repeat != '-' && accepts_at(r, p, end, at);)
    at++;
  for (;;) {
    size_t matched = match(r, at, end + 1, depth + 1);
    if (matched != NO_MATCH || (repeat == '-' ? !accepts_at(r, p, end, at++) : at-- == least))
      return matched;
  }
}

/* Where a match of the pattern from `p`, on the text from `at`, ends. */
static size_t match(rehearsal *r, size_t at, size_t p, int depth) {
  mj_str pattern = r->pattern;
  if (depth > DEEPEST)
    return give_up(r);
  while (p < pattern.len && at != NO_MATCH && !r->malformed) {
    spend(r, 1);
    if (pattern.ptr[p] == '(' || pattern.ptr[p] == ')')
      return match_capture(r, at, p, depth);
    if (pattern.ptr[p] == '$' && p + 1 == pattern.len)
      return at == r->text.len ? at : NO_MATCH;
    if (pattern.ptr[p] == '%' && mj_is_one_of(pattern.ptr[p + 1], "bf0123456789")) {
      at = match_special(r, at, &p);
      continue;
    }
    size_t end = item_end(pattern, p);
    if (!end)
      return give_up(r);
    spend(r, end - p);
    char repeat = pattern.ptr[end];
    bool accepted = accepts_at(r, p, end, at);
    if (accepted && mj_is_one_of(repeat, "*+-"))
      return match_repeated(r, at, p, end, depth);
    size_t taken = accepted && repeat == '?' ? match(r, at + 1, end + 1, depth + 1) : NO_MATCH;
    if (taken != NO_MATCH)
      return taken;
    bool is_optional = mj_is_one_of(repeat, "*?-");
    p = end + is_optional;
    at = is_optional ? at : accepted ? at + 1 : NO_MATCH;
  }
  return at;
}

static rehearsal start(lua_State *guest) {
  rehearsal r = {.guest = guest};
  r.text.ptr = luaL_checklstring(guest, 1, &r.text.len);
  r.pattern.ptr = luaL_checklstring(guest, 2, &r.pattern.len);
  return r;
}

static size_t start_offset(const rehearsal *r) {
  lua_Integer init = luaL_optinteger(r->guest, 3, 1);
  if (init > 0)
    return (size_t)init - 1;
  return init == 0 || init < -(lua_Integer)r->text.len ? 0 : r->text.len - (size_t)-init;
}

/* Returns how many matches it found. */
static size_t search(rehearsal *r, size_t at, bool may_anchor, lua_Integer most) {
  lua_Integer matches = 0;
  bool anchored = may_anchor && mj_str_take(&r->pattern, MJ_STR("^"));
  for (size_t last_end = NO_MATCH; at <= r->text.len && matches < most && !r->malformed;) {
    r->captured = 0;
    size_t end = match(r, at, 0, 0);
    bool matched = end != NO_MATCH && end != last_end;
    spend(r, 1);
    matches += matched;
    at = matched ? (last_end = end) : at + 1;
    if (anchored)
      break;
  }
  return (size_t)matches;
}

void mj_sandbox_rehearse_match(lua_State *guest) {
  rehearsal r = start(guest);
  search(&r, start_offset(&r), true, 1);
}

void mj_sandbox_rehearse_find(lua_State *guest) {
  rehearsal r = start(guest);
  if (!lua_toboolean(guest, 4) && mj_str_until(r.pattern, "^$*+?.([%-") < r.pattern.len) {
    mj_sandbox_rehearse_match(guest);
    return;
  }
  for (size_t at = start_offset(&r);
       at <= r.text.len && !mj_str_starts(mj_str_skip(r.text, at), r.pattern); at++)
    spend(&r, 1 + r.pattern.len);
}

void mj_sandbox_rehearse_gmatch(lua_State *guest) {
  rehearsal r = start(guest);
  search(&r, start_offset(&r), false, LUA_MAXINTEGER);
}

/* A replacement such as "%1%1%1" of an empty capture takes time but no memory, and no matcher
 * spends that time. So it is bounded instead. */
void mj_sandbox_rehearse_gsub(lua_State *guest) {
  rehearsal r = start(guest);
  size_t replacement = lua_type(guest, 3) == LUA_TSTRING ? lua_rawlen(guest, 3) : 0;
  size_t matches = search(&r, 0, true, luaL_optinteger(guest, 4, LUA_MAXINTEGER));
  luaL_argcheck(guest, !matches || replacement <= MJ_SANDBOX_MEMORY / matches, 3,
                "too long for so many matches");
}
