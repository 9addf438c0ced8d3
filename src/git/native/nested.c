#include "git/native/nested.h"

#include <unistd.h>

#include "base/file.h"

typedef struct {
  mj_buf place; /* the directory that is being followed */
  mj_buf path, text;
} probe;

/* Reads a small file in the place, as far as its line end. `*found` says whether it could. */
static mj_status read_line(mj_str *out, bool *found, probe *p, const char *name) {
  MJ_TRY(MJ_BUF_SET(&p->path, mj_buf_str(&p->place), mj_str_of(name)));
  mj_status status =
      mj_file_read(&p->text, AT_FDCWD, p->path.items, (mj_read_options){.limit = MJ_MIB});
  *found = !status;
  *out = status ? MJ_STR("") : mj_str_trim(mj_buf_str(&p->text), "\r\n");
  return status == MJ_NO_MEMORY ? status : MJ_OK;
}

static mj_status follow(probe *p, size_t base_length, mj_str target) {
  mj_buf_cut(&p->place, mj_str_starts(target, MJ_STR("/")) ? 0 : base_length);
  MJ_TRY(mj_buf_add_byte(&p->place, '/'));
  return mj_buf_add(&p->place, target);
}

static mj_status has_head(bool *out, probe *p) {
  mj_str head;
  MJ_TRY(read_line(&head, out, p, "/HEAD"));
  char target[sizeof "refs/" - 1];
  ssize_t length = readlink(p->path.items, target, sizeof target);
  if (length >= 0)
    *out = mj_str_equal((mj_str){target, (size_t)length}, MJ_STR("refs/"));
  else if (mj_str_take(&head, MJ_STR("ref:")))
    *out = mj_str_starts(mj_str_trim(head, " \t\r\n"), MJ_STR("refs/"));
  else
    *out = mj_str_span(head, "0123456789abcdefABCDEF") >= 40;
  return MJ_OK;
}

static mj_status can_enter(bool *out, probe *p, const char *name) {
  MJ_TRY(MJ_BUF_SET(&p->path, mj_buf_str(&p->place), mj_str_of(name)));
  *out = access(p->path.items, X_OK) == 0;
  return MJ_OK;
}

static mj_status is_git_directory(bool *out, probe *p) {
  mj_str common;
  bool is_linked;
  MJ_TRY(has_head(out, p));
  MJ_TRY(read_line(&common, &is_linked, p, "/commondir"));
  if (is_linked)
    MJ_TRY(follow(p, p->place.count, common));
  if (*out)
    MJ_TRY(can_enter(out, p, "/objects"));
  return *out ? can_enter(out, p, "/refs") : MJ_OK;
}

static mj_status examine(bool *out, probe *p, const mj_repo *repo, mj_str directory) {
  MJ_TRY(MJ_BUF_SET(&p->place, mj_buf_str(&repo->root), MJ_STR("/"), directory, MJ_STR(".git")));
  struct stat info;
  if (mj_str_equal(mj_buf_str(&p->place), mj_buf_str(&repo->git_dir)) ||
      stat(p->place.items, &info) != 0)
    return MJ_OK;
  if (S_ISREG(info.st_mode)) {
    mj_str target;
    bool readable;
    MJ_TRY(read_line(&target, &readable, p, ""));
    *out = !readable; /* git gives a file that it cannot read the benefit of the doubt */
    if (!mj_str_take(&target, MJ_STR("gitdir: ")))
      return MJ_OK;
    MJ_TRY(follow(p, p->place.count - strlen("/.git"), target));
  }
  return is_git_directory(out, p);
}

mj_status mj_is_nested_repository(bool *out, const mj_repo *repo, mj_str directory) {
  probe p = {0};
  *out = false;
  mj_status status = examine(out, &p, repo, directory);
  mj_buf_free(&p.place);
  mj_buf_free(&p.path);
  mj_buf_free(&p.text);
  return status;
}
