/* A snapshot's changes, parted into work and generated files. */
#include "classify/find.h"
#include "lua/functions.h"

/* All that one list needs. */
typedef struct {
  mj_found found;
  mj_changes given; /* by the caller, in place of those found */
  mj_parting parting;
  bool files_only;
} listing;

static void release(void *payload) {
  listing *self = payload;
  mj_found_free(&self->found);
  mj_changes_free(&self->given);
  mj_parting_free(&self->parting);
}

static mj_find_options read_uncommitted(lua_State *L, int options, bool for_record) {
  static const char *const modes[] = {"normal", "all", "no", NULL};
  int mode = mj_lua_choice(L, options, "untracked", modes);
  return (mj_find_options){.staged = mj_lua_flag(L, options, "staged"),
                           .untracked = mode < 0 ? MJ_UNTRACKED_NORMAL : (mj_untracked)mode,
                           .follows_config = mode < 0,
                           .for_record = for_record};
}

/* Reads the options that say how much of the list is wanted. */
static mj_status read_extent(listing *self, lua_State *L, int options, mj_repo *snapshot) {
  self->parting.repo = snapshot;
  mj_str prefix = mj_buf_str(&snapshot->prefix);
  self->files_only = mj_lua_flag(L, options, "files_only");
  self->parting.within = mj_lua_flag(L, options, "relative") ? prefix : MJ_STR("");
  if (!lua_istable(L, options) || lua_getfield(L, options, "paths") == LUA_TNIL)
    return MJ_OK;
  luaL_argcheck(L, lua_istable(L, -1), options, "'paths' must be a list of strings");
  int list = lua_gettop(L);
  for (lua_Integer n = 1, count = mj_lua_check_list(L, list); n <= count; n++) {
    luaL_argcheck(L, lua_rawgeti(L, list, n) == LUA_TSTRING, options,
                  "'paths' must be a list of strings");
    MJ_TRY(mj_pathspec_add(&self->parting.paths, mj_buf_str(&snapshot->root), prefix,
                           mj_lua_check_str(L, -1)));
    lua_pop(L, 1);
  }
  return MJ_OK;
}

static void set_files(lua_State *L, const mj_parting *parted) {
  mj_lua_new_list(L, parted->work.count);
  for (size_t i = 0; i < parted->work.count; i++) {
    mj_lua_push_str(L, mj_str_skip(parted->work.items[i].path, parted->within.len));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "files");
}

static void set_changes(lua_State *L, const mj_parting *parted) {
  mj_lua_new_list(L, parted->work.count);
  for (size_t i = 0; i < parted->work.count; i++) {
    const mj_work *work = &parted->work.items[i];
    lua_createtable(L, 0, 2);
    mj_lua_set_str(L, "path", mj_str_skip(work->path, parted->within.len));
    mj_lua_set_str(L, "status", mj_str_of(mj_lua_statuses[work->status]));
    if (work->renamed_from.len)
      mj_lua_set_str(L, "from", mj_str_skip(work->renamed_from, parted->within.len));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "changes");
}

/* Parts the changes, and returns the result. */
static int push_parted(lua_State *L, listing *self, const mj_changes *changes, bool has_base) {
  mj_parting *parted = &self->parting;
  MJ_LUA_TRY(L, mj_part(parted, changes));
  mj_lua_result_start(L, parted->repo->fallback_reason);
  set_files(L, parted);
  if (!self->files_only)
    set_changes(L, parted);
  for (size_t i = 0; i < parted->excluded.count; i++) {
    const mj_exclusion *exclusion = &parted->excluded.items[i];
    mj_lua_result_exclude(L, mj_str_skip(exclusion->path, parted->within.len), exclusion->verdict);
  }
  mj_lua_push_warnings(L, &parted->classifier->rules.warnings);
  mj_lua_add_warnings(L, &self->found.uncommitted.warnings);
  mj_lua_add_warnings(L, &self->found.since_base.warnings);
  mj_lua_add_warnings(L, &parted->warnings);
  lua_setfield(L, -2, "warnings");
  if (parted->dirty) {
    lua_pushboolean(L, parted->dirty->list.count > 0);
    lua_setfield(L, -2, "dirty");
  }
  if (has_base)
    mj_lua_set_str(L, "base", mj_str_of(parted->base.hex[0] ? parted->base.hex : "NONE"));
  mj_lua_set_str(L, "to", mj_str_of(self->found.to.hex));
  return 1;
}

