/* What a snapshot knows of HEAD, the index and commits. */
#include "lua/functions.h"

/* Room for any one answer. */
typedef struct {
  mj_ids ids;
  mj_moves moves;
  mj_changes changes;
} answer;

static void release(void *payload) {
  answer *self = payload;
  free(self->ids.items);
  mj_moves_free(&self->moves);
  mj_changes_free(&self->changes);
}

static answer *new_answer(lua_State *L) {
  return mj_lua_temporary(L, sizeof(answer), release);
}

static void set_id(lua_State *L, const char *name, const mj_id *id) {
  mj_lua_set_str(L, name, mj_str_of(id->hex));
}

static int push_id(lua_State *L, const mj_id *id) {
  lua_pushstring(L, id->hex[0] ? id->hex : NULL);
  return 1;
}

static int push_ids(lua_State *L, const mj_id *ids, size_t count) {
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    push_id(L, &ids[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

/* The argument is any revision, or nil for no commit. A whole id is not looked up here. */
static mj_status to_commit(mj_id *out, lua_State *L, int index) {
  const char *revision = mj_lua_opt_cstring(L, index);
  *out = mj_id_of_hex(mj_str_of(revision ? revision : ""));
  return revision && !out->hex[0] ? mj_repo_resolve(out, mj_lua_self(L), revision) : MJ_OK;
}

static int facts(lua_State *L) {
  mj_repo *repo = mj_lua_self(L);
  mj_id head;
  mj_str branch;
  const mj_config *config;
  MJ_LUA_TRY(L, mj_repo_head_commit(&head, repo));
  MJ_LUA_TRY(L, mj_repo_branch(&branch, repo));
  MJ_LUA_TRY(L, mj_repo_config(&config, repo));
  const char *origin = mj_config_get(config, "remote.origin.url");
  lua_createtable(L, 0, 3);
  set_id(L, "head", &head);
  mj_lua_set_str(L, "branch", branch);
  mj_lua_set_str(L, "origin", mj_str_of(origin ? origin : ""));
  return 1;
}

static int commits(lua_State *L) {
  mj_repo *repo = mj_lua_self(L);
  mj_id start = {{0}}, head;
  if (!lua_isnoneornil(L, 2))
    MJ_LUA_TRY(L, mj_repo_resolve(&start, repo, mj_lua_check_cstring(L, 2)));
  MJ_LUA_TRY(L, mj_repo_head_commit(&head, repo));
  mj_ids *found = &new_answer(L)->ids;
  bool descends;
  MJ_LUA_TRY(L, mj_repo_commits(found, &descends, repo, &start, &head));
  return descends ? push_ids(L, found->items, found->count) : 0;
}

static int between(lua_State *L) {
  mj_id from, to;
  MJ_LUA_TRY(L, to_commit(&from, L, 2));
  MJ_LUA_TRY(L, to_commit(&to, L, 3));
  mj_ids *found = &new_answer(L)->ids;
  bool descends;
  MJ_LUA_TRY(L, mj_repo_commits(found, &descends, mj_lua_self(L), &from, &to));
  return push_ids(L, found->items, found->count);
}

static int tracked(lua_State *L) {
  const mj_files *files;
  MJ_LUA_TRY(L, mj_repo_tracked(&files, mj_lua_self(L)));
  lua_newtable(L);
  for (size_t i = 0; i < files->list.count; i++) {
    mj_lua_push_str(L, files->list.items[i].path);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int resolve(lua_State *L) {
  mj_id commit;
  MJ_LUA_TRY(L, mj_repo_resolve(&commit, mj_lua_self(L), mj_lua_check_cstring(L, 2)));
  return push_id(L, &commit);
}

static int merge_base(lua_State *L) {
  mj_repo *repo = mj_lua_self(L);
  mj_id a, b, base;
  MJ_LUA_TRY(L, mj_repo_resolve(&a, repo, mj_lua_check_cstring(L, 2)));
  MJ_LUA_TRY(L, mj_repo_resolve(&b, repo, mj_lua_check_cstring(L, 3)));
  MJ_LUA_TRY(L, mj_repo_merge_base(&base, repo, &a, &b));
  return push_id(L, &base);
}

static int parents(lua_State *L) {
  mj_id commit;
  luaL_checktype(L, 2, LUA_TSTRING);
  MJ_LUA_TRY(L, to_commit(&commit, L, 2));
  const mj_commit *found;
  MJ_LUA_TRY(L, mj_repo_commit(&found, mj_lua_self(L), &commit));
  return push_ids(L, found->parents, found->parent_count);
}

static int branches(lua_State *L) {
  mj_repo *repo = mj_lua_self(L);
  mj_ids *tips = &new_answer(L)->ids;
  MJ_LUA_TRY(L, mj_repo_branch_tips(tips, repo));
  return push_ids(L, tips->items, tips->count);
}

static int commit_time(lua_State *L) {
  mj_id commit;
  const mj_commit *found;
  luaL_checktype(L, 2, LUA_TSTRING);
  MJ_LUA_TRY(L, to_commit(&commit, L, 2));
  MJ_LUA_TRY(L, mj_repo_commit(&found, mj_lua_self(L), &commit));
  lua_pushinteger(L, lua_toboolean(L, 3) ? found->author_time : found->time);
  return 1;
}

static int moves(lua_State *L) {
  const char *ref = mj_lua_opt_cstring(L, 2);
  bool last_only = lua_toboolean(L, 3);
  mj_repo *repo = mj_lua_self(L);
  mj_moves *found = &new_answer(L)->moves;
  MJ_LUA_TRY(L, ref ? mj_reflog_read(found, mj_buf_str(&repo->common_dir), mj_str_of(ref))
                    : mj_repo_moves(found, repo));
  lua_newtable(L);
  size_t count = found->list.count;
  for (size_t i = last_only && count ? count - 1 : 0; i < count; i++) {
    const mj_move *move = &found->list.items[i];
    lua_createtable(L, 0, 4);
    set_id(L, "from", &move->from);
    set_id(L, "to", &move->to);
    mj_lua_set_integer(L, "time", move->time);
    mj_lua_push_str(L, move->message);
    lua_setfield(L, -2, "message");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int diff(lua_State *L) {
  mj_id from, to;
  MJ_LUA_TRY(L, to_commit(&from, L, 2));
  MJ_LUA_TRY(L, to_commit(&to, L, 3));
  mj_changes *found = &new_answer(L)->changes;
  MJ_LUA_TRY(L, mj_repo_diff(found, mj_lua_self(L), &from, &to));
  mj_lua_push_changes(L, found);
  return 1;
}

static int side(lua_State *L) {
  mj_str path = mj_lua_check_str(L, 3);
  mj_id commit;
  mj_side found;
  MJ_LUA_TRY(L, to_commit(&commit, L, 2));
  uint32_t mode = lua_toboolean(L, 4) ? MJ_MODE_TREE : MJ_MODE_FILE;
  MJ_LUA_TRY(L, mj_repo_entry(&found, mj_lua_self(L), &commit, path, mode));
  mj_lua_push_side(L, &found);
  return 1;
}

static size_t check_limit(lua_State *L, int index) {
  lua_Integer limit = luaL_checkinteger(L, index);
  luaL_argcheck(L, limit > 0, index, "must be above 0");
  return (size_t)limit;
}

static int read_file(lua_State *L) {
  mj_repo *repo = mj_lua_self(L);
  size_t limit = check_limit(L, 4);
  mj_id commit, blob;
  MJ_LUA_TRY(L, to_commit(&commit, L, 2));
  MJ_LUA_TRY(L, mj_repo_find_file(&blob, repo, &commit, mj_lua_check_cstring(L, 3)));
  if (!blob.hex[0])
    return mj_lua_fail(L, MJ_FAIL(MJ_MISSING, "no such file"));
  mj_buf *content = mj_lua_temporary_buf(L);
  return mj_lua_return_text(L, mj_repo_read_blob_start(content, repo, &blob, limit), content);
}

static int read_blob(lua_State *L) {
  mj_id blob = mj_id_of_hex(mj_lua_check_str(L, 2));
  luaL_argcheck(L, blob.hex[0], 2, "must be a whole id");
  size_t limit = check_limit(L, 3);
  mj_buf *content = mj_lua_temporary_buf(L);
  return mj_lua_return_text(L, mj_repo_read_blob(content, mj_lua_self(L), &blob, limit), content);
}

static int hash(lua_State *L) {
  mj_strs paths = mj_lua_borrow_strs(L, 2);
  mj_side *sides = lua_newuserdatauv(L, paths.count * sizeof *sides, 0);
  MJ_LUA_TRY(L, mj_repo_hash(sides, mj_lua_self(L), &paths));
  lua_newtable(L);
  for (size_t i = 0; i < paths.count; i++) {
    mj_lua_push_str(L, paths.items[i]);
    if (sides[i].mode && !sides[i].id.hex[0])
      lua_pushliteral(L, "?");
    else
      mj_lua_push_side(L, &sides[i]);
    lua_rawset(L, -3);
  }
  return 1;
}

const luaL_Reg mj_lua_history_methods[] = {
    {"between", between},       {"blob", read_blob},
    {"branches", branches},     {"commit_time", commit_time},
    {"commits", commits},       {"diff", diff},
    {"facts", facts},           {"hash", hash},
    {"merge_base", merge_base}, {"moves", moves},
    {"parents", parents},       {"read", read_file},
    {"resolve", resolve},       {"side", side},
    {"tracked", tracked},       {NULL, NULL},
};
