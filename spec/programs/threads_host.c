/* threads_host SCRIPT ARG...: runs the script in several Lua states at once, each on its own
 * thread, and closes each state with whatever the script left open. It fails if a script does, or
 * if the process is not left as it was found. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "script.h"

enum { THREADS = 4, ROUNDS = 3, SIGNALS = 32 };

typedef struct {
  int count;
  char **arguments;
  bool ok;
} job;

typedef struct {
  char directory[4096];
  void (*handlers[SIGNALS])(int);
  int free_descriptor;
} process_state;

static void observe(process_state *out) {
  memset(out, 0, sizeof *out);
  if (!getcwd(out->directory, sizeof out->directory))
    out->directory[0] = '\0';
  for (int number = 1; number < SIGNALS; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0)
      out->handlers[number] = action.sa_handler;
  }
  out->free_descriptor = dup(STDERR_FILENO);
  close(out->free_descriptor);
}

static void *run(void *argument) {
  job *self = argument;
  for (int round = 0; self->ok && round < ROUNDS; round++) {
    lua_State *L = luaL_newstate();
    self->ok = L && run_script(L, self->count, self->arguments);
    if (L)
      lua_close(L);
  }
  return NULL;
}

int main(int count, char **arguments) {
  static process_state before, after;
  pthread_t threads[THREADS];
  job jobs[THREADS];
  observe(&before);
  for (int i = 0; i < THREADS; i++) {
    jobs[i] = (job){count - 1, arguments + 1, true};
    if (pthread_create(&threads[i], NULL, run, &jobs[i]) != 0)
      return 1;
  }
  bool ok = true;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    ok &= jobs[i].ok;
  }
  observe(&after);
  bool undisturbed = strcmp(before.directory, after.directory) == 0 &&
                     memcmp(before.handlers, after.handlers, sizeof before.handlers) == 0 &&
                     before.free_descriptor == after.free_descriptor;
  if (!undisturbed)
    fputs("the directory, a signal handler or the open files changed\n", stderr);
  return !(ok && undisturbed);
}
