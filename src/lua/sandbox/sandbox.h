/* A repository's extension runs in a Lua state of its own, the guest, which is made for one call
 * and has its own allocator and deadline. Only copies of values pass between it and the host. */
#pragma once

#include "lua/binding.h"

#define MJ_SANDBOX_MEMORY ((size_t)256 << 20)

typedef struct {
  lua_State *host, *guest;
  lua_State *lent; /* a thread of the host whose stack holds the functions lent to the guest */
  int arguments;   /* how many the extension's function is to get */
  int host_top;    /* what is above it on the host's stack belongs to the latest lent call */
  size_t used;
  double deadline;
  bool expired;
  int line; /* where the guest last raised an error */
} mj_sandbox;

static inline mj_sandbox *mj_sandbox_of(lua_State *guest) {
  void *sandbox;
  lua_getallocf(guest, &sandbox);
  return sandbox;
}

/* An empty state with MJ_SANDBOX_MEMORY to use and `seconds` to run, or NULL. */
lua_State *mj_sandbox_new_guest(mj_sandbox *sandbox, double seconds);

/* Raises in the guest once its time is up. */
void mj_sandbox_check_time(lua_State *guest);

/* Gives the guest the part of the standard library that is safe. */
void mj_sandbox_open_library(lua_State *guest);

/* Each takes the arguments of the string function that it is named for, and raises if that
 * function could not finish in the time that is left. */
void mj_sandbox_rehearse_find(lua_State *guest);
void mj_sandbox_rehearse_match(lua_State *guest);
void mj_sandbox_rehearse_gmatch(lua_State *guest);
void mj_sandbox_rehearse_gsub(lua_State *guest);

/* Pushes copies of `count` values, from index `first` of one state, on the other. It raises only
 * in `to`, which must be the one that is running: an error in `from` would jump over its frames.
 *
 * A function of the host becomes one that calls it. A function of the guest becomes one that
 * returns the line where it was defined. */
void mj_sandbox_copy(mj_sandbox *sandbox, lua_State *to, lua_State *from, int first, int count);
