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

/* The line that decides the attribute which the method's arguments name for their path, or NULL. */
static const mj_attr_line *find(mj_attr_value *value, lua_State *L) {
  mj_attr_files *files = &((attributes *)mj_lua_self(L))->files;
  mj_str path = mj_lua_check_str(L, 2);
  const mj_attr_line *line = NULL;
  mj_lua_must(L, mj_attr_files_reach(files, mj_path_directory(path)));
  const mj_attr_name *name = mj_map_get(&files->attrs.names, mj_lua_check_str(L, 3));
  if (name) { /* some line mentions it */
    mj_lua_must(L, mj_attrs_seek(&files->attrs, path, MJ_MATCH_PATH));
    mj_lua_must(L, mj_attrs_first(&line, value, &files->attrs, name));
  }
  return line;
}

static int get(lua_State *L) {
  attributes *self = mj_lua_self(L);
  mj_attr_value value;
  if (!find(&value, L) || value.kind == MJ_ATTR_UNSPECIFIED)
    lua_pushnil(L);
  else if (value.kind == MJ_ATTR_TEXT)
    mj_lua_push_str(L, value.text);
  else
    lua_pushboolean(L, value.kind == MJ_ATTR_SET);
  lua_pushboolean(L, mj_attr_files_know(&self->files, mj_lua_check_str(L, 2)));
  return 2;
}

static int deciding_line(lua_State *L) {
  const mj_attr_line *line = find(&(mj_attr_value){0}, L);
  mj_lua_push_str(L, line ? line->pattern : MJ_STR(""));
  mj_lua_push_str(L, line ? line->file->directory : MJ_STR(""));
  return 2;
}

static int warnings(lua_State *L) {
  attributes *self = mj_lua_self(L);
  return mj_lua_push_warnings(L, &self->warnings);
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
  return mj_lua_return_object(L, read_files(mj_lua_new(L, &class), repo));
}

const luaL_Reg mj_lua_attribute_functions[] = {{"open", open_attributes}, {NULL, NULL}};
