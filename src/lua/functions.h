/* What each file of bindings offers to the module's tables, and to the other bindings. */
#ifndef MJ_LUA_FUNCTIONS_H
#define MJ_LUA_FUNCTIONS_H

#include <sys/stat.h>

#include "classify/part.h"
#include "lua/binding.h"

int mj_lua_globset(lua_State *L);
int mj_lua_open(lua_State *L);

/* These make up the groups of `_internal`, which lua/meta/internal/ describes. */
extern const luaL_Reg mj_lua_attribute_functions[];
extern const luaL_Reg mj_lua_change_functions[];
extern const luaL_Reg mj_lua_classifier_functions[];
extern const luaL_Reg mj_lua_declaration_functions[];
extern const luaL_Reg mj_lua_file_functions[];
extern const luaL_Reg mj_lua_git_functions[];
extern const luaL_Reg mj_lua_history_functions[];
extern const luaL_Reg mj_lua_line_functions[];
extern const luaL_Reg mj_lua_process_functions[];
extern const luaL_Reg mj_lua_record_functions[];
extern const luaL_Reg mj_lua_resting_functions[];
extern const luaL_Reg mj_lua_sandbox_functions[];
extern const luaL_Reg mj_lua_snapshot_functions[];
extern const luaL_Reg mj_lua_survey_functions[];
extern const luaL_Reg mj_lua_system_functions[];
extern const luaL_Reg mj_lua_text_functions[];
extern const luaL_Reg mj_lua_yaml_functions[];

/* The payload of each is an mj_repo. */
extern const mj_class mj_lua_repo_class, mj_lua_snapshot_class;

/* Where the three functions below find their arguments. Either may be nil. For
 * mj_lua_push_changed, the sources may be a function that returns them. */
enum { MJ_LUA_OPTIONS = 2, MJ_LUA_SOURCES };

/* Compiles the declarations of the commit `at`, or else of the work tree, and then the sources. */
mj_status mj_lua_build_classifier(lua_State *L, mj_classifier *out, mj_repo *snapshot,
                                  const char *at);

/* What a repository's method and the snapshot's binding have in common. */
int mj_lua_push_classifier(lua_State *L, mj_repo *snapshot);
int mj_lua_push_changed(lua_State *L, mj_repo *snapshot, bool for_record);

typedef struct {
  mj_classifier core;
  char fallback_reason[MJ_MESSAGE_SIZE]; /* as the repository had it when the classifier was made */
} mj_lua_classifier;

extern const mj_class mj_lua_classifier_class;

/* Adds the rules of the list of sources at `index`, which may be nil. */
mj_status mj_lua_add_sources(lua_State *L, int index, mj_rules *rules);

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

/* These build a result on top of the stack. Its `files` and `warnings` are the caller's to set. */
void mj_lua_result_start(lua_State *L);
void mj_lua_result_exclude(lua_State *L, mj_str path, mj_verdict verdict);
void mj_lua_result_set_backend(lua_State *L, const char *fallback_reason);

/* One sets `files`, `excluded` and `counts`, and one `changes`. `within` is taken off each path. */
void mj_lua_result_set_parts(lua_State *L, const mj_parted *parted, mj_str within);
void mj_lua_result_set_changes(lua_State *L, const mj_parted *parted, mj_str within);

void mj_lua_push_verdict(lua_State *L, mj_verdict verdict);

/* Adds one to a source's count in the table at `index`. */
void mj_lua_count(lua_State *L, int index, mj_verdict verdict);

#endif
