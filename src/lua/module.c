/* The module's one entry point. */
#include "lua/functions.h"

#if LUA_VERSION_NUM < 504
#error "mjchanged needs Lua 5.4 or later"
#endif

__attribute__((visibility("default"))) int luaopen_mjchanged(lua_State *L);

static void push_internal(lua_State *L) {
  static const luaL_Reg functions[] = {{"add_warnings", mj_lua_add_classifier_warnings},
                                       {"snapshot", mj_lua_snapshot},
                                       {NULL, NULL}};
  static const struct {
    const char *name;
    const luaL_Reg *functions;
  } groups[] = {{"files", mj_lua_file_functions},      {"lines", mj_lua_line_functions},
                {"process", mj_lua_process_functions}, {"records", mj_lua_record_functions},
                {"resting", mj_lua_resting_functions}, {"survey", mj_lua_survey_functions},
                {"system", mj_lua_system_functions},   {"text", mj_lua_text_functions},
                {"text", mj_lua_yaml_functions}};
  luaL_newlib(L, functions);
  for (size_t i = 0; i < MJ_COUNT(groups); i++) {
    luaL_getsubtable(L, -1, groups[i].name);
    luaL_setfuncs(L, groups[i].functions, 0);
    lua_pop(L, 1);
  }
  luaL_setfuncs(L, mj_lua_sandbox_functions, 0);
}

int luaopen_mjchanged(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"globset", mj_lua_globset}, {"open", mj_lua_open}, {NULL, NULL}};
  luaL_newlib(L, functions);
  mj_lua_set_str(L, "version", MJ_STR(MJ_VERSION));
  push_internal(L);
  lua_setfield(L, -2, "_internal");
  return 1;
}
