/* A stand-in for lua5.4 that carries a sanitizer's runtime. Preloading the runtime instead would
 * put it into every git that the specs start. */
#include "script.h"

int main(int count, char **arguments) {
  lua_State *L = luaL_newstate();
  bool ok = L && count > 1 && run_script(L, count - 1, arguments + 1);
  if (L)
    lua_close(L);
  return !ok;
}
