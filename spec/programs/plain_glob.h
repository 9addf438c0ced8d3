/* The reference for the compiled matcher: one pattern, read straight from its text, every way of
 * matching tried. It shares no code with src/glob/. */
#pragma once

#include <stdbool.h>

bool plain_glob_match(const char *pattern, const char *path);
