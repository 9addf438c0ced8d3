/* A snapshot's changes, parted into work and generated files. */
#include "classify/find.h"
#include "lua/functions.h"

/* All that one list needs. */
typedef struct {
  mj_found found;
  mj_changes given; /* by the caller, in place of those found */
  mj_map left_out;
  mj_pathspec paths;
  mj_part_options options;
  mj_parted parted;
  bool files_only;
} listing;

static void release(void *payload) {
  listing *self = payload;
  mj_found_free(&self->found);
  mj_changes_free(&self->given);
  mj_map_free(&self->left_out);
  mj_pathspec_free(&self->paths);
  mj_parted_free(&self->parted);
}

static listing *new_listing(lua_State *L) {
  static const mj_class class = {"mjchanged.listing", sizeof(listing), release, NULL};
  listing *self = mj_lua_temporary(L, &class);
  self->options = (mj_part_options){.paths = &self->paths, .left_out = &self->left_out};
  return self;
}

static mj_find_options read_untracked(lua_State *L, int options, bool for_record) {
  static const char *const modes[] = {"normal", "all", "no", NULL};
  int mode = mj_lua_choice(L, options, "untracked", modes);
  if (mode >= 0)
    return (mj_find_options){.untracked = (mj_untracked)mode};
  return (mj_find_options){.follows_config = true, .for_record = for_record};
}

/* The options that say how much of the list is wanted. */
static mj_status read_extent(listing *self, lua_State *L, int options, const mj_repo *snapshot) {
  mj_str prefix = mj_buf_str(&snapshot->prefix);
  self->files_only = mj_lua_flag(L, options, "files_only");
  self->options.within = mj_lua_flag(L, options, "relative") ? prefix : MJ_STR("");
  if (!lua_istable(L, options) || lua_getfield(L, options, "paths") == LUA_TNIL)
    return MJ_OK;
  luaL_argcheck(L, lua_istable(L, -1), options, "'paths' must be a list of strings");
  int list = lua_gettop(L);
  for (lua_Integer n = 1, count = mj_lua_check_list(L, list); n <= count; n++) {
    luaL_argcheck(L, lua_rawgeti(L, list, n) == LUA_TSTRING, options,
                  "'paths' must be a list of strings");
    MJ_TRY(mj_pathspec_add(&self->paths, mj_buf_str(&snapshot->root), prefix,
                           mj_lua_check_str(L, -1)));
    lua_pop(L, 1);
  }
  return MJ_OK;
}

/* Here and below, `within` bytes are taken off each path. */
static void set_files(lua_State *L, const mj_parted *parted, size_t within) {
  mj_lua_new_list(L, parted->work.count);
  for (size_t i = 0; i < parted->work.count; i++) {
    mj_lua_push_str(L, mj_str_skip(parted->work.items[i].path, within));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "files");
}

static void set_changes(lua_State *L, const mj_parted *parted, size_t within) {
  mj_lua_new_list(L, parted->work.count);
  for (size_t i = 0; i < parted->work.count; i++) {
    const mj_work *work = &parted->work.items[i];
    lua_createtable(L, 0, 2);
    mj_lua_set_str(L, "path", mj_str_skip(work->path, within));
    lua_pushstring(L, mj_lua_statuses[work->status]);
    lua_setfield(L, -2, "status");
    if (work->renamed_from.len)
      mj_lua_set_str(L, "from", mj_str_skip(work->renamed_from, within));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "changes");
}

static int push_result(lua_State *L, const listing *self, const mj_classifier *used,
                       const mj_repo *snapshot, bool has_base) {
  const char *base = self->options.base.hex;
  const mj_parted *parted = &self->parted;
  size_t within = self->options.within.len;
  mj_lua_result_start(L, snapshot->fallback_reason);
  set_files(L, parted, within);
  if (!self->files_only)
    set_changes(L, parted, within);
  for (size_t i = 0; i < parted->excluded.count; i++) {
    const mj_exclusion *exclusion = &parted->excluded.items[i];
    mj_lua_result_exclude(L, mj_str_skip(exclusion->path, within), exclusion->verdict);
  }
  mj_lua_push_warnings(L, &used->warnings);
  mj_lua_add_warnings(L, &self->found.uncommitted.warnings);
  mj_lua_add_warnings(L, &self->found.since_base.warnings);
  mj_lua_add_warnings(L, &parted->warnings);
  lua_setfield(L, -2, "warnings");
  if (self->options.dirty) {
    lua_pushboolean(L, self->options.dirty->list.count > 0);
    lua_setfield(L, -2, "dirty");
  }
  if (has_base)
    mj_lua_set_str(L, "base", mj_str_of(*base ? base : "NONE"));
  mj_lua_set_str(L, "to", mj_str_of(self->found.to.hex));
  return 1;
}

