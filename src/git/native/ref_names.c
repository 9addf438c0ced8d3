#include "git/native/ref_names.h"

#include "git/native/native.h"
#include "git/native/refs.h"
#include "git/reflog.h"

typedef struct {
  const mj_repo *repo;
  mj_buf full;     /* the ref's full name */
  mj_buf target;   /* that of the ref which it leads to */
  mj_buf tracking; /* a remote branch, as a refspec gives it */
  mj_moves log;
} lookup;

static mj_status finish(lookup *l, mj_status status) {
  mj_buf_free(&l->full);
  mj_buf_free(&l->target);
  mj_buf_free(&l->tracking);
  mj_moves_free(&l->log);
  return status;
}

static mj_status expand(mj_id *out, lookup *l, mj_str name) {
  static const struct {
    const char *before, *after;
  } rules[] = {{"", ""},
               {"refs/", ""},
               {"refs/tags/", ""},
               {"refs/heads/", ""},
               {"refs/remotes/", ""},
               {"refs/remotes/", "/HEAD"}};
  *out = (mj_id){{0}};
  if (mj_str_starts(name, MJ_STR("main-worktree/")) || mj_str_starts(name, MJ_STR("worktrees/")))
    return MJ_FAIL(MJ_UNSUPPORTED, "%.*s may be a ref of another work tree", MJ_SHOW(name));
  if (!mj_ref_name_is_valid(name))
    return MJ_OK;
  for (size_t i = 0; !out->hex[0] && i < MJ_COUNT(rules); i++) {
    MJ_TRY(MJ_BUF_SET(&l->full, mj_str_of(rules[i].before), name, mj_str_of(rules[i].after)));
    MJ_TRY(MJ_BUF_SET(&l->target, mj_buf_str(&l->full)));
    MJ_TRY(mj_ref_resolve(out, &l->target, l->repo));
  }
  return MJ_OK;
}

mj_status mj_ref_find(mj_id *out, const mj_repo *repo, mj_str name) {
  lookup l = {.repo = repo};
  return finish(&l, expand(out, &l, name));
}

/* Versions of git disagree about a log with a gap, or one that is too short. */
static mj_status find_earlier(mj_id *out, lookup *l, mj_str name, size_t moves) {
  mj_id now;
  MJ_TRY(expand(&now, l, name.len ? name : MJ_STR("HEAD")));
  if (!now.hex[0])
    return MJ_OK;
  mj_str logged = mj_buf_str(name.len ? &l->full : &l->target);
  MJ_TRY(mj_reflog_read(&l->log, mj_ref_directory(l->repo, logged), logged));
  if (moves >= l->log.list.count)
    return MJ_OK;
  const mj_move *move = &l->log.list.items[l->log.list.count - 1 - moves];
  if (mj_id_equal(&move->to, moves ? &move[1].from : &now))
    *out = move->to;
  return MJ_OK;
}

mj_status mj_ref_find_earlier(mj_id *out, const mj_repo *repo, mj_str name, size_t moves) {
  lookup l = {.repo = repo};
  *out = (mj_id){{0}};
  return finish(&l, find_earlier(out, &l, name, moves));
}

/* Steps through the values of the key SECTION.NAME.FIELD. `*at` starts at 0. */
static bool next_value(mj_str *out, size_t *at, const lookup *l, mj_str section, mj_str name,
                       mj_str field) {
  const mj_config *config = &l->repo->native->config;
  while (*at < config->keys.count) {
    mj_str key = config->keys.items[*at];
    *out = config->values.items[(*at)++];
    if (mj_str_take(&key, section) && mj_str_take(&key, name) && mj_str_equal(key, field))
      return true;
  }
  return false;
}

/* Sets `out` to where the refspec puts the ref `name`, if it takes that ref. */
static mj_status apply_refspec(mj_buf *out, mj_str refspec, mj_str name) {
  mj_str source = MJ_STR("");
  mj_str_take(&refspec, MJ_STR("+"));
  mj_str_next(&source, &refspec, ':');
  size_t from = mj_str_find(source, '*');
  size_t to = mj_str_find(refspec, '*');
  if (from == source.len || to == refspec.len)
    return mj_str_equal(source, name) ? MJ_BUF_SET(out, refspec) : MJ_OK;
  mj_str end = mj_str_skip(source, from + 1);
  if (!mj_str_take(&name, mj_str_first(source, from)) || !mj_str_ends(name, end))
    return MJ_OK;
  return MJ_BUF_SET(out, mj_str_first(refspec, to), mj_str_first(name, name.len - end.len),
                    mj_str_skip(refspec, to + 1));
}

/* Of several values, git takes the first merge, the last remote and the first refspec that fits. */
static mj_status find_upstream(mj_id *out, lookup *l, mj_str branch) {
  if (!branch.len || mj_str_equal(branch, MJ_STR("HEAD"))) {
    mj_id head;
    MJ_TRY(expand(&head, l, MJ_STR("HEAD")));
    branch = mj_buf_str(&l->target);
    if (!head.hex[0] || !mj_str_take(&branch, MJ_STR("refs/heads/")))
      return MJ_OK;
  }
  mj_str merge;
  mj_str remote = MJ_STR("");
  mj_str value;
  if (!next_value(&merge, &(size_t){0}, l, MJ_STR("branch."), branch, MJ_STR(".merge")))
    return MJ_OK;
  for (size_t at = 0; next_value(&value, &at, l, MJ_STR("branch."), branch, MJ_STR(".remote"));)
    remote = value;
  if (mj_str_equal(remote, MJ_STR(".")))
    return expand(out, l, merge);
  for (size_t at = 0; next_value(&value, &at, l, MJ_STR("remote."), remote, MJ_STR(".fetch"));) {
    if (mj_str_starts(value, MJ_STR("^")))
      return MJ_OK;
    if (!l->tracking.count)
      MJ_TRY(apply_refspec(&l->tracking, value, merge));
  }
  return expand(out, l, mj_buf_str(&l->tracking));
}

mj_status mj_ref_find_upstream(mj_id *out, const mj_repo *repo, mj_str name) {
  lookup l = {.repo = repo};
  *out = (mj_id){{0}};
  return finish(&l, find_upstream(out, &l, name));
}
