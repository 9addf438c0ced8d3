/* What the writers and the doctor ask of a repository, beyond its changes. */
#include "declare/confine.h"
#include "declare/fingerprint.h"
#include "declare/layout.h"
#include "lua/functions.h"

/* Room for any one answer. */
typedef struct {
  mj_head head;
  mj_ids ids;
  mj_files files;
  mj_layout layout;
  mj_warnings warnings;
  mj_buf text;
} answer;

static void release(void *payload) {
  answer *self = payload;
  mj_buf_free(&self->head.branch);
  free(self->ids.items);
  mj_files_free(&self->files);
  mj_layout_free(&self->layout);
  mj_warnings_free(&self->warnings);
  mj_buf_free(&self->text);
}

static answer *new_answer(lua_State *L) {
  static const mj_class class = {"mjchanged.answer", sizeof(answer), release, NULL};
  return mj_lua_temporary(L, &class);
}

static mj_status find_facts(answer *out, mj_repo *repo) {
  const mj_config *config;
  MJ_TRY(mj_repo_head(&out->head, repo));
  MJ_TRY(mj_repo_config(&config, repo));
  const char *origin = mj_config_get(config, "remote.origin.url");
  return MJ_BUF_SET(&out->text, mj_str_of(origin ? origin : ""));
}

static int facts(lua_State *L) {
  mj_repo *repo = mj_lua_repo(L);
  answer *found = new_answer(L);
  MJ_LUA_TRY(L, mj_lua_done(repo, find_facts(found, repo)));
  lua_createtable(L, 0, 4);
  mj_lua_set_str(L, "head", mj_str_of(found->head.commit.hex));
  mj_lua_set_str(L, "branch", mj_buf_str(&found->head.branch));
  mj_lua_set_str(L, "origin", mj_buf_str(&found->text));
  mj_lua_set_str(L, "common_dir", mj_buf_str(&repo->common_dir));
  return 1;
}

static mj_status find_commits(answer *out, bool *descends, mj_repo *repo, const char *start) {
  mj_id from = {{0}};
  mj_id base;
  if (start)
    MJ_TRY(mj_repo_resolve(&from, repo, start));
  MJ_TRY(mj_repo_head(&out->head, repo));
  MJ_TRY(mj_repo_merge_base(&base, repo, &from, &out->head.commit));
  *descends = strcmp(base.hex, from.hex) == 0;
  return *descends ? mj_repo_commits(&out->ids, repo, &from, &out->head.commit) : MJ_OK;
}

static int commits(lua_State *L) {
  const char *start = lua_isnoneornil(L, 2) ? NULL : mj_lua_check_cstring(L, 2);
  mj_repo *repo = mj_lua_repo(L);
  answer *found = new_answer(L);
  bool descends = false;
  MJ_LUA_TRY(L, mj_lua_done(repo, find_commits(found, &descends, repo, start)));
  if (!descends) {
    lua_pushboolean(L, false);
    return 1;
  }
  lua_newtable(L);
  for (size_t i = 0; i < found->ids.count; i++) {
    lua_pushstring(L, found->ids.items[i].hex);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

/* Many in one call, because each call opens the repository anew. */
static int fingerprints(lua_State *L) {
  enum { SELF = 1, HEADS, RESULT };
  lua_Integer count = mj_lua_check_list(L, HEADS);
  mj_repo *repo = mj_lua_repo(L);
  lua_settop(L, HEADS);
  lua_newtable(L);
  for (lua_Integer n = 1; n <= count; n++) {
    mj_id commit;
    unsigned char fingerprint[MJ_SHA1_SIZE];
    mj_status status = mj_repo_resolve(&commit, repo, mj_lua_push_item(L, HEADS, n).ptr);
    if (!status)
      status = mj_fingerprint(fingerprint, repo, &commit);
    if (status == MJ_NO_MEMORY)
      return mj_lua_fail(L, mj_lua_done(repo, status));
    if (!status)
      lua_pushlstring(L, (const char *)fingerprint, sizeof fingerprint);
    else if (status == MJ_BAD_REVISION)
      lua_pushnil(L);
    else
      lua_pushboolean(L, false);
    lua_rawset(L, RESULT);
  }
  mj_repo_forget(repo);
  return 1;
}

static int tracked(lua_State *L) {
  mj_repo *repo = mj_lua_repo(L);
  mj_files *files = &new_answer(L)->files;
  MJ_LUA_TRY(L, mj_lua_done(repo, mj_repo_files(files, repo, NULL, MJ_FILES_ALL)));
  lua_newtable(L);
  for (size_t i = 0; i < files->list.count; i++) {
    mj_lua_push_str(L, files->list.items[i].path);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static mj_status find_layout(answer *out, mj_repo *repo, const char *at) {
  mj_id commit;
  if (at)
    MJ_TRY(mj_repo_resolve(&commit, repo, at));
  return mj_layout_resolve(&out->layout, &(mj_reader){repo, at ? &commit : NULL, &out->warnings});
}

static int layout(lua_State *L) {
  static const char *const names[MJ_PLACES] = {
      [MJ_PLACE_SCOPE] = "scope",         [MJ_PLACE_POLICY] = "policy",
      [MJ_PLACE_SESSIONS] = "sessions",   [MJ_PLACE_CHECKPOINTS] = "checkpoints",
      [MJ_PLACE_HANDOVERS] = "handovers", [MJ_PLACE_STATE] = "state",
  };
  const char *at = lua_isnoneornil(L, 2) ? NULL : mj_lua_check_cstring(L, 2);
  mj_repo *repo = mj_lua_repo(L);
  answer *found = new_answer(L);
  MJ_LUA_TRY(L, mj_lua_done(repo, find_layout(found, repo, at)));
  lua_newtable(L);
  for (size_t i = 0; i < MJ_PLACES; i++) {
    lua_newtable(L);
    mj_lua_set_str(L, "path", found->layout.places[i].path);
    mj_lua_set_str(L, "refusal", found->layout.places[i].refusal);
    lua_setfield(L, -2, names[i]);
  }
  lua_newtable(L);
  for (size_t i = 0; i < MJ_COUNT(found->layout.default_sessions); i++) {
    mj_lua_push_str(L, found->layout.default_sessions[i].path);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "default_sessions");
  lua_newtable(L);
  mj_lua_add_warnings(L, &found->warnings);
  lua_setfield(L, -2, "warnings");
  mj_lua_set_str(L, "manifest", MJ_STR(MJ_MANIFEST));
  mj_lua_set_str(L, "open_session", MJ_STR(MJ_OPEN_SESSION));
  mj_lua_set_str(L, "active_task", MJ_STR(MJ_ACTIVE_TASK));
  return 1;
}

static int confine(lua_State *L) {
  mj_repo *repo = mj_lua_repo(L);
  mj_str path = mj_lua_check_str(L, 2);
  bool is_store = lua_toboolean(L, 3);
  mj_buf *real = mj_lua_temporary_buf(L);
  MJ_LUA_TRY(L, (is_store ? mj_confine_store : mj_confine)(real, repo, path, true));
  mj_lua_push_str(L, mj_buf_str(real));
  return 1;
}

const luaL_Reg mj_lua_question_functions[] = {
    {"commits", commits}, {"confine", confine}, {"facts", facts}, {"fingerprints", fingerprints},
    {"layout", layout},   {"tracked", tracked}, {NULL, NULL},
};