int mj_lua_push_changed(lua_State *L, mj_repo *snapshot, bool for_record) {
  mj_find_options options = read_untracked(L, MJ_LUA_OPTIONS, for_record);
  options.since = mj_lua_option(L, MJ_LUA_OPTIONS, "since");
  options.to = mj_lua_option(L, MJ_LUA_OPTIONS, "to");
  options.staged = mj_lua_flag(L, MJ_LUA_OPTIONS, "staged");
  options.direct = mj_lua_flag(L, MJ_LUA_OPTIONS, "direct");
  listing *self = new_listing(L);
  mj_found *found = &self->found;
  MJ_LUA_TRY(L, read_extent(self, L, MJ_LUA_OPTIONS, snapshot));
  MJ_LUA_TRY(L, mj_find_changes(found, snapshot, options));

  /* The sources may read HEAD, so they wait until the status has settled which commit that is. */
  if (lua_isfunction(L, MJ_LUA_SOURCES)) {
    lua_pushvalue(L, MJ_LUA_SOURCES);
    lua_call(L, 0, 1);
    lua_replace(L, MJ_LUA_SOURCES);
  }
  mj_classifier *used = mj_lua_temporary(L, &mj_lua_classifier_class);
  const char *at = options.to ? found->to.hex : NULL;
  MJ_LUA_TRY(L, mj_lua_build_classifier(L, used, snapshot, at));

  self->options.base = found->base;
  self->options.dirty = options.staged || options.to ? NULL : &found->uncommitted;
  const mj_changes *changes = options.since ? &found->since_base : &found->uncommitted;
  MJ_LUA_TRY(L, mj_part(&self->parted, snapshot, used, changes, &self->options));
  return push_result(L, self, used, snapshot, options.since != NULL);
}

static int changed(lua_State *L) {
  lua_settop(L, MJ_LUA_SOURCES);
  return mj_lua_push_changed(L, mj_lua_self(L), mj_lua_flag(L, MJ_LUA_OPTIONS, "for_record"));
}

static int status(lua_State *L) {
  lua_settop(L, MJ_LUA_OPTIONS);
  bool for_record = mj_lua_flag(L, MJ_LUA_OPTIONS, "for_record");
  mj_find_options options = read_untracked(L, MJ_LUA_OPTIONS, for_record);
  mj_found *found = &new_listing(L)->found;
  MJ_LUA_TRY(L, mj_find_changes(found, mj_lua_self(L), options));
  mj_lua_push_changes(L, &found->uncommitted);
  return 1;
}

/* What `since` adds is work, whatever the caller says of it. */
static mj_status leave_out(listing *self, mj_str path, const mj_rule *rule) {
  bool is_added = mj_changes_find(&self->found.since_base, path) != NULL;
  return path.len && !is_added ? mj_map_put(&self->left_out, path, (void *)rule) : MJ_OK;
}

static mj_status read_given(listing *self, lua_State *L, int list) {
  static const char *const reasons[] = {"merged-in", "baseline", "others", NULL};
  static const mj_source sources[] = {{.name = {"merged-in", sizeof "merged-in" - 1}},
                                      {.name = {"baseline", sizeof "baseline" - 1}},
                                      {.name = {"others", sizeof "others" - 1}}};
  static const mj_rule rules[] = {
      {.source = &sources[0]}, {.source = &sources[1]}, {.source = &sources[2]}};
  int top = lua_gettop(L);
  for (lua_Integer n = 1, count = mj_lua_check_list(L, list); n <= count; n++) {
    lua_rawgeti(L, list, n);
    MJ_TRY(mj_changes_add(&self->given, mj_lua_check_change(L, top + 1)));
    const mj_change *change = &self->given.list.items[n - 1];
    int reason = mj_lua_choice(L, top + 1, "left_out", reasons);
    if (reason >= 0) {
      MJ_TRY(leave_out(self, change->path, &rules[reason]));
      MJ_TRY(leave_out(self, change->renamed_from, &rules[reason]));
    }
    lua_settop(L, top);
  }
  return MJ_OK;
}

/* With both a `base` and a `since`, the list counts from the commit that they share. */
static mj_status find_base(listing *self, mj_repo *snapshot, const char *base, const char *since) {
  mj_id given = self->found.base;
  if (base)
    given = mj_id_of_hex(mj_str_of(base));
  self->options.base = given;
  if (!since)
    return MJ_OK;
  MJ_TRY(mj_find_committed(&self->found, snapshot, since, self->found.base));
  return mj_repo_merge_base(&self->options.base, snapshot, &given, &self->found.base);
}

static int part(lua_State *L) {
  enum { SELF = 1, CLASSIFIER, CHANGES, OPTIONS };
  lua_settop(L, OPTIONS);
  mj_repo *snapshot = mj_lua_self(L);
  mj_classifier *used = mj_lua_check_object(L, CLASSIFIER, &mj_lua_classifier_class);
  const char *base = mj_lua_option(L, OPTIONS, "base");
  const char *since = mj_lua_option(L, OPTIONS, "since");
  listing *self = new_listing(L);
  MJ_LUA_TRY(L, read_extent(self, L, OPTIONS, snapshot));
  MJ_LUA_TRY(L, mj_find_changes(&self->found, snapshot, read_untracked(L, OPTIONS, true)));
  MJ_LUA_TRY(L, find_base(self, snapshot, base, since));
  MJ_LUA_TRY(L, read_given(self, L, CHANGES));
  if (since)
    MJ_LUA_TRY(L, mj_found_add_later(&self->found, &self->given));

  self->options.dirty = &self->found.uncommitted;
  const mj_changes *changes = since ? &self->found.since_base : &self->given;
  MJ_LUA_TRY(L, mj_part(&self->parted, snapshot, used, changes, &self->options));
  return push_result(L, self, used, snapshot, base || since);
}

const luaL_Reg mj_lua_change_functions[] = {
    {"changed", changed}, {"part", part}, {"status", status}, {NULL, NULL}};
