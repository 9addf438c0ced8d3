/* Having git hash the files that need its filters. */
#include "git/command/run.h"

/* git dies at a file that it cannot hash, and is run again for those after it. A broken filter
 * would have it die at every one. */
enum { MOST_RUNS = 3 };

/* In C's quotes, since a name may hold a newline. */
static mj_status add_line(mj_buf *out, mj_str path) {
  MJ_TRY(mj_buf_add_byte(out, '"'));
  for (size_t i = 0; i < path.len; i++) {
    if (mj_is_one_of(path.ptr[i], "\"\\\n"))
      MJ_TRY(mj_buf_add_byte(out, '\\'));
    MJ_TRY(path.ptr[i] == '\n' ? mj_buf_add_byte(out, 'n') : mj_buf_add_byte(out, path.ptr[i]));
  }
  return mj_buf_add(out, MJ_STR("\"\n"));
}

mj_status mj_command_hash(const mj_hash_request *requests, size_t count, mj_repo *repo) {
  MJ_SCOPED(mj_buf) input = {0};
  for (size_t next = 0, runs = 0; next < count && runs < MOST_RUNS; next++, runs++) {
    input.count = 0;
    for (size_t i = next; i < count; i++)
      MJ_TRY(add_line(&input, requests[i].path));
    mj_str text;
    MJ_TRY(mj_git_run(&text, repo, mj_buf_str(&input), MJ_GIT_DIED,
                      MJ_GIT(repo->root.items, "hash-object", "--stdin-paths")));
    for (mj_str line; next < count && mj_str_next(&line, &text, '\n');)
      *requests[next++].id = mj_id_of_hex(line);
  }
  return MJ_OK;
}
