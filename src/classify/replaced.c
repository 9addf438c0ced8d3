#include "classify/replaced.h"

#include "base/file.h"
#include "base/map.h"

typedef struct {
  mj_changes *changes;
  size_t named; /* how many of them git's status gave */
  mj_map replaced;
  mj_buf absolute;
} search;

static mj_status add_unless_named(search *s, mj_change change, size_t shown_as) {
  change.shown_as = shown_as;
  return bsearch(&change, s->changes->list.items, s->named, sizeof change, mj_str_order)
             ? MJ_OK
             : mj_changes_add(s->changes, change);
}

static mj_status examine(search *s, const mj_repo *repo, mj_str file) {
  struct stat info;
  MJ_TRY(MJ_BUF_SET(&s->absolute, mj_buf_str(&repo->root), MJ_STR("/"), file));
  if (lstat(s->absolute.items, &info) != 0 || !S_ISDIR(info.st_mode))
    return MJ_OK;
  MJ_TRY(mj_buf_add(&s->absolute, MJ_STR("/.git")));
  if (lstat(s->absolute.items, &info) != 0)
    return mj_map_put(&s->replaced, file, s);
  /* git status does not show a repository that has replaced a tracked file, even with -uall. */
  mj_str repository = {s->absolute.items + repo->root.count + 1, file.len + 1};
  mj_change change = {.path = repository, .status = MJ_UNTRACKED, .after.mode = MJ_MODE_SUBMODULE};
  return add_unless_named(s, change, file.len);
}

/* `change` is a copy, because the list that holds it may move as it grows. */
static mj_status examine_change(search *s, const mj_repo *repo, mj_change change) {
  if (change.before.mode == MJ_MODE_SUBMODULE)
    return MJ_OK;
  if (change.renamed_from.len)
    MJ_TRY(examine(s, repo, change.renamed_from));
  return mj_may_be_replaced(&change) ? examine(s, repo, change.path) : MJ_OK;
}

static mj_status add_if_inside(search *s, mj_change change) {
  for (size_t end = 0; end < change.path.len; end++)
    if (change.path.ptr[end] == '/' && mj_map_get(&s->replaced, mj_str_first(change.path, end)))
      return add_unless_named(s, change, end);
  return MJ_OK;
}

mj_status mj_add_replacing_directories(mj_changes *changes, mj_repo *repo, mj_untracked untracked) {
  search s = {.changes = changes, .named = changes->list.count};
  mj_changes all = {0};
  mj_status status = MJ_OK;
  for (size_t i = 0; !status && untracked != MJ_UNTRACKED_NO && i < s.named; i++)
    status = examine_change(&s, repo, changes->list.items[i]);
  if (!status && s.replaced.count && untracked == MJ_UNTRACKED_NORMAL)
    status = mj_repo_status(&all, repo, MJ_UNTRACKED_ALL);
  for (size_t i = 0; !status && i < all.list.count; i++)
    status = add_if_inside(&s, all.list.items[i]);
  if (changes->list.count > s.named)
    MJ_SORT(&changes->list, mj_str_order);
  mj_changes_free(&all);
  mj_map_free(&s.replaced);
  mj_buf_free(&s.absolute);
  return status;
}
