#include "lua/binding.h"

typedef struct {
  void (*release)(void *payload); /* NULL once that is done */
  bool closed;
  unsigned calls; /* methods that have begun and not returned */
  _Alignas(sizeof(uint64_t)) char payload[];
} object;

static object *to_object(lua_State *L) {
  return luaL_checkudata(L, 1, lua_tostring(L, lua_upvalueindex(1)));
}

static void release(object *self) {
  if (self->release)
    self->release(self->payload);
  self->release = NULL;
  self->closed = true;
}

static int object_gc(lua_State *L) {
  release(to_object(L));
  return 0;
}

/* A finalizer can close an object in the middle of one of its methods, and the memory has to
 * outlast that method. After a method that raised, it is left to the object's own finalizer. */
static void release_if_unused(object *self) {
  if (self->closed && !self->calls)
    release(self);
}

static int object_close(lua_State *L) {
  object *self = to_object(L);
  self->closed = true;
  release_if_unused(self);
  return 0;
}

static int call_method(lua_State *L) {
  object *self = to_object(L);
  if (self->closed)
    return luaL_error(L, "attempt to use a closed %s", lua_tostring(L, lua_upvalueindex(1)));
  self->calls++;
  int results = lua_tocfunction(L, lua_upvalueindex(2))(L);
  self->calls--;
  release_if_unused(self);
  return results;
}

static void set_methods(lua_State *L, const mj_class *class, const luaL_Reg *methods) {
  for (; methods->name; methods++) {
    lua_pushstring(L, class->name);
    lua_pushcfunction(L, methods->func);
    lua_pushcclosure(L, call_method, 2);
    lua_setfield(L, -2, methods->name);
  }
}

static void set_ending(lua_State *L, const mj_class *class, const char *name, lua_CFunction end) {
  lua_pushstring(L, class->name);
  lua_pushcclosure(L, end, 1);
  lua_setfield(L, -2, name);
}

/* It is registered last, so that running out of memory cannot leave half a metatable in use. */
static void push_metatable(lua_State *L, const mj_class *class) {
  if (luaL_getmetatable(L, class->name) == LUA_TTABLE)
    return;
  lua_pop(L, 1);
  lua_newtable(L);
  mj_lua_set_str(L, "__name", mj_str_of(class->name));
  mj_lua_set_str(L, "__metatable", mj_str_of(class->name));
  set_ending(L, class, "__gc", object_gc);
  set_ending(L, class, "__close", object_close);
  lua_newtable(L);
  set_ending(L, class, "close", object_close);
  for (size_t i = 0; class->methods[i]; i++)
    set_methods(L, class, class->methods[i]);
  lua_setfield(L, -2, "__index");
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, class->name);
}

void *mj_lua_new(lua_State *L, const mj_class *class) {
  object *self = lua_newuserdatauv(L, sizeof *self + class->size, 0);
  memset(self, 0, sizeof *self + class->size);
  self->release = class->release;
  push_metatable(L, class);
  lua_setmetatable(L, -2);
  return self->payload;
}

void *mj_lua_temporary(lua_State *L, size_t size, void (*end)(void *payload)) {
  void *payload = mj_lua_new(L, &(mj_class){"mjchanged.temporary", size, end, {NULL}});
  lua_toclose(L, -1);
  return payload;
}

static void release_buf(void *buf) {
  mj_buf_free(buf);
}

mj_buf *mj_lua_temporary_buf(lua_State *L) {
  return mj_lua_temporary(L, sizeof(mj_buf), release_buf);
}

void *mj_lua_self(lua_State *L) {
  return ((object *)lua_touserdata(L, 1))->payload;
}

void *mj_lua_check_object(lua_State *L, int index, const mj_class *class) {
  object *checked = luaL_checkudata(L, index, class->name);
  luaL_argcheck(L, !checked->closed, index, "it is closed");
  return checked->payload;
}

int mj_lua_fail(lua_State *L, mj_status failure) {
  luaL_pushfail(L);
  lua_pushstring(L, mj_error_message());
  lua_pushstring(L, mj_status_code(failure));
  return 3;
}

int mj_lua_return_true(lua_State *L, mj_status status) {
  MJ_LUA_TRY(L, status);
  lua_pushboolean(L, true);
  return 1;
}

