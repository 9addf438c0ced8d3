/* Reading records, and ordering and choosing among the stored ones. */
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "lua/functions.h"
#include "records/records.h"

static void release_matter(void *payload) {
  mj_front_matter_free(payload);
}

/* Records name the same paths again and again. Lua would hash each anew, and copy a long one, so
 * the table at `seen` keeps the last string that fell on each of its slots. */
static void push_item(lua_State *L, mj_str item, int seen) {
  enum { SLOT_BITS = 16, LONGEST_KEPT = 200 };
  lua_Integer slot = (lua_Integer)(mj_hash(item) >> (64 - SLOT_BITS));
  mj_str kept;
  lua_rawgeti(L, seen, slot);
  kept.ptr = lua_tolstring(L, -1, &kept.len);
  if (kept.ptr && mj_str_equal(kept, item))
    return;
  lua_pop(L, 1);
  mj_lua_push_str(L, item);
  if (item.len <= LONGEST_KEPT) {
    lua_pushvalue(L, -1);
    lua_rawseti(L, seen, slot);
  }
}

/* For nested YAML, it calls the function at `read_nested`. */
static void push_value(lua_State *L, const mj_front_matter *matter, const mj_entry *entry,
                       int read_nested, int seen) {
  if (entry->kind == MJ_ENTRY_LIST) {
    mj_lua_new_list(L, entry->item_count);
    for (size_t i = 0; i < entry->item_count; i++) {
      push_item(L, matter->items.items[entry->first_item + i], seen);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
  } else if (entry->kind == MJ_ENTRY_NESTED) {
    lua_pushvalue(L, read_nested);
    mj_lua_push_str(L, entry->key);
    mj_lua_push_str(L, entry->yaml);
    mj_lua_push_str(L, entry->value);
    lua_call(L, 3, 1);
  } else {
    mj_lua_push_str(L, entry->value);
  }
}

static int parse(lua_State *L) {
  enum { TEXT = 1, READ_NESTED, SEEN, MATTER, FIELDS, COMMENTS };
  mj_str text = mj_lua_check_str(L, TEXT);
  luaL_checktype(L, SEEN, LUA_TTABLE);
  lua_settop(L, SEEN);
  mj_front_matter *matter = mj_lua_temporary(L, sizeof(mj_front_matter), release_matter);
  MJ_LUA_TRY(L, mj_front_matter_read(matter, text));
  lua_createtable(L, 0, (int)matter->entries.count);
  lua_newtable(L);
  for (size_t i = 0; i < matter->entries.count; i++) {
    const mj_entry *entry = &matter->entries.items[i];
    mj_lua_push_str(L, entry->key);
    lua_pushvalue(L, -1);
    bool is_comment = entry->kind == MJ_ENTRY_COMMENT;
    if (lua_rawget(L, is_comment ? COMMENTS : FIELDS) == LUA_TNIL) {
      lua_pop(L, 1);
      if (is_comment)
        lua_newtable(L);
      else
        push_value(L, matter, entry, READ_NESTED, SEEN);
      lua_pushvalue(L, -1);
      lua_insert(L, -3);
      lua_rawset(L, is_comment ? COMMENTS : FIELDS);
    }
    if (is_comment) {
      mj_lua_push_str(L, entry->value);
      lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    lua_settop(L, COMMENTS);
  }
  mj_lua_push_str(L, matter->body);
  long long seconds;
  if (!mj_front_matter_time(&seconds, matter))
    return 3;
  lua_pushinteger(L, seconds);
  return 4;
}

/* Its strings are borrowed from the tables that the binding was given. */
typedef struct {
  mj_wanted wanted;
  MJ_VEC(mj_skimmed) files;
} search;

static void release(void *payload) {
  search *self = payload;
  mj_map_free(&self->wanted.words);
  for (size_t i = 0; i < self->files.count; i++)
    mj_buf_free(&self->files.items[i].brief);
  free(self->files.items);
}

static void borrow_wanted(lua_State *L, mj_wanted *wanted, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  wanted->branch = mj_lua_push_field(L, index, "branch");
  wanted->is_brief = mj_lua_flag(L, index, "brief");
  lua_getfield(L, index, "limit");
  wanted->limit = (size_t)luaL_checkinteger(L, -1);
  lua_getfield(L, index, "values");
  wanted->values = mj_lua_borrow_strs(L, -1);
  lua_getfield(L, index, "paths");
  wanted->paths = mj_lua_borrow_strs(L, -1);
  lua_getfield(L, index, "words");
  mj_strs words = mj_lua_borrow_strs(L, -1);
  for (size_t i = 0; i < words.count; i++)
    mj_lua_must(L, mj_map_put(&wanted->words, words.items[i], wanted));
}

/* Asks the function at `index` for the time of a file. False where it has none. */
static bool ask_time(lua_State *L, int index, mj_skimmed *file) {
  lua_pushvalue(L, index);
  lua_pushinteger(L, (lua_Integer)file->position);
  lua_call(L, 1, 1);
  int has_time;
  file->seconds = lua_tonumberx(L, -1, &has_time);
  lua_pop(L, 1);
  return has_time;
}

static int skim(lua_State *L) {
  enum { ROOT = 1, PATHS, WANTED, TIME_OF };
  const char *root = mj_lua_check_cstring(L, ROOT);
  lua_Integer count = mj_lua_check_list(L, PATHS);
  luaL_checktype(L, TIME_OF, LUA_TFUNCTION);
  search *self = mj_lua_temporary(L, sizeof(search), release);
  borrow_wanted(L, &self->wanted, WANTED);
  for (lua_Integer n = 1; n <= count; n++) {
    mj_skimmed file = {.path = mj_lua_push_item(L, PATHS, n), .position = (size_t)n};
    MJ_LUA_TRY(L, MJ_PUSH(&self->files, file));
    lua_pop(L, 1);
  }

  int fd;
  MJ_LUA_TRY(L, mj_directory_open(&fd, AT_FDCWD, root));
  mj_skimmed *files = self->files.items;
  mj_status status = mj_skim(files, self->files.count, fd, &self->wanted);
  close(fd);
  MJ_LUA_TRY(L, status);

  for (size_t i = 0; i < self->files.count; i++)
    if (!files[i].is_dated && !ask_time(L, TIME_OF, &files[i]))
      files[i].may_be_wanted = false;
  MJ_SORT(&self->files, mj_skimmed_order);
  lua_newtable(L);
  for (size_t i = 0; i < self->files.count; i++) {
    if (!files[i].may_be_wanted)
      continue;
    lua_createtable(L, 3, 0);
    lua_pushinteger(L, (lua_Integer)files[i].position);
    lua_rawseti(L, -2, 1);
    if (files[i].brief.count) {
      mj_lua_push_str(L, mj_buf_str(&files[i].brief));
      lua_rawseti(L, -2, 2);
      lua_pushinteger(L, (lua_Integer)files[i].item_count);
      lua_rawseti(L, -2, 3);
    }
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return 1;
}

static int is_older(lua_State *L) {
  mj_skimmed a = {.seconds = luaL_checknumber(L, 1), .path = mj_lua_check_str(L, 2)};
  mj_skimmed b = {.seconds = luaL_checknumber(L, 3), .path = mj_lua_check_str(L, 4)};
  lua_pushboolean(L, mj_skimmed_order(&a, &b) < 0);
  return 1;
}

static int concerns(lua_State *L) {
  enum { ITEMS = 1, PATHS };
  lua_Integer count = mj_lua_check_list(L, ITEMS);
  mj_strs paths = mj_lua_borrow_strs(L, PATHS);
  bool found = false;
  for (lua_Integer n = 1; n <= count && !found; n++) {
    found = mj_item_concerns(mj_lua_push_item(L, ITEMS, n), &paths);
    lua_pop(L, 1);
  }
  lua_pushboolean(L, found);
  return 1;
}

const luaL_Reg mj_lua_record_functions[] = {
    {"concerns", concerns}, {"is_older", is_older}, {"parse", parse}, {"skim", skim}, {NULL, NULL}};
