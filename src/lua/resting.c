/* The dirty files that are as they were at the last look, told from the rest with no Lua value for
 * any of them. Their rows, "STAMP,COMMITTED,HELD,\tPATH\0", are in the order of the paths. */
#include <stdio.h>

#include "classify/find.h"
#include "lua/functions.h"

typedef struct {
  mj_found found;
  mj_changes staged;
  mj_buf absolute, resting, woken;
} sifting;

static void release(void *payload) {
  sifting *self = payload;
  mj_found_free(&self->found);
  mj_changes_free(&self->staged);
  mj_buf_free(&self->absolute);
  mj_buf_free(&self->resting);
  mj_buf_free(&self->woken);
}

static mj_str path_of(mj_str row) {
  mj_str fields;
  mj_str_next(&fields, &row, '\t');
  return row;
}

/* Takes a field that spells `side` off the row. */
static bool take_side(mj_str *row, mj_side side) {
  char field[sizeof "100644 ," + sizeof side.id.hex] = ",";
  if (side.mode && side.id.hex[0])
    snprintf(field, sizeof field, "%06o %s,", (unsigned)side.mode & 0777777U, side.id.hex);
  return mj_str_take(row, mj_str_of(field));
}

/* To stage a file as it is, or to take that back, changes nothing that a look is for. */
static bool still_holds(mj_str row, const char *file, const mj_change *dirty,
                        const mj_change *staged) {
  struct stat info;
  char stamp[MJ_LUA_STAMP_SIZE];
  return lstat(file, &info) == 0 && mj_str_take(&row, mj_lua_stamp(stamp, &info)) &&
         mj_str_take(&row, MJ_STR(",")) && take_side(&row, mj_rename_arrival(dirty).before) &&
         (!staged || take_side(&row, staged->after));
}

/* The change of a path, or NULL. `at` moves on through the list, as the paths come in order. */
static mj_change *next_change(mj_changes *changes, size_t *at, mj_str path) {
  for (; *at < changes->list.count; ++*at) {
    int order = mj_str_compare(changes->list.items[*at].path, path);
    if (order >= 0)
      return order ? NULL : &changes->list.items[(*at)++];
  }
  return NULL;
}

/* Of a change whose file rests, only the old name of a rename is left. Any other has no path. */
static mj_status sift_rows(sifting *self, mj_str root, mj_str rows) {
  size_t dirty_at = 0, staged_at = 0;
  for (mj_str row; mj_str_next(&row, &rows, '\0');) {
    mj_change *dirty = next_change(&self->found.uncommitted, &dirty_at, path_of(row));
    mj_change *staged = next_change(&self->staged, &staged_at, path_of(row));
    MJ_TRY(MJ_BUF_SET(&self->absolute, root, MJ_STR("/"), path_of(row)));
    bool rests = dirty && still_holds(row, self->absolute.items, dirty, staged);
    MJ_TRY(mj_buf_add(rests ? &self->resting : &self->woken, (mj_str){row.ptr, row.len + 1}));
    if (rests)
      *dirty = mj_rename_removal(dirty);
    if (rests && staged)
      *staged = mj_rename_removal(staged);
  }
  return MJ_OK;
}

static void push_awake(lua_State *L, mj_changes *changes) {
  size_t awake = 0;
  for (size_t i = 0; i < changes->list.count; i++)
    if (changes->list.items[i].path.len)
      changes->list.items[awake++] = changes->list.items[i];
  changes->list.count = awake;
  mj_lua_push_changes(L, changes);
}

static int sift(lua_State *L) {
  mj_repo *repo = mj_lua_check_object(L, 1, &mj_lua_snapshot_class);
  mj_str rows = mj_lua_check_str(L, 2);
  sifting *self = mj_lua_temporary(L, sizeof(sifting), release);
  mj_find_options every_file = {.untracked = MJ_UNTRACKED_ALL};
  MJ_LUA_TRY(L, mj_find_changes(&self->found, repo, every_file));
  MJ_LUA_TRY(L, mj_repo_staged(&self->staged, repo));
  MJ_LUA_TRY(L, sift_rows(self, mj_buf_str(&repo->root), rows));
  lua_newtable(L);
  push_awake(L, &self->found.uncommitted);
  lua_setfield(L, -2, "status");
  push_awake(L, &self->staged);
  lua_setfield(L, -2, "staged");
  mj_lua_set_str(L, "woken", mj_buf_str(&self->woken));
  mj_lua_set_str(L, "resting", self->woken.count ? mj_buf_str(&self->resting) : MJ_STR(""));
  return 1;
}

static int find(lua_State *L) {
  mj_str rows = mj_lua_check_str(L, 1), path = mj_lua_check_str(L, 2);
  while (rows.len) {
    size_t start = rows.len / 2;
    while (start && rows.ptr[start - 1])
      start--;
    mj_str row = {0}, later = mj_str_skip(rows, start);
    mj_str_next(&row, &later, '\0');
    int order = mj_str_compare(path, path_of(row));
    if (!order) {
      mj_lua_push_str(L, row);
      return 1;
    }
    rows = order < 0 ? mj_str_first(rows, start) : later;
  }
  return 0;
}

const luaL_Reg mj_lua_resting_functions[] = {{"find", find}, {"sift", sift}, {NULL, NULL}};
