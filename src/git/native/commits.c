/* The commits that one walk has met. */
#include <unistd.h>

#include "git/native/objects.h"
#include "git/objects.h"

/* Reading this many commits takes about as long as starting git twice. */
enum { LONG_WALK = 500 };

static mj_status read_shallow(mj_commits *c) {
  const char *path = MJ_PATH("%s/shallow", c->repo->common_dir.items);
  mj_status status = mj_file_read(&c->shallow_file, AT_FDCWD, path, (mj_read_options){0});
  if (status && status != MJ_MISSING)
    return MJ_FAIL(status, "%s: %s", path, mj_error_message());
  for (mj_str line, rest = mj_buf_str(&c->shallow_file); mj_str_next(&line, &rest, '\n');)
    MJ_TRY(mj_map_put(&c->shallow, line, c));
  return MJ_OK;
}

/* With a commit-graph, git walks history without reading the commits. */
static bool git_is_quicker(const mj_repo *repo) {
  const char *info = MJ_PATH("%s/objects/info", repo->common_dir.items);
  bool has_graph = access(MJ_PATH("%s/commit-graph", info), F_OK) == 0 ||
                   access(MJ_PATH("%s/commit-graphs", info), F_OK) == 0;
  return has_graph && mj_git_can_be_asked(repo);
}

static mj_status add_commit(mj_commit **out, mj_commits *c, const mj_id *id) {
  if (!c->by_id.count)
    MJ_TRY(read_shallow(c));
  MJ_TRY(mj_commit_parse(out, &c->arena, id, mj_buf_str(&c->text)));
  mj_str key = mj_str_of((*out)->id.hex);
  if (mj_map_get(&c->shallow, key))
    (*out)->parent_count = 0;
  MJ_TRY(mj_map_put(&c->by_id, key, *out));
  if (c->by_id.count == LONG_WALK && git_is_quicker(c->repo))
    return MJ_FAIL(MJ_UNSUPPORTED, "git's commit-graph is quicker for over %d commits", LONG_WALK);
  return MJ_OK;
}

mj_status mj_commits_peel(mj_commit **out, mj_commits *c, const mj_id *id) {
  for (mj_id next = *id;;) {
    *out = mj_map_get(&c->by_id, mj_str_of(next.hex));
    if (*out)
      return MJ_OK;
    mj_object_type type;
    MJ_TRY(mj_object_read(&c->text, &type, c->repo, &next, (mj_read_options){0}));
    if (type != MJ_OBJECT_TAG)
      return type == MJ_OBJECT_COMMIT ? add_commit(out, c, &next) : MJ_OK;
    MJ_TRY(mj_tag_follow(&next, mj_buf_str(&c->text)));
  }
}

mj_status mj_commits_get(mj_commit **out, mj_commits *c, const mj_id *id) {
  MJ_TRY(mj_commits_peel(out, c, id));
  if (*out)
    return MJ_OK;
  MJ_TRY(mj_fallback_check_missing(c->repo, id));
  return MJ_FAIL(MJ_IO, "cannot read the repository: the commit %s is missing", id->hex);
}

void mj_commits_free(mj_commits *c) {
  mj_map_free(&c->by_id);
  mj_map_free(&c->shallow);
  mj_buf_free(&c->shallow_file);
  mj_buf_free(&c->text);
  mj_arena_free(&c->arena);
}
