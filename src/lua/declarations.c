/* What a snapshot declares: its layout, and its rules as a classifier. */
#include "declare/declarations.h"

#include "git/ignore.h"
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

/* The Lua layer has checked its shape. */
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

mj_status mj_lua_build_classifier(lua_State *L, mj_classifier *out, mj_repo *snapshot,
                                  const mj_id *commit) {
  MJ_TRY(mj_declarations_read(&out->rules, snapshot, commit));
  lua_Integer count = lua_isnil(L, MJ_LUA_SOURCES) ? 0 : mj_lua_check_list(L, MJ_LUA_SOURCES);
  int top = lua_gettop(L);
  for (lua_Integer n = 1; n <= count; n++) {
    lua_rawgeti(L, MJ_LUA_SOURCES, n);
    mj_status status = add_source(L, top + 1, &out->rules);
    lua_settop(L, top);
    MJ_TRY(status);
  }
  return mj_classifier_compile(out, snapshot, commit);
}

int mj_lua_push_classifier(lua_State *L, mj_repo *snapshot) {
  const char *at = mj_lua_option(L, MJ_LUA_OPTIONS, "at");
  bool lazy = mj_lua_flag(L, MJ_LUA_OPTIONS, "lazy");
  mj_id commit;
  MJ_LUA_TRY(L, at ? mj_repo_resolve(&commit, snapshot, at) : MJ_OK);
  mj_classifier *made = mj_lua_new(L, &mj_lua_classifier_class);
  mj_status status = mj_lua_build_classifier(L, made, snapshot, at ? &commit : NULL);
  if (!status && !lazy) /* so that no later edit shows */
    status = mj_attr_files_reach_all(&made->attribute_files, MJ_STR(""));
  return mj_lua_return_object(L, status);
}

static int classifier(lua_State *L) {
  lua_settop(L, MJ_LUA_SOURCES);
  return mj_lua_push_classifier(L, mj_lua_self(L));
}

int mj_lua_add_classifier_warnings(lua_State *L) {
  enum { SELF = 1, WARNINGS };
  mj_classifier *self = mj_lua_check_object(L, 1, &mj_lua_classifier_class);
  lua_Integer count = mj_lua_check_list(L, WARNINGS);
  for (lua_Integer n = 1; n <= count; n++) {
    lua_settop(L, WARNINGS);
    lua_rawgeti(L, WARNINGS, n);
    mj_str file = mj_lua_push_field(L, WARNINGS + 1, "file");
    mj_str message = mj_lua_push_field(L, WARNINGS + 1, "message");
    lua_getfield(L, WARNINGS + 1, "line");
    mj_lua_must(
        L, mj_warn(&self->rules.warnings, file, (size_t)lua_tointeger(L, -1), "%s", message.ptr));
  }
  return 0;
}

static int fingerprint(lua_State *L) {
  mj_repo *snapshot = mj_lua_self(L);
  mj_id commit;
  unsigned char digest[MJ_SHA1_SIZE];
  MJ_LUA_TRY(L, mj_repo_resolve(&commit, snapshot, mj_lua_check_cstring(L, 2)));
  MJ_LUA_TRY(L, mj_fingerprint(digest, snapshot, &commit));
  lua_pushlstring(L, (const char *)digest, sizeof digest);
  return 1;
}

static void release(void *layout) {
  mj_layout_free(layout);
}

static int layout(lua_State *L) {
  static const char *const names[MJ_PLACES] = {
      [MJ_PLACE_SCOPE] = "scope",         [MJ_PLACE_POLICY] = "policy",
      [MJ_PLACE_SESSIONS] = "sessions",   [MJ_PLACE_CHECKPOINTS] = "checkpoints",
      [MJ_PLACE_HANDOVERS] = "handovers", [MJ_PLACE_STATE] = "state",
  };
  const char *at = mj_lua_opt_cstring(L, 2);
  mj_repo *repo = mj_lua_self(L);
  mj_id commit;
  MJ_LUA_TRY(L, at ? mj_repo_resolve(&commit, repo, at) : MJ_OK);
  mj_layout *found = mj_lua_temporary(L, sizeof *found, release);
  MJ_LUA_TRY(L, mj_layout_resolve(found, repo, at ? &commit : NULL));
  lua_newtable(L);
  for (size_t i = 0; i < MJ_PLACES; i++) {
    lua_newtable(L);
    mj_lua_set_str(L, "path", found->places[i].path);
    mj_lua_set_str(L, "refusal", found->places[i].refusal);
    lua_setfield(L, -2, names[i]);
  }
  lua_newtable(L);
  for (size_t i = 0; i < MJ_COUNT(found->default_sessions); i++) {
    mj_lua_push_str(L, found->default_sessions[i].path);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "default_sessions");
  mj_lua_push_warnings(L, &found->warnings);
  lua_setfield(L, -2, "warnings");
  mj_lua_set_str(L, "manifest", MJ_STR(MJ_MANIFEST));
  mj_lua_set_str(L, "open_session", MJ_STR(MJ_OPEN_SESSION));
  mj_lua_set_str(L, "open_sessions", MJ_STR(MJ_OPEN_SESSIONS));
  mj_lua_set_str(L, "baselines", MJ_STR(MJ_BASELINES));
  return 1;
}

static int confine(lua_State *L) {
  mj_repo *repo = mj_lua_self(L);
  mj_str path = mj_lua_check_str(L, 2);
  bool is_store = lua_toboolean(L, 3);
  mj_buf *real = mj_lua_temporary_buf(L);
  mj_status status = (is_store ? mj_confine_store : mj_confine)(real, repo, path, true);
  return mj_lua_return_text(L, status, real);
}

static int is_ignored(lua_State *L) {
  bool ignored;
  MJ_LUA_TRY(L, mj_is_ignored(&ignored, mj_lua_self(L), mj_lua_check_str(L, 2)));
  lua_pushboolean(L, ignored);
  return 1;
}

static int is_tracked(lua_State *L) {
  const mj_files *tracked;
  mj_str path = mj_lua_check_str(L, 2);
  MJ_LUA_TRY(L, mj_repo_tracked(&tracked, mj_lua_self(L)));
  lua_pushboolean(L, mj_files_find(tracked, path) != NULL);
  return 1;
}

/* An empty core.hooksPath only turns the hooks off for a while, as Gemini CLI's shell does. */
static int hooks_directory(lua_State *L) {
  mj_repo *repo = mj_lua_self(L);
  const mj_config *config;
  MJ_LUA_TRY(L, mj_repo_config(&config, repo));
  mj_str named = MJ_STR("");
  for (size_t i = config->keys.count; !named.len && i--;)
    if (mj_str_equal(config->keys.items[i], MJ_STR("core.hookspath")))
      named = config->values.items[i];
  if (!named.len)
    named = mj_str_of(lua_pushfstring(L, "%s/hooks", repo->common_dir.items));
  char path[MJ_PATH_SIZE];
  MJ_LUA_TRY(L, mj_config_path(path, "core.hooksPath", named.ptr, mj_buf_str(&repo->root)));
  lua_pushstring(L, path);
  return 1;
}

const luaL_Reg mj_lua_declaration_methods[] = {
    {"hooks_directory", hooks_directory},
    {"classifier", classifier},
    {"confine", confine},
    {"fingerprint", fingerprint},
    {"is_ignored", is_ignored},
    {"is_tracked", is_tracked},
    {"layout", layout},
    {NULL, NULL},
};
