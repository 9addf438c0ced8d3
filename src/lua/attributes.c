/* The value of any attribute for a path, as `git check-attr` gives it. */
#include "base/path.h"
#include "git/attr_files.h"
#include "lua/functions.h"

typedef struct {
  mj_attr_files files;
  mj_warnings warnings;
} attributes;

static void release(void *payload) {
  attributes *self = payload;
  mj_attr_files_free(&self->files);
  mj_warnings_free(&self->warnings);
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

static mj_status read_files(attributes *self, mj_repo *repo) {
  MJ_TRY(mj_attr_files_open(&self->files, repo, NULL, MJ_MOST_RULES, &self->warnings));
  return mj_attr_files_add_global(&self->files, repo, false);
}

static int open_attributes(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"get", get}, {"line", deciding_line}, {"warnings", warnings}, {NULL, NULL}};
  static const mj_class class = {"mjchanged.attributes", sizeof(attributes), release, {methods}};
  mj_repo *repo = mj_lua_self(L);
  return mj_lua_return_object(L, read_files(mj_lua_new(L, &class), repo));
}

const luaL_Reg mj_lua_attribute_methods[] = {{"attributes", open_attributes}, {NULL, NULL}};
