/* YAML as Lua tables whose scalars are all strings, and the places of its nodes in the text. */
#include "declare/yaml.h"
#include "base/text.h"
#include "lua/functions.h"

typedef struct {
  mj_yaml yaml;
  mj_warnings warnings;
  mj_buf text;
  int made; /* the stack index of a table from each node to its value */
} conversion;

static void release(void *payload) {
  conversion *self = payload;
  mj_yaml_free(&self->yaml);
  mj_warnings_free(&self->warnings);
  mj_buf_free(&self->text);
}

static void push_node(lua_State *L, conversion *c, const mj_yaml_node *node);

/* Gives the table on top the keys of the maps in `merged` that it lacks. */
static void merge(lua_State *L, conversion *c, const mj_yaml_node *merged) {
  int table = lua_gettop(L);
  for (size_t i = 0; i < mj_yaml_length(merged); i++) {
    if (mj_yaml_item(merged, i)->kind != MJ_YAML_MAP)
      continue;
    push_node(L, c, mj_yaml_item(merged, i));
    for (lua_pushnil(L); lua_next(L, table + 1); lua_settop(L, table + 2)) {
      lua_pushvalue(L, table + 2);
      if (lua_rawget(L, table) != LUA_TNIL)
        continue;
      lua_pushvalue(L, table + 2);
      lua_pushvalue(L, table + 3);
      lua_rawset(L, table);
    }
    lua_settop(L, table);
  }
}

/* A key whose value is null or ambiguous holds false until the map is whole. */
static void push_map(lua_State *L, conversion *c, const mj_yaml_node *map) {
  const mj_yaml_node *merged = NULL;
  lua_newtable(L);
  for (size_t i = 0; i < map->count; i += 2) {
    const mj_yaml_node *key = map->items[i];
    const mj_yaml_node *value = map->items[i + 1];
    if (mj_yaml_is_merge(key))
      merged = value;
    if (mj_yaml_is_merge(key) || key->kind != MJ_YAML_TEXT)
      continue;
    push_node(L, c, key);
    lua_pushvalue(L, -1);
    bool is_duplicate = lua_rawget(L, -3) != LUA_TNIL;
    lua_pop(L, 1);
    if (is_duplicate)
      mj_lua_must(L, mj_yaml_warn_duplicate(&c->yaml, key));
    if (is_duplicate || value->is_null)
      lua_pushboolean(L, false);
    else
      push_node(L, c, value);
    lua_rawset(L, -3);
  }
  merge(L, c, merged);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (!lua_toboolean(L, -1)) {
      lua_pushvalue(L, -2);
      lua_pushnil(L);
      lua_rawset(L, -5);
    }
}

/* Each node is converted once, so that aliases of a long string cost no more than it does. */
static void push_node(lua_State *L, conversion *c, const mj_yaml_node *node) {
  luaL_checkstack(L, 8, NULL);
  if (lua_rawgetp(L, c->made, node) != LUA_TNIL)
    return;
  lua_pop(L, 1);
  if (node->kind == MJ_YAML_MAP) {
    push_map(L, c, node);
  } else if (!mj_yaml_is_list(node)) {
    mj_lua_push_str(L, node->text);
  } else {
    lua_createtable(L, (int)node->count, 0);
    for (size_t i = 0; i < node->count; i++) {
      push_node(L, c, node->items[i]);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
  }
  lua_pushvalue(L, -1);
  lua_rawsetp(L, c->made, node);
}

/* A fault in the text is a warning, and leaves no root. */
static conversion *parse(lua_State *L, mj_str text, mj_str file) {
  conversion *c = mj_lua_temporary(L, sizeof(conversion), release);
  c->yaml = (mj_yaml){.file = file, .warnings = &c->warnings};
  mj_lua_must(L, mj_buf_add(&c->text, text));
  size_t line;
  mj_status status = mj_yaml_parse(&line, &c->yaml, &c->text);
  if (status)
    mj_lua_must(L, mj_warn_of_failure(&c->warnings, file, line, status, MJ_FILE_SKIPPED));
  return c;
}

static int yaml(lua_State *L) {
  mj_str text = mj_lua_check_str(L, 1);
  mj_str file = mj_lua_check_str(L, 2);
  const char *key = luaL_optstring(L, 3, "");
  conversion *c = parse(L, text, file);
  const mj_yaml_node *node;
  mj_lua_must(L, mj_yaml_get(&node, &c->yaml, c->yaml.root, key));

  lua_newtable(L);
  c->made = lua_gettop(L);
  if (node)
    push_node(L, c, node);
  else
    lua_pushnil(L);
  mj_lua_push_warnings(L, &c->warnings);
  lua_pushinteger(L, node ? node->line : 1);
  return 3;
}

/* How many bytes of the text as it was saved come before a mark in the text as it was parsed. That
 * one has no byte-order mark or CR, and may have single quotes that were added or were double. */
static lua_Integer offset_of(mj_yaml_mark mark, mj_str saved, mj_str parsed) {
  mj_str rest = saved;
  mj_str_take(&rest, MJ_UTF8_BOM);
  mj_yaml_mark at = {0, 0};
  for (size_t i = 0; i < parsed.len && rest.len; i++) {
    char byte = parsed.ptr[i];
    bool starts_character = (byte & 0xc0) != 0x80;
    if (starts_character && at.line == mark.line && at.column == mark.column)
      break;
    at = byte == '\n' ? (mj_yaml_mark){at.line + 1, 0}
                      : (mj_yaml_mark){at.line, at.column + starts_character};
    bool was_added = byte == '\'' && !mj_is_one_of(*rest.ptr, "'\"");
    if (!was_added && !mj_str_take(&rest, MJ_STR("\r\n")))
      rest = mj_str_skip(rest, 1);
  }
  return (lua_Integer)(saved.len - rest.len);
}

static int places(lua_State *L) {
  mj_str saved = mj_lua_check_str(L, 1);
  const char *const *key = mj_lua_check_vector(L, 2);
  conversion *c = parse(L, saved, MJ_STR(""));
  const mj_yaml_node *node;
  mj_lua_must(L, mj_yaml_get(&node, &c->yaml, c->yaml.root, ""));
  lua_newtable(L);
  for (lua_Integer n = 1; node; n++) {
    const char *kind = node->kind == MJ_YAML_TEXT ? "text" : "collection";
    lua_newtable(L);
    mj_lua_set_str(L, "kind", mj_str_of(node->is_null ? "null" : kind));
    lua_pushboolean(L, node->is_flow);
    lua_setfield(L, -2, "is_flow");
    mj_lua_set_integer(L, "first", offset_of(node->start, saved, mj_buf_str(&c->text)) + 1);
    mj_lua_set_integer(L, "last", offset_of(node->end, saved, mj_buf_str(&c->text)));
    lua_rawseti(L, -2, n);
    const mj_yaml_node *const *pair = *key ? mj_yaml_pair(node, mj_str_of(*key++)) : NULL;
    node = pair ? pair[1] : NULL;
  }
  return 1;
}

const luaL_Reg mj_lua_yaml_functions[] = {{"yaml", yaml}, {"yaml_places", places}, {NULL, NULL}};
