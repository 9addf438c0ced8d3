/* What all bindings share. Any Lua call may raise, so C memory is always owned by a userdata first:
 * nothing leaks when an error jumps past a binding. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "base/warnings.h"

/* A kind of userdata. Its payload starts zeroed, and `release` must accept that. */
typedef struct {
  const char *name;
  size_t size;
  void (*release)(void *payload);
  const luaL_Reg *methods[6]; /* lists of them, up to a NULL; close, __close and __gc are added */
} mj_class;

/* Pushes an object and returns its payload. */
void *mj_lua_new(lua_State *L, const mj_class *class);

/* Pushes zeroed memory, which `end` releases when the running binding returns. */
void *mj_lua_temporary(lua_State *L, size_t size, void (*end)(void *payload));
mj_buf *mj_lua_temporary_buf(lua_State *L);

/* In a method, the payload of its object, which is open. */
void *mj_lua_self(lua_State *L);

/* The payload of the argument at `index`. It raises unless that is an open object of the class. */
void *mj_lua_check_object(lua_State *L, int index, const mj_class *class);

/* Returns nil, message, code. */
int mj_lua_fail(lua_State *L, mj_status failure);

/* Each returns as mj_lua_fail does after a failure. Otherwise it returns true, the text, or the new
 * object on top, which a failure closes. */
int mj_lua_return_true(lua_State *L, mj_status status);
int mj_lua_return_text(lua_State *L, mj_status status, const mj_buf *text);
int mj_lua_return_object(lua_State *L, mj_status status);

#define MJ_LUA_TRY(L, call)              \
  do {                                   \
    mj_status failure_ = (call);         \
    if (failure_)                        \
      return mj_lua_fail((L), failure_); \
  } while (0)

/* Raises on a failure. For bindings that can only run out of memory, and whose nil is an answer. */
static inline void mj_lua_must(lua_State *L, mj_status status) {
  if (status)
    luaL_error(L, "%s", mj_error_message());
}

/* Each raises for any other type, numbers too, and a C string for a NUL byte. */
mj_str mj_lua_check_str(lua_State *L, int index);
const char *mj_lua_check_cstring(lua_State *L, int index);
const char *mj_lua_opt_cstring(lua_State *L, int index);

/* The length of the list at `index`. A table with keys but no items is a mistake, and raises. */
lua_Integer mj_lua_check_list(lua_State *L, int index);

/* Pushes item `n` of the list at `index`, and raises unless it is a string. */
static inline mj_str mj_lua_push_item(lua_State *L, int index, lua_Integer n) {
  if (lua_rawgeti(L, index, n) != LUA_TSTRING)
    luaL_argerror(L, index,
                  lua_pushfstring(L, "item %I: string expected, got %s", n, luaL_typename(L, -1)));
  mj_str item;
  item.ptr = lua_tolstring(L, -1, &item.len);
  return item;
}

/* The strings of the list at `index`. They live as long as that list, and the array as long as the
 * value that this leaves on the stack. */
mj_strs mj_lua_borrow_strs(lua_State *L, int index);

/* A string field of the optional table at `index`, or NULL. It is left on the stack. */
const char *mj_lua_option(lua_State *L, int index, const char *name);

/* Whether a field of the optional table at `index` is true. It is left on the stack. */
bool mj_lua_flag(lua_State *L, int index, const char *name);

/* Pushes a field that is a string or nil, and returns it. Nil gives an empty string. */
mj_str mj_lua_push_field(lua_State *L, int index, const char *name);

/* The place of a string field's value among `choices`, which end in NULL; -1 where it is absent. */
int mj_lua_choice(lua_State *L, int index, const char *name, const char *const *choices);

static inline void mj_lua_push_str(lua_State *L, mj_str str) {
  lua_pushlstring(L, str.ptr, str.len);
}

/* Each sets a field of the table on top. An empty string is left out. */
void mj_lua_set_str(lua_State *L, const char *name, mj_str value);
void mj_lua_set_integer(lua_State *L, const char *name, lua_Integer value);

/* Pushes an empty list that has room for `count` items. */
static inline void mj_lua_new_list(lua_State *L, size_t count) {
  lua_createtable(L, count < INT32_MAX ? (int)count : 0, 0);
}

/* Pushes a list of { file, line, message } tables, or appends them to the list on top. */
int mj_lua_push_warnings(lua_State *L, const mj_warnings *warnings);
void mj_lua_add_warnings(lua_State *L, const mj_warnings *warnings);
