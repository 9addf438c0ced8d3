/* The classifier's methods, and its verdicts as Lua tables. */
#include "lua/functions.h"

static void release(void *payload) {
  mj_classifier_free(payload);
}

static void push_verdict(lua_State *L, mj_verdict verdict) {
  lua_createtable(L, 0, 5);
  mj_lua_set_str(L, "source", verdict.rule->source->name);
  mj_lua_set_str(L, "file", verdict.file);
  if (verdict.line)
    mj_lua_set_integer(L, "line", (lua_Integer)verdict.line);
  if (verdict.rule->extent == MJ_EXTENT_REGION)
    mj_lua_set_str(L, "mode", MJ_STR("region"));
  mj_lua_push_str(L, verdict.pattern);
  lua_setfield(L, -2, "pattern");
}

/* Adds one to its source's count in the table at the absolute `index`. */
static void count_verdict(lua_State *L, int index, mj_verdict verdict) {
  const char *name = verdict.rule->source->name.ptr;
  lua_getfield(L, index, name);
  lua_pushinteger(L, lua_tointeger(L, -1) + 1);
  lua_setfield(L, index, name);
  lua_pop(L, 1);
}

void mj_lua_result_start(lua_State *L, const char *fallback_reason) {
  lua_createtable(L, 0, 7);
  lua_newtable(L);
  lua_setfield(L, -2, "excluded");
  lua_newtable(L);
  lua_setfield(L, -2, "counts");
  mj_lua_set_str(L, "backend", *fallback_reason ? MJ_STR("command") : MJ_STR("native"));
  mj_lua_set_str(L, "backend_reason", mj_str_of(fallback_reason));
}

void mj_lua_result_exclude(lua_State *L, mj_str path, mj_verdict verdict) {
  lua_getfield(L, -1, "counts");
  count_verdict(L, lua_gettop(L), verdict);
  lua_getfield(L, -2, "excluded");
  push_verdict(L, verdict);
  mj_lua_set_str(L, "path", path);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  lua_pop(L, 2);
}

static void release_verdicts(void *verdicts) {
  free(((mj_verdicts *)verdicts)->items);
}

static int push_verdicts(lua_State *L, const mj_verdicts *verdicts) {
  lua_newtable(L);
  for (size_t i = 0; i < verdicts->count; i++) {
    push_verdict(L, verdicts->items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int match(lua_State *L) {
  mj_classifier *self = mj_lua_self(L);
  mj_verdict verdict;
  mj_lua_must(L, mj_classifier_match(&verdict, self, mj_lua_check_str(L, 2)));
  if (verdict.rule)
    push_verdict(L, verdict);
  else
    lua_pushnil(L);
  return 1;
}

static int explain(lua_State *L) {
  mj_classifier *self = mj_lua_self(L);
  mj_str path = mj_lua_check_str(L, 2);
  mj_verdicts *verdicts = mj_lua_temporary(L, sizeof *verdicts, release_verdicts);
  mj_lua_must(L, mj_classifier_explain(verdicts, self, path));
  return push_verdicts(L, verdicts);
}

static int rules(lua_State *L) {
  mj_classifier *self = mj_lua_self(L);
  mj_verdicts *verdicts = mj_lua_temporary(L, sizeof *verdicts, release_verdicts);
  mj_lua_must(L, mj_classifier_rules(verdicts, self));
  return push_verdicts(L, verdicts);
}

static int warnings(lua_State *L) {
  mj_classifier *self = mj_lua_self(L);
  return mj_lua_push_warnings(L, &self->rules.warnings);
}

static int classify(lua_State *L) {
  enum { SELF = 1, PATHS, FILES, RESULT };
  mj_classifier *self = mj_lua_self(L);
  lua_Integer count = mj_lua_check_list(L, PATHS);
  lua_settop(L, PATHS);
  lua_newtable(L);
  mj_lua_result_start(L, self->fallback_reason);
  for (lua_Integer n = 1, work = 0; n <= count; n++) {
    mj_str path = mj_lua_push_item(L, PATHS, n);
    mj_verdict verdict;
    mj_lua_must(L, mj_classifier_match(&verdict, self, path));
    if (verdict.rule) {
      lua_pop(L, 1); /* the list still holds it */
      mj_lua_result_exclude(L, path, verdict);
    } else {
      lua_rawseti(L, FILES, ++work);
    }
  }
  lua_pushvalue(L, FILES);
  lua_setfield(L, RESULT, "files");
  mj_lua_push_warnings(L, &self->rules.warnings);
  lua_setfield(L, RESULT, "warnings");
  return 1;
}

/* Like classify, but it makes no table for each excluded path. */
static int sift(lua_State *L) {
  enum { SELF = 1, PATHS, COUNTS, WORK, EXCLUDED };
  mj_classifier *self = mj_lua_self(L);
  lua_Integer count = mj_lua_check_list(L, PATHS);
  lua_settop(L, COUNTS);
  bool counts = !lua_isnil(L, COUNTS);
  luaL_argexpected(L, !counts || lua_istable(L, COUNTS), COUNTS, "table");
  mj_lua_new_list(L, (size_t)count);
  lua_newtable(L);
  for (lua_Integer n = 1, work = 0; n <= count; n++) {
    mj_verdict verdict;
    mj_lua_must(L, mj_classifier_match(&verdict, self, mj_lua_push_item(L, PATHS, n)));
    work += !verdict.rule;
    lua_rawseti(L, verdict.rule ? EXCLUDED : WORK, verdict.rule ? n - work : work);
    if (verdict.rule && counts)
      count_verdict(L, COUNTS, verdict);
  }
  return 2;
}

static int is_submodule(lua_State *L) {
  mj_classifier *self = mj_lua_self(L);
  lua_pushboolean(L, mj_map_get(&self->submodules, mj_lua_check_str(L, 2)) != NULL);
  return 1;
}

static const luaL_Reg methods[] = {
    {"classify", classify}, {"explain", explain}, {"is_submodule", is_submodule}, {"match", match},
    {"rules", rules},       {"sift", sift},       {"warnings", warnings},         {NULL, NULL},
};

const mj_class mj_lua_classifier_class = {
    "mjchanged.classifier", sizeof(mj_classifier), release, {methods}};
