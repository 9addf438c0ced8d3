/* allocation_host SCRIPT ARG...: the script returns a function. It is called again and again, each
 * time in a copy of the process, with the next allocation made to fail: Lua's and the module's,
 * which is linked in with malloc and its kin wrapped. It may raise an error that speaks of memory,
 * but no other, and it may not crash, hang, leak, or return false. Prints how many allocations were
 * made to fail. */
#include <fcntl.h>
#include <git2.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "script.h"

enum { SURVIVED, WENT_WRONG, NEVER_FAILED = 3, FIRST_DESCRIPTOR = 3, DESCRIPTORS = 64 };
enum { SECONDS_FOR_A_TRY = 60 };

int luaopen_mjchanged(lua_State *L);

static atomic_long allocations, live_blocks;
static long first_failure, failures; /* none while `failures` is 0 */

static bool must_fail(void) {
  long number = allocations++;
  return number >= first_failure && number - first_failure < failures;
}

static void *counted(void *block) {
  live_blocks += block != NULL;
  return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
  return must_fail() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
  return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
  return !block ? __wrap_malloc(size) : must_fail() ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block) {
  live_blocks -= block != NULL;
  __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  (void)context;
  (void)old_size;
  if (!new_size) {
    __wrap_free(block);
    return NULL;
  }
  void *resized = __wrap_realloc(block, new_size);
  if (!resized && failures == 1)
    failures = 2; /* Lua tries again after collecting */
  return resized;
}

static int open_descriptors(void) {
  int count = 0;
  for (int fd = FIRST_DESCRIPTOR; fd < DESCRIPTORS; fd++)
    count += fcntl(fd, F_GETFD) != -1;
  return count;
}

static int try_once(lua_State *L, long at, long how_many) {
  alarm(SECONDS_FOR_A_TRY);
  int descriptors = open_descriptors();
  allocations = 0;
  first_failure = at;
  failures = how_many;
  bool raised = lua_pcall(L, 0, 1, 0) != LUA_OK;
  bool failed = allocations > at;
  failures = 0;
  const char *fault = lua_toboolean(L, -1) ? NULL : "a wrong answer";
  if (raised) {
    const char *message = luaL_tolstring(L, -1, NULL);
    fault = failed && strstr(message, "memory") ? NULL : message;
  }
  if (!fault) {
    lua_close(L);
    fault = live_blocks ? "a leak" : open_descriptors() != descriptors ? "a file left open" : NULL;
  }
  if (fault)
    fprintf(stderr, "%s\n", fault);
  return fault ? WENT_WRONG : failed ? SURVIVED : NEVER_FAILED;
}

/* Returns how many allocations there were, or -1. */
static long sweep(lua_State *L, long how_many) {
  for (long at = 0;; at++) {
    pid_t child = fork();
    if (!child)
      exit(try_once(L, at, how_many));
    int state;
    if (child < 0 || waitpid(child, &state, 0) < 0)
      return -1;
    if (WIFEXITED(state) && WEXITSTATUS(state) == NEVER_FAILED)
      return at;
    if (!WIFEXITED(state) || WEXITSTATUS(state) != SURVIVED) {
      fprintf(stderr, "with %ld failures from allocation %ld (wait status %d)\n", how_many, at,
              state);
      return -1;
    }
  }
}

/* Fails one alone, since a second failure could hide that the first was ignored; and, in another
 * process meanwhile, all from that one on. */
static long sweep_both_ways(lua_State *L) {
  pid_t other = fork();
  if (!other)
    _exit(sweep(L, 1) < 0);
  long count = other < 0 ? -1 : sweep(L, 1L << 30);
  int state;
  return other > 0 && waitpid(other, &state, 0) == other && state == 0 ? count : -1;
}

int main(int count, char **arguments) {
  git_libgit2_init(); /* once, not in every copy */
#if LUA_VERSION_NUM >= 505
  lua_State *L = lua_newstate(allocate, NULL, 0);
#else
  lua_State *L = lua_newstate(allocate, NULL);
#endif
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(L, luaopen_mjchanged);
  lua_setfield(L, -2, "mjchanged");
  if (count < 2 || !run_script(L, count - 1, arguments + 1))
    return 1;
  long swept = sweep_both_ways(L);
  printf("%ld\n", swept);
  lua_close(L);
  git_libgit2_shutdown();
  return swept < 0;
}
