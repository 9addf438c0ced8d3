/* The peer for matching. It is given every advantage: its paths lie in one block of memory, no Lua
 * call is made for any of them, and a scan stops at its first match. */
#include <hs.h>
#include <lauxlib.h>
#include <string.h>

typedef struct {
  hs_database_t *database;
  hs_scratch_t *scratch;
} peer;

static int release(lua_State *L) {
  peer *self = lua_touserdata(L, 1);
  hs_free_scratch(self->scratch);
  hs_free_database(self->database);
  return 0;
}

/* compile(regular expressions) */
static int compile(lua_State *L) {
  unsigned count = (unsigned)luaL_len(L, 1);
  const char **expressions = lua_newuserdatauv(L, count * sizeof *expressions, 0);
  unsigned *flags = lua_newuserdatauv(L, count * sizeof *flags, 0);
  for (unsigned i = 0; i < count; i++) {
    lua_geti(L, 1, i + 1);
    expressions[i] = luaL_checkstring(L, -1);
    flags[i] = HS_FLAG_DOTALL | HS_FLAG_SINGLEMATCH;
    lua_pop(L, 1);
  }
  peer *self = memset(lua_newuserdatauv(L, sizeof *self, 0), 0, sizeof *self);
  luaL_setmetatable(L, "hyperscan");
  hs_compile_error_t *error;
  if (hs_compile_multi(expressions, flags, NULL, count, HS_MODE_BLOCK, NULL, &self->database,
                       &error))
    return luaL_error(L, "%s", error->message);
  return hs_alloc_scratch(self->database, &self->scratch) ? luaL_error(L, "no scratch space") : 1;
}

static int stop(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
                void *context) {
  (void)id, (void)from, (void)to, (void)flags, (void)context;
  return 1;
}

/* scan(compiled, packed) gives a "1" or a "0" for each path. Each is a length byte, then itself. */
static int scan(lua_State *L) {
  const peer *self = luaL_checkudata(L, 1, "hyperscan");
  size_t size;
  const char *packed = luaL_checklstring(L, 2, &size);
  luaL_Buffer answers;
  luaL_buffinit(L, &answers);
  for (size_t at = 0; at < size;) {
    unsigned length = (unsigned char)packed[at++];
    hs_error_t result = hs_scan(self->database, packed + at, length, 0, self->scratch, stop, NULL);
    luaL_addchar(&answers, result == HS_SCAN_TERMINATED ? '1' : '0');
    at += length;
  }
  luaL_pushresult(&answers);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_hyperscan(lua_State *L) {
  static const luaL_Reg functions[] = {{"compile", compile}, {"scan", scan}, {NULL, NULL}};
  luaL_newmetatable(L, "hyperscan");
  lua_pushcfunction(L, release);
  lua_setfield(L, -2, "__gc");
  luaL_newlib(L, functions);
  return 1;
}