int mj_lua_return_text(lua_State *L, mj_status status, const mj_buf *text) {
  MJ_LUA_TRY(L, status);
  mj_lua_push_str(L, mj_buf_str(text));
  return 1;
}

int mj_lua_return_object(lua_State *L, mj_status status) {
  if (!status)
    return 1;
  release(lua_touserdata(L, -1));
  return mj_lua_fail(L, status);
}

mj_str mj_lua_check_str(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TSTRING);
  mj_str str;
  str.ptr = lua_tolstring(L, index, &str.len);
  return str;
}

const char *mj_lua_check_cstring(lua_State *L, int index) {
  mj_str str = mj_lua_check_str(L, index);
  luaL_argcheck(L, !mj_str_has(str, '\0'), index, "holds a NUL byte");
  return str.ptr;
}

const char *mj_lua_opt_cstring(lua_State *L, int index) {
  return luaL_opt(L, mj_lua_check_cstring, index, NULL);
}

lua_Integer mj_lua_check_list(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  lua_Integer count = (lua_Integer)lua_rawlen(L, index);
  if (!count) {
    lua_pushnil(L);
    luaL_argcheck(L, !lua_next(L, index), index, "a list expected, got a table with other keys");
  }
  return count;
}

mj_strs mj_lua_borrow_strs(lua_State *L, int index) {
  index = lua_absindex(L, index);
  size_t count = (size_t)mj_lua_check_list(L, index);
  mj_strs strs = {lua_newuserdatauv(L, count * sizeof(mj_str), 0), count, count};
  for (size_t i = 0; i < count; i++) {
    strs.items[i] = mj_lua_push_item(L, index, (lua_Integer)i + 1);
    lua_pop(L, 1);
  }
  return strs;
}

const char *mj_lua_option(lua_State *L, int index, const char *name) {
  if (lua_isnoneornil(L, index))
    return NULL;
  luaL_checktype(L, index, LUA_TTABLE);
  int type = lua_getfield(L, index, name);
  if (type == LUA_TNIL)
    return NULL;
  if (type != LUA_TSTRING || strlen(lua_tostring(L, -1)) != lua_rawlen(L, -1))
    luaL_argerror(L, index, lua_pushfstring(L, "'%s' must be a string with no NUL byte", name));
  return lua_tostring(L, -1);
}

bool mj_lua_flag(lua_State *L, int index, const char *name) {
  return lua_istable(L, index) && lua_getfield(L, index, name) && lua_toboolean(L, -1);
}

mj_str mj_lua_push_field(lua_State *L, int index, const char *name) {
  return lua_getfield(L, index, name) == LUA_TNIL ? MJ_STR("") : mj_lua_check_str(L, -1);
}

int mj_lua_choice(lua_State *L, int index, const char *name, const char *const *choices) {
  const char *value = mj_lua_option(L, index, name);
  if (!value)
    return -1;
  int count = 0;
  for (; choices[count]; count++)
    if (strcmp(value, choices[count]) == 0)
      return count;
  lua_pushfstring(L, "'%s' is '%s', but must be one of:", name, value);
  for (int i = 0; i < count; i++)
    lua_pushfstring(L, " %s", choices[i]);
  lua_concat(L, count + 1);
  return luaL_argerror(L, index, lua_tostring(L, -1));
}

void mj_lua_set_str(lua_State *L, const char *name, mj_str value) {
  if (!value.len)
    return;
  mj_lua_push_str(L, value);
  lua_setfield(L, -2, name);
}

void mj_lua_set_integer(lua_State *L, const char *name, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, name);
}

int mj_lua_push_warnings(lua_State *L, const mj_warnings *warnings) {
  lua_newtable(L);
  mj_lua_add_warnings(L, warnings);
  return 1;
}

/* A fault of a whole file is placed at its first line, where an editor would open it. */
void mj_lua_add_warnings(lua_State *L, const mj_warnings *warnings) {
  for (size_t i = 0; i < warnings->list.count; i++) {
    mj_warning warning = warnings->list.items[i];
    lua_createtable(L, 0, 3);
    mj_lua_set_str(L, "file", warning.file);
    if (warning.line || warning.file.len)
      mj_lua_set_integer(L, "line", warning.line ? (lua_Integer)warning.line : 1);
    mj_lua_set_str(L, "message", warning.message);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
}
