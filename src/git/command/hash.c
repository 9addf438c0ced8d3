/* Having git hash the files that need its filters. */
#include <stdio.h>

#include "git/command/questions.h"
#include "git/command/run.h"

/* git dies at a file that it cannot hash, and is run again for those after it. A broken filter
 * would have it die at every one. */
enum { MOST_RUNS = 3 };

/* In C's quotes, since a name may hold a newline. */
static mj_status add_line(mj_buf *out, mj_str path) {
  MJ_TRY(mj_buf_add_byte(out, '"'));
  for (size_t i = 0; i < path.len; i++) {
    char escape[sizeof "\\377"];
    if (mj_is_one_of(path.ptr[i], "\"\\\n\r")) {
      snprintf(escape, sizeof escape, "\\%03o", (unsigned char)path.ptr[i]);
      MJ_TRY(mj_buf_add(out, mj_str_of(escape)));
    } else {
      MJ_TRY(mj_buf_add_byte(out, path.ptr[i]));
    }
  }
  return mj_buf_add(out, MJ_STR("\"\n"));
}

/* Moves `*next` past the requests that were answered. */
static mj_status run_once(size_t *next, const mj_hash_request *requests, size_t count,
                          mj_repo *repo) {
  enum { DIED = 128 };
  mj_buf input = {0};
  mj_status status = MJ_OK;
  for (size_t i = *next; !status && i < count; i++)
    status = add_line(&input, requests[i].path);
  mj_process git = {.input = mj_buf_str(&input)};
  if (!status)
    status = MJ_GIT_RUN(&git, repo, DIED, "hash-object", "--stdin-paths");
  mj_str text = mj_buf_str(&git.out);
  for (mj_str line; !status && *next < count && mj_str_next(&line, &text, '\n');)
    *requests[(*next)++].id = mj_id_of_hex(line);
  mj_buf_free(&input);
  return mj_git_done(&git, status);
}

mj_status mj_command_hash(const mj_hash_request *requests, size_t count, mj_repo *repo) {
  for (size_t next = 0, runs = 0; next < count && runs < MOST_RUNS; next++, runs++)
    MJ_TRY(run_once(&next, requests, count, repo));
  return MJ_OK;
}
