/* Making a classifier from the five declarations and the rules that the Lua layer adds to them.
 * That layer has checked their shapes. */
#include "declare/declarations.h"
#include "lua/functions.h"

/* A field that is a list of strings, or nil for none. */
static mj_strs borrow_field(lua_State *L, int index, const char *name) {
  return lua_getfield(L, index, name) == LUA_TNIL ? (mj_strs){0} : mj_lua_borrow_strs(L, -1);
}

static mj_status read_source(const mj_source **out, lua_State *L, int index, mj_rules *rules) {
  mj_strs read_from = borrow_field(L, index, "read_from");
  mj_source source = {.read_from = read_from.items, .read_from_count = read_from.count};
  source.name = mj_lua_push_field(L, index, "name");
  source.file = mj_lua_push_field(L, index, "file");
  return mj_rules_source(out, rules, source);
}

static mj_status add_source(lua_State *L, int index, mj_rules *rules) {
  static const char *const lists[] = {[MJ_RULE_GLOB] = "paths",
                                      [MJ_RULE_NAME] = "names",
                                      [MJ_RULE_FILE] = "files",
                                      [MJ_RULE_STORE] = "stores",
                                      [MJ_RULE_ATTRIBUTE] = "attributes"};
  mj_rule rule = {0};
  MJ_TRY(read_source(&rule.source, L, index, rules));
  rule.extent = mj_lua_flag(L, index, "is_linked") ? MJ_EXTENT_RECORDS : MJ_EXTENT_ALL;
  lua_getfield(L, index, "line");
  rule.line = (size_t)lua_tointeger(L, -1);
  for (rule.form = 0; rule.form < MJ_COUNT(lists); rule.form++) {
    lua_settop(L, index);
    mj_strs texts = borrow_field(L, index, lists[rule.form]);
    for (size_t i = 0; i < texts.count; i++) {
      rule.pattern = texts.items[i];
      MJ_TRY(mj_rules_add(rules, rule));
    }
  }
  return MJ_OK;
}

static mj_status add_sources(lua_State *L, mj_rules *rules) {
  lua_Integer count = lua_isnil(L, MJ_LUA_SOURCES) ? 0 : mj_lua_check_list(L, MJ_LUA_SOURCES);
  int top = lua_gettop(L);
  mj_status status = MJ_OK;
  for (lua_Integer n = 1; !status && n <= count; n++) {
    lua_rawgeti(L, MJ_LUA_SOURCES, n);
    status = add_source(L, top + 1, rules);
    lua_settop(L, top);
  }
  return status;
}

mj_status mj_lua_build_classifier(lua_State *L, mj_classifier *out, mj_repo *snapshot,
                                  const char *at) {
  mj_id commit;
  mj_classifier_init(out);
  if (at)
    MJ_TRY(mj_repo_resolve(&commit, snapshot, at));
  mj_reader reader = {snapshot, at ? &commit : NULL, &out->warnings};
  MJ_TRY(mj_declarations_read(&out->rules, &reader));
  MJ_TRY(add_sources(L, &out->rules));
  return mj_classifier_compile(out, snapshot, reader.commit);
}

int mj_lua_push_classifier(lua_State *L, mj_repo *snapshot) {
  const char *at = mj_lua_option(L, MJ_LUA_OPTIONS, "at");
  bool lazy = mj_lua_flag(L, MJ_LUA_OPTIONS, "lazy");
  mj_classifier *made = mj_lua_new(L, &mj_lua_classifier_class);
  mj_status status = mj_lua_build_classifier(L, made, snapshot, at);
  if (!status && !lazy)
    status = mj_classifier_freeze(made);
  return mj_lua_return_object(L, status);
}