int mj_lua_push_changed(lua_State *L, mj_repo *snapshot, bool for_record) {
  mj_find_options options = read_uncommitted(L, MJ_LUA_OPTIONS, for_record);
  options.since = mj_lua_option(L, MJ_LUA_OPTIONS, "since");
  options.to = mj_lua_option(L, MJ_LUA_OPTIONS, "to");
  options.direct = mj_lua_flag(L, MJ_LUA_OPTIONS, "direct");
  listing *self = mj_lua_temporary(L, sizeof *self, release);
  mj_found *found = &self->found;
  MJ_LUA_TRY(L, read_extent(self, L, MJ_LUA_OPTIONS, snapshot));
  MJ_LUA_TRY(L, mj_find_changes(found, snapshot, options));

  /* The sources may read HEAD, so they wait until the status has settled which commit that is. */
  if (lua_isfunction(L, MJ_LUA_SOURCES)) {
    lua_pushvalue(L, MJ_LUA_SOURCES);
    lua_call(L, 0, 1);
    lua_replace(L, MJ_LUA_SOURCES);
  }
  mj_classifier *used = self->parting.classifier = mj_lua_new(L, &mj_lua_classifier_class);
  lua_toclose(L, -1);
  MJ_LUA_TRY(L, mj_lua_build_classifier(L, used, snapshot, options.to ? &found->to : NULL));

  self->parting.base = found->base;
  self->parting.dirty = options.staged || options.to ? NULL : &found->uncommitted;
  return push_parted(L, self, options.since ? &found->since_base : &found->uncommitted,
                     options.since);
}

static int changed(lua_State *L) {
  lua_settop(L, MJ_LUA_SOURCES);
  return mj_lua_push_changed(L, mj_lua_self(L), mj_lua_flag(L, MJ_LUA_OPTIONS, "for_record"));
}

static int status(lua_State *L) {
  lua_settop(L, MJ_LUA_OPTIONS);
  bool for_record = mj_lua_flag(L, MJ_LUA_OPTIONS, "for_record");
  mj_find_options options = read_uncommitted(L, MJ_LUA_OPTIONS, for_record);
  listing *self = mj_lua_temporary(L, sizeof(listing), release);
  MJ_LUA_TRY(L, mj_find_changes(&self->found, mj_lua_self(L), options));
  mj_lua_push_changes(L, &self->found.uncommitted);
  return 1;
}

/* What `since` adds is work, whatever the caller says of it. */
static mj_status leave_out(listing *self, mj_str path, const mj_rule *rule) {
  bool is_added = mj_changes_find(&self->found.since_base, path) != NULL;
  return path.len && !is_added ? mj_map_put(&self->parting.left_out, path, (void *)rule) : MJ_OK;
}

static mj_status read_given(listing *self, lua_State *L, int list, int convert) {
  static const char *const reasons[] = {"merged-in", "baseline", "others", NULL};
  static const mj_source sources[] = {{.name = {"merged-in", sizeof "merged-in" - 1}},
                                      {.name = {"baseline", sizeof "baseline" - 1}},
                                      {.name = {"others", sizeof "others" - 1}}};
  static const mj_rule rules[] = {
      {.source = &sources[0]}, {.source = &sources[1]}, {.source = &sources[2]}};
  int top = lua_gettop(L);
  for (lua_Integer n = 1, count = mj_lua_check_list(L, list); n <= count; n++) {
    lua_rawgeti(L, list, n);
    if (lua_isfunction(L, convert)) {
      lua_pushvalue(L, convert);
      lua_insert(L, -2);
      lua_call(L, 1, 1);
    }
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
  mj_id given = self->parting.base = base ? mj_id_of_hex(mj_str_of(base)) : self->found.base;
  if (!since)
    return MJ_OK;
  MJ_TRY(mj_find_committed(&self->found, snapshot, since, self->found.base));
  return mj_repo_merge_base(&self->parting.base, snapshot, &given, &self->found.base);
}

static int part(lua_State *L) {
  enum { SELF = 1, CLASSIFIER, CHANGES, OPTIONS, CONVERT };
  lua_settop(L, CONVERT);
  mj_repo *snapshot = mj_lua_self(L);
  const char *base = mj_lua_option(L, OPTIONS, "base");
  const char *since = mj_lua_option(L, OPTIONS, "since");
  listing *self = mj_lua_temporary(L, sizeof *self, release);
  self->parting.classifier = mj_lua_check_object(L, CLASSIFIER, &mj_lua_classifier_class);
  MJ_LUA_TRY(L, read_extent(self, L, OPTIONS, snapshot));
  MJ_LUA_TRY(L, mj_find_changes(&self->found, snapshot, read_uncommitted(L, OPTIONS, true)));
  MJ_LUA_TRY(L, find_base(self, snapshot, base, since));
  MJ_LUA_TRY(L, read_given(self, L, CHANGES, CONVERT));
  if (since)
    MJ_LUA_TRY(L, mj_found_add_later(&self->found, &self->given));

  self->parting.dirty = &self->found.uncommitted;
  return push_parted(L, self, since ? &self->found.since_base : &self->given, base || since);
}

const luaL_Reg mj_lua_change_methods[] = {
    {"changed", changed}, {"part", part}, {"status", status}, {NULL, NULL}};
