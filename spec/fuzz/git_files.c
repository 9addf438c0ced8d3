/* Any bytes in one of git's files must be refused, or be read without a step outside them. The
 * first byte of an input chooses the file, which is written beneath the current directory. */
#include <unistd.h>

#include "base/file.h"
#include "fuzz.h"
#include "git/native/native.h"
#include "git/objects.h"

static char directory[] = "git_files.git";
static const mj_repo repo = {.common_dir = {directory, sizeof directory - 1, sizeof directory}};

static void read_config(const char *path) {
  mj_config config = {0};
  mj_status status = mj_config_file_read(&config, path);
  REQUIRE(status == MJ_OK || status == MJ_UNSUPPORTED);
  mj_config_free(&config);
}

static void read_packed_refs(const char *path) {
  (void)path;
  static const char *const names[] = {"refs/heads/main", "refs/heads/"};
  for (size_t i = 0; i < MJ_COUNT(names); i++) {
    mj_ids ids = {0};
    mj_status status = mj_packed_refs_find(&ids, &repo, mj_str_of(names[i]), &(mj_map){0});
    REQUIRE(status == MJ_OK || status == MJ_UNSUPPORTED);
    for (size_t at = 0; at < ids.count; at++)
      REQUIRE(ids.items[at].hex[0]);
    free(ids.items);
  }
}

static void read_commit(const char *path) {
  mj_buf text = {0};
  mj_arena arena = {0};
  mj_commit *commit;
  REQUIRE(!mj_file_read(&text, AT_FDCWD, path, (mj_read_options){0}));
  mj_status status = mj_commit_parse(&commit, &arena, &(mj_id){{0}}, mj_buf_str(&text));
  REQUIRE(status == MJ_OK || status == MJ_IO);
  for (size_t i = 0; !status && i < commit->parent_count; i++)
    REQUIRE(commit->parents[i].hex[0]);
  mj_arena_free(&arena);
  mj_buf_free(&text);
}

static void read_reflog(const char *path) {
  (void)path;
  mj_moves moves = {0};
  REQUIRE(!mj_reflog_read(&moves, mj_buf_str(&repo.common_dir), MJ_STR("HEAD")));
  for (size_t i = 0; i < moves.list.count; i++)
    REQUIRE(!mj_str_has(moves.list.items[i].message, '\n'));
  mj_moves_free(&moves);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const struct {
    const char *path;
    void (*read)(const char *path);
  } files[] = {
      {"git_files.git/config", read_config},
      {"git_files.git/packed-refs", read_packed_refs},
      {"git_files.git/commit", read_commit},
      {"git_files.git/logs/HEAD", read_reflog},
  };
  if (!size)
    return 0;
  const char *path = files[data[0] % MJ_COUNT(files)].path;
  FILE *file = fopen(path, "wb");
  REQUIRE(file && fwrite(data + 1, 1, size - 1, file) == size - 1 && fclose(file) == 0);
  files[data[0] % MJ_COUNT(files)].read(path);
  unlink(path);
  return 0;
}
