/* The Lua code that cmake/compile.lua builds in, which is quicker to load than its sources. */
#pragma once

#include <lauxlib.h>

typedef struct {
  const char *name, *code; /* the name that `require` takes */
  size_t size;
} mj_chunk;

/* The last has no name. */
extern const mj_chunk mj_chunks[];

/* Puts each in package.preload. */
__attribute__((visibility("default"))) int luaopen_mjchanged_chunks(lua_State *L);
