/* The value of any attribute for a path, as `git check-attr` gives it. */
#include "base/path.h"
#include "git/attr_files.h"
#include "git/installation.h"
#include "lua/functions.h"

typedef struct {
  mj_attr_files files;
  mj_files tracked;
  mj_warnings warnings;
  mj_buf path;
} attributes;

static void release(void *payload) {
  attributes *self = payload;
  mj_attr_files_free(&self->files);
  mj_files_free(&self->tracked);
  mj_warnings_free(&self->warnings);
  mj_buf_free(&self->path);
}

static mj_status find(const mj_attr_line **line, mj_attr_value *out, mj_attr_files *files,
                      mj_str path, mj_str name) {
  MJ_TRY(mj_attr_files_reach(files, mj_path_directory(path)));
  const mj_attr_name *handle = mj_map_get(&files->attrs.names, name);
  *out = (mj_attr_value){MJ_ATTR_UNSPECIFIED, {0}};
  if (!handle) /* no line mentions it */
    return MJ_OK;
  MJ_TRY(mj_attrs_seek(&files->attrs, path, MJ_MATCH_PATH));
  return mj_attrs_first(line, out, &files->attrs, handle);
}

static int get(lua_State *L) {
  attributes *self = mj_lua_self(L);
  mj_str path = mj_lua_check_str(L, 2);
  mj_attr_value value = {0};
  const mj_attr_line *line = NULL;
  mj_lua_must(L, find(&line, &value, &self->files, path, mj_lua_check_str(L, 3)));
  if (value.kind == MJ_ATTR_TEXT)
    mj_lua_push_str(L, value.text);
  else if (value.kind == MJ_ATTR_UNSPECIFIED)
    lua_pushnil(L);
  else
    lua_pushboolean(L, value.kind == MJ_ATTR_SET);
  lua_pushboolean(L, mj_attr_files_know(&self->files, path));
  return 2;
}

static int deciding_line(lua_State *L) {
  attributes *self = mj_lua_self(L);
  mj_str path = mj_lua_check_str(L, 2);
  mj_attr_value value;
  const mj_attr_line *line = NULL;
  mj_lua_must(L, find(&line, &value, &self->files, path, mj_lua_check_str(L, 3)));
  mj_lua_push_str(L, line ? line->pattern : MJ_STR(""));
  mj_lua_push_str(L, line ? line->file->directory : MJ_STR(""));
  return 2;
}

static int warnings(lua_State *L) {
  attributes *self = mj_lua_self(L);
  lua_newtable(L);
  mj_lua_add_warnings(L, &self->warnings);
  return 1;
}

/* `found` is the outcome of looking for self->path. A file that only git can find is left out. */
static mj_status add_outside(attributes *self, mj_status found, uint32_t rank) {
  if (found)
    return found == MJ_UNSUPPORTED ? MJ_OK : found;
  return mj_attr_files_add_outside(&self->files, self->path.items, rank);
}

static mj_status read_files(attributes *self, mj_repo *repo) {
  MJ_TRY(mj_repo_special_files(&self->tracked, repo, NULL));
  mj_attr_files_options options = {NULL, &self->tracked, MJ_MOST_RULES};
  MJ_TRY(mj_attr_files_open(&self->files, repo, options, &self->warnings));
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  mj_status found = mj_config_user_file(&self->path, config, mj_buf_str(&repo->root),
                                        "core.attributesfile", "attributes");
  MJ_TRY(add_outside(self, found, MJ_RANK_USER));
  return add_outside(self, mj_git_system_attributes(&self->path), MJ_RANK_SYSTEM);
}

static int open_attributes(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"get", get}, {"line", deciding_line}, {"warnings", warnings}, {NULL, NULL}};
  static const mj_class class = {"mjchanged.attributes", sizeof(attributes), release, methods};
  mj_repo *repo = mj_lua_self(L);
  mj_status status = read_files(mj_lua_new(L, &class), repo);
  return status ? mj_lua_discard(L, -1, status) : 1;
}

const luaL_Reg mj_lua_attribute_functions[] = {{"open", open_attributes}, {NULL, NULL}};
