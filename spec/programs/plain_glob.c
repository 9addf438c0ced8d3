#include "plain_glob.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *pattern, *path;
  size_t path_length;
  bool *failed; /* for each pair of places, so that no pair is tried twice */
} attempt;

static int is_git_space(int byte) {
  return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

/* 1 or 0, or -1 for an unknown name. */
static int in_named_class(const char *name, size_t length, unsigned char byte) {
  static const struct {
    const char *name;
    int (*test)(int);
  } classes[] = {{"alnum", isalnum}, {"alpha", isalpha},      {"blank", isblank},
                 {"cntrl", iscntrl}, {"digit", isdigit},      {"graph", isgraph},
                 {"lower", islower}, {"print", isprint},      {"punct", ispunct},
                 {"upper", isupper}, {"space", is_git_space}, {"xdigit", isxdigit}};
  for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
    if (strlen(classes[i].name) == length && strncmp(classes[i].name, name, length) == 0)
      return classes[i].test(byte) != 0;
  return -1;
}

/* What follows the class that starts after `p`, if it holds `byte`; else NULL. */
static const char *after_class(const char *p, unsigned char byte) {
  bool negated = *p == '!' || *p == '^';
  bool holds = false;
  const char *first = p += negated;
  while (p == first || *p != ']') {
    const char *close = p[0] == '[' && p[1] == ':' ? strchr(p, ']') : NULL;
    if (close && close - p > 2 && close[-1] == ':') {
      int found = in_named_class(p + 2, (size_t)(close - p - 3), byte);
      if (found < 0)
        return NULL;
      holds |= found;
      p = close + 1;
      continue;
    }
    p += *p == '\\';
    unsigned char low = (unsigned char)*p++;
    if (!low)
      return NULL;
    holds |= byte == low;
    if (p[0] == '-' && p[1] && p[1] != ']') {
      p += p[1] == '\\' ? 2 : 1;
      unsigned char high = (unsigned char)*p++;
      if (!high)
        return NULL;
      holds |= low <= byte && byte <= high;
    }
  }
  return holds != negated ? p + 1 : NULL;
}

static bool match(attempt *a, const char *p, const char *t);

static bool match_stars(attempt *a, const char *p, const char *t) {
  const char *rest = p + strspn(p, "*");
  bool crosses = rest - p >= 2 && (p == a->pattern || p[-1] == '/') &&
                 (!*rest || *rest == '/' || strncmp(rest, "\\/", 2) == 0);
  if (crosses && *rest == '/' && match(a, rest + 1, t))
    return true;
  while (!match(a, rest, t)) {
    if (!*t || (*t == '/' && !crosses))
      return false;
    t++;
  }
  return true;
}

static bool match_here(attempt *a, const char *p, const char *t) {
  if (*p == '*')
    return match_stars(a, p, t);
  if (!*p || !*t)
    return !*p && !*t;
  if (*p == '?')
    return *t != '/' && match(a, p + 1, t + 1);
  if (*p == '[') {
    const char *rest = after_class(p + 1, (unsigned char)*t);
    return rest && *t != '/' && match(a, rest, t + 1);
  }
  p += *p == '\\';
  return *p == *t && match(a, p + 1, t + 1);
}

static bool match(attempt *a, const char *p, const char *t) {
  bool *failed =
      &a->failed[(size_t)(p - a->pattern) * (a->path_length + 1) + (size_t)(t - a->path)];
  if (!*failed)
    *failed = !match_here(a, p, t);
  return !*failed;
}

bool plain_glob_match(const char *pattern, const char *path) {
  attempt a = {pattern, path, strlen(path), calloc(strlen(pattern) + 1, strlen(path) + 1)};
  if (!a.failed)
    abort();
  bool matched = match(&a, pattern, path);
  free(a.failed);
  return matched;
}
