/* The classifier's methods. */
#include "lua/functions.h"

static void release(void *payload) {
  mj_classifier_free(&((mj_lua_classifier *)payload)->core);
}

static void release_verdicts(void *verdicts) {
  free(((mj_verdicts *)verdicts)->items);
}

static const mj_class verdicts_class = {"mjchanged.verdicts", sizeof(mj_verdicts), release_verdicts,
                                        NULL};

static int push_verdicts(lua_State *L, const mj_verdicts *verdicts) {
  lua_newtable(L);
  for (size_t i = 0; i < verdicts->count; i++) {
    mj_lua_push_verdict(L, verdicts->items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int match(lua_State *L) {
  mj_lua_classifier *self = mj_lua_self(L);
  mj_verdict verdict;
  mj_lua_must(L, mj_classifier_match(&verdict, &self->core, mj_lua_check_str(L, 2)));
  if (verdict.rule)
    mj_lua_push_verdict(L, verdict);
  else
    lua_pushnil(L);
  return 1;
}

static int explain(lua_State *L) {
  mj_lua_classifier *self = mj_lua_self(L);
  mj_str path = mj_lua_check_str(L, 2);
  mj_verdicts *verdicts = mj_lua_temporary(L, &verdicts_class);
  mj_lua_must(L, mj_classifier_explain(verdicts, &self->core, path));
  return push_verdicts(L, verdicts);
}

static int rules(lua_State *L) {
  mj_lua_classifier *self = mj_lua_self(L);
  mj_verdicts *verdicts = mj_lua_temporary(L, &verdicts_class);
  mj_lua_must(L, mj_classifier_rules(verdicts, &self->core));
  return push_verdicts(L, verdicts);
}

static int warnings(lua_State *L) {
  mj_lua_classifier *self = mj_lua_self(L);
  lua_newtable(L);
  mj_lua_add_warnings(L, &self->core.warnings);
  return 1;
}

static int classify(lua_State *L) {
  enum { SELF = 1, PATHS, FILES, RESULT };
  mj_lua_classifier *self = mj_lua_self(L);
  lua_Integer count = mj_lua_check_list(L, PATHS);
  lua_settop(L, PATHS);
  lua_newtable(L);
  mj_lua_result_start(L);
  for (lua_Integer n = 1, work = 0; n <= count; n++) {
    mj_str path = mj_lua_push_item(L, PATHS, n);
    mj_verdict verdict;
    mj_lua_must(L, mj_classifier_match(&verdict, &self->core, path));
    if (verdict.rule) {
      lua_pushvalue(L, RESULT);
      mj_lua_result_exclude(L, path, verdict);
      lua_settop(L, RESULT);
    } else {
      lua_rawseti(L, FILES, ++work);
    }
  }
  lua_pushvalue(L, FILES);
  lua_setfield(L, RESULT, "files");
  lua_newtable(L);
  mj_lua_add_warnings(L, &self->core.warnings);
  lua_setfield(L, RESULT, "warnings");
  mj_lua_result_set_backend(L, self->fallback_reason);
  return 1;
}

/* Like classify, but it makes no table for each excluded path. */
static int sift(lua_State *L) {
  enum { SELF = 1, PATHS, COUNTS, WORK, EXCLUDED };
  mj_lua_classifier *self = mj_lua_self(L);
  lua_Integer count = mj_lua_check_list(L, PATHS);
  lua_settop(L, COUNTS);
  bool counts = !lua_isnil(L, COUNTS);
  luaL_argexpected(L, !counts || lua_istable(L, COUNTS), COUNTS, "table");
  mj_lua_new_list(L, (size_t)count);
  lua_newtable(L);
  for (lua_Integer n = 1, work = 0; n <= count; n++) {
    mj_verdict verdict;
    mj_lua_must(L, mj_classifier_match(&verdict, &self->core, mj_lua_push_item(L, PATHS, n)));
    work += !verdict.rule;
    lua_rawseti(L, verdict.rule ? EXCLUDED : WORK, verdict.rule ? n - work : work);
    if (verdict.rule && counts)
      mj_lua_count(L, COUNTS, verdict);
  }
  return 2;
}

static int is_submodule(lua_State *L) {
  mj_lua_classifier *self = mj_lua_self(L);
  lua_pushboolean(L, mj_map_get(&self->core.submodules, mj_lua_check_str(L, 2)) != NULL);
  return 1;
}

static const luaL_Reg methods[] = {
    {"classify", classify}, {"explain", explain}, {"is_submodule", is_submodule}, {"match", match},
    {"rules", rules},       {"sift", sift},       {"warnings", warnings},         {NULL, NULL},
};

const mj_class mj_lua_classifier_class = {"mjchanged.classifier", sizeof(mj_lua_classifier),
                                          release, methods};
