/* The commit that a revision names. */
#include "git/native/commits.h"
#include "git/native/fallback.h"
#include "git/native/libgit2.h"
#include "git/native/objects.h"
#include "git/native/questions.h"
#include "git/native/ref_names.h"

/* git takes a longer number in @{N} for a time. */
enum { MOST_DIGITS = 8 };
enum { SHORTEST_ABBREVIATION = 4 };

typedef struct {
  mj_repo *repo;
  const char *revision;
  mj_commits commits;
  mj_buf text;
} resolver;

static mj_status for_git(const resolver *r) {
  return MJ_FAIL(MJ_UNSUPPORTED, "only git can resolve '%s'", r->revision);
}

/* A newer git may know the form. */
static mj_status not_understood(const resolver *r) {
  return mj_fallback_is_possible(r->repo) ? for_git(r) : MJ_FAIL_BAD_REVISION(r->revision);
}

static bool take_number(size_t *out, mj_str *text) {
  size_t digits = mj_str_span(*text, "0123456789");
  if (!digits || digits > MOST_DIGITS)
    return false;
  *out = strtoul(text->ptr, NULL, 10);
  *text = mj_str_skip(*text, digits);
  return true;
}

static bool is_abbreviation(mj_str name) {
  return name.len >= SHORTEST_ABBREVIATION && name.len < MJ_SHA1_HEX_SIZE &&
         mj_str_span(name, MJ_HEX_DIGITS) == name.len;
}

/* For @{-N} and a date. libgit2 knows fewer spellings of them than
 * git, so it is asked only where git cannot be. */
static mj_status find_rare(mj_id *out, resolver *r, mj_str start) {
  if (mj_fallback_is_possible(r->repo))
    return for_git(r);
  MJ_TRY(MJ_BUF_SET(&r->text, start));
  MJ_TRY(mj_libgit2_resolve(out, r->repo, r->text.items));
  return out->hex[0] ? MJ_OK : for_git(r);
}

/* `git describe` prints TAG-COUNT-gID. Which of those git takes depends on its version. */
static mj_status find_described(mj_id *out, resolver *r, mj_str name) {
  size_t at = name.len;
  while (at && mj_is_one_of(name.ptr[at - 1], MJ_HEX_DIGITS))
    at--;
  mj_str digits = mj_str_skip(name, at);
  if (!mj_str_ends(mj_str_first(name, at), MJ_STR("-g")))
    return not_understood(r);
  if (!mj_fallback_is_possible(r->repo) && !mj_native_read_id(out, digits) &&
      is_abbreviation(digits))
    MJ_TRY(mj_libgit2_expand(out, r->repo, digits));
  return out->hex[0] ? MJ_OK : for_git(r);
}

static mj_status find_named(mj_id *out, resolver *r, mj_str name) {
  if (mj_native_read_id(out, name))
    return MJ_OK;
  MJ_TRY(mj_ref_find(out, r->repo, name));
  if (!out->hex[0] && is_abbreviation(name))
    MJ_TRY(mj_libgit2_expand(out, r->repo, name));
  if (out->hex[0])
    return MJ_OK;
  if (mj_str_equal(name, MJ_STR("HEAD")))
    return MJ_FAIL_BAD_REVISION(r->revision);
  return find_described(out, r, name);
}

/* `start` is a name, perhaps followed by "@{SELECTOR}". */
static mj_status find_start(mj_id *out, resolver *r, mj_str start) {
  const char *brace = strstr(start.ptr, "@{");
  mj_str name = brace && brace < start.ptr + start.len
                    ? mj_str_first(start, (size_t)(brace - start.ptr))
                    : start;
  mj_str selector = mj_str_skip(start, name.len);
  if (mj_str_equal(name, MJ_STR("@")))
    name = MJ_STR("HEAD");
  if (!mj_str_take(&selector, MJ_STR("@{")))
    return find_named(out, r, name);
  if (mj_str_contains(selector, MJ_STR("@{")) || mj_native_read_id(&(mj_id){{0}}, name))
    return for_git(r);

  size_t moves;
  if (mj_str_equal(selector, MJ_STR("upstream}")) || mj_str_equal(selector, MJ_STR("u}")))
    MJ_TRY(mj_ref_find_upstream(out, r->repo, name));
  else if (take_number(&moves, &selector) && mj_str_equal(selector, MJ_STR("}")))
    MJ_TRY(mj_ref_find_earlier(out, r->repo, name, moves));
  else /* For HEAD, libgit2 would read the log of the branch. */
    return mj_str_equal(name, MJ_STR("HEAD")) ? for_git(r) : find_rare(out, r, start);
  return out->hex[0] ? MJ_OK : for_git(r);
}

/* Takes one suffix from `rest`, and applies it. */
static mj_status step(mj_commit **commit, resolver *r, mj_str *rest) {
  if (mj_str_take(rest, MJ_STR("^{}")) || mj_str_take(rest, MJ_STR("^{commit}")) ||
      mj_str_take(rest, MJ_STR("^{object}")))
    return MJ_OK;
  if (mj_str_equal(*rest, MJ_STR("^{tree}")) || mj_str_equal(*rest, MJ_STR("^{blob}")))
    return MJ_FAIL_BAD_REVISION(r->revision);
  if (mj_str_starts(*rest, MJ_STR("^{")))
    return for_git(r);
  bool counts_generations = mj_str_take(rest, MJ_STR("~"));
  if (!counts_generations && !mj_str_take(rest, MJ_STR("^")))
    return not_understood(r);
  size_t number = 1;
  take_number(&number, rest);
  size_t parent = counts_generations ? 0 : number - 1;
  for (size_t steps = counts_generations ? number : number > 0; steps; steps--) {
    if (parent >= (*commit)->parent_count)
      return MJ_FAIL_BAD_REVISION(r->revision);
    MJ_TRY(mj_commits_get(commit, &r->commits, &(*commit)->parents[parent]));
  }
  return MJ_OK;
}

static mj_status require_tag(resolver *r, const mj_id *id) {
  mj_object_type type;
  MJ_TRY(mj_native_read_object(&r->text, &type, r->repo, id, (mj_read_options){0}));
  return type == MJ_OBJECT_TAG ? MJ_OK : not_understood(r);
}

static mj_status resolve(mj_id *out, resolver *r) {
  mj_str text = mj_str_of(r->revision);
  if (mj_str_starts(text, MJ_STR(":/")))
    return for_git(r);
  mj_str start = mj_str_first(text, mj_str_until(text, "~^"));
  mj_str rest = mj_str_skip(text, start.len);
  mj_id id;
  MJ_TRY(find_start(&id, r, start));

  if (mj_str_take(&rest, MJ_STR("^{tag}")))
    MJ_TRY(require_tag(r, &id));
  mj_commit *commit;
  MJ_TRY(mj_commits_open(&r->commits, r->repo));
  MJ_TRY(mj_commits_peel(&commit, &r->commits, &id));
  if (!commit) {
    MJ_TRY(mj_fallback_check_missing(r->repo, &id));
    return MJ_FAIL_BAD_REVISION(r->revision);
  }
  while (rest.len)
    MJ_TRY(step(&commit, r, &rest));
  *out = commit->id;
  return MJ_OK;
}

mj_status mj_native_resolve(mj_id *out, mj_repo *repo, const char *revision) {
  resolver r = {.repo = repo, .revision = revision};
  mj_status status = resolve(out, &r);
  mj_commits_close(&r.commits);
  mj_buf_free(&r.text);
  return status;
}
