/* The module's one entry point. */
#include "lua/functions.h"

#if LUA_VERSION_NUM < 504
#error "mjchanged needs Lua 5.4 or later"
#endif

#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
int luaopen_mjchanged(lua_State *L);

int luaopen_mjchanged(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"globset", mj_lua_globset}, {"open", mj_lua_open}, {NULL, NULL}};
  static const luaL_Reg *const internal[] = {mj_lua_file_functions, mj_lua_system_functions,
                                             mj_lua_text_functions, mj_lua_yaml_functions,
                                             mj_lua_sandbox_functions};
  luaL_newlib(L, functions);
  mj_lua_set_str(L, "version", MJ_STR(MJ_VERSION));
  lua_newtable(L);
  for (size_t i = 0; i < MJ_COUNT(internal); i++)
    luaL_setfuncs(L, internal[i], 0);
  mj_lua_set_methods(L, &mj_lua_repo_class, mj_lua_repo_functions);
  mj_lua_set_methods(L, &mj_lua_repo_class, mj_lua_question_functions);
  mj_lua_set_methods(L, &mj_lua_classifier_class, mj_lua_classifier_functions);
  lua_setfield(L, -2, "_internal");
  return 1;
}
