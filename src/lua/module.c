/* The module's one entry point. */
#include "lua/functions.h"

#if LUA_VERSION_NUM < 504
#error "mjchanged needs Lua 5.4 or later"
#endif

#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
int luaopen_mjchanged(lua_State *L);

/* The tables under `_internal`. With a class, each function takes an object of it first. */
static const struct {
  const char *name;
  const luaL_Reg *functions;
  const mj_class *class;
} groups[] = {
    {"attributes", mj_lua_attribute_functions, &mj_lua_snapshot_class},
    {"changes", mj_lua_change_functions, &mj_lua_snapshot_class},
    {"declarations", mj_lua_classifier_functions, &mj_lua_classifier_class},
    {"declarations", mj_lua_declaration_functions, &mj_lua_snapshot_class},
    {"files", mj_lua_file_functions, NULL},
    {"git", mj_lua_git_functions, &mj_lua_snapshot_class},
    {"history", mj_lua_history_functions, &mj_lua_snapshot_class},
    {"lines", mj_lua_line_functions, NULL},
    {"process", mj_lua_process_functions, NULL},
    {"records", mj_lua_record_functions, NULL},
    {"resting", mj_lua_resting_functions, NULL},
    {"snapshot", mj_lua_snapshot_functions, &mj_lua_repo_class},
    {"survey", mj_lua_survey_functions, NULL},
    {"system", mj_lua_system_functions, NULL},
    {"text", mj_lua_text_functions, NULL},
    {"text", mj_lua_yaml_functions, NULL},
};

static void push_internal(lua_State *L) {
  lua_newtable(L);
  for (size_t i = 0; i < MJ_COUNT(groups); i++) {
    luaL_getsubtable(L, -1, groups[i].name);
    if (groups[i].class)
      mj_lua_set_methods(L, groups[i].class, groups[i].functions);
    else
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
