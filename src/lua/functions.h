/* What each file of bindings offers to the module's tables, and to the other bindings. */
#pragma once

#include <sys/stat.h>

#include "classify/part.h"
#include "lua/binding.h"

int mj_lua_globset(lua_State *L);
int mj_lua_open(lua_State *L);

/* These make up `_internal`, which lua/meta/internal/ describes: its groups, and a snapshot's
 * methods. */
extern const luaL_Reg mj_lua_file_functions[];
extern const luaL_Reg mj_lua_line_functions[];
extern const luaL_Reg mj_lua_process_functions[];
extern const luaL_Reg mj_lua_record_functions[];
extern const luaL_Reg mj_lua_resting_functions[];
extern const luaL_Reg mj_lua_sandbox_functions[];
extern const luaL_Reg mj_lua_survey_functions[];
extern const luaL_Reg mj_lua_system_functions[];
extern const luaL_Reg mj_lua_text_functions[];
extern const luaL_Reg mj_lua_yaml_functions[];
extern const luaL_Reg mj_lua_attribute_methods[];
extern const luaL_Reg mj_lua_change_methods[];
extern const luaL_Reg mj_lua_declaration_methods[];
extern const luaL_Reg mj_lua_git_methods[];
extern const luaL_Reg mj_lua_history_methods[];
int mj_lua_add_classifier_warnings(lua_State *L);
int mj_lua_snapshot(lua_State *L);

/* The payload of the first two is an mj_repo, and of the third an mj_classifier. */
extern const mj_class mj_lua_repo_class, mj_lua_snapshot_class, mj_lua_classifier_class;

/* Where the three functions below find their arguments. Either may be nil. For
 * mj_lua_push_changed, the sources may be a function that returns them. */
enum { MJ_LUA_OPTIONS = 2, MJ_LUA_SOURCES };

/* Compiles the declarations of `commit`, or else of the work tree, and then the sources. */
mj_status mj_lua_build_classifier(lua_State *L, mj_classifier *out, mj_repo *snapshot,
                                  const mj_id *commit);

/* What a repository's method and the snapshot's binding have in common. */
int mj_lua_push_classifier(lua_State *L, mj_repo *snapshot);
int mj_lua_push_changed(lua_State *L, mj_repo *snapshot, bool for_record);

/* The list of strings at `index`, ending in NULL. It borrows them, and is left on the stack. */
const char *const *mj_lua_check_vector(lua_State *L, int index);

/* What changes whenever a file does, as lua/meta/internal/survey.lua describes it. */
enum { MJ_LUA_STAMP_SIZE = 128 };
mj_str mj_lua_stamp(char room[MJ_LUA_STAMP_SIZE], const struct stat *info);

/* The names of mj_change_status, ending in NULL. */
extern const char *const mj_lua_statuses[];

/* Nil where the path is absent, or its id is not known. */
void mj_lua_push_side(lua_State *L, const mj_side *side);
void mj_lua_push_changes(lua_State *L, const mj_changes *changes);

/* The change in the table at `index`. It borrows from strings that are left on the stack. */
mj_change mj_lua_check_change(lua_State *L, int index);

/* Pushes a result with no exclusions. Its `files` and `warnings` are the caller's to set. */
void mj_lua_result_start(lua_State *L, const char *fallback_reason);

/* Adds an exclusion to the result on top, and counts it. */
void mj_lua_result_exclude(lua_State *L, mj_str path, mj_verdict verdict);
