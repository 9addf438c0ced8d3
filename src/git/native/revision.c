/* The commit that a revision names. This knows an id, a ref, @{N} and @{upstream}, and after them
 * ~N, ^N and ^{TYPE}. Any other form, and a name that it does not find, are left to git. */
#include "git/native/objects.h"

/* git takes a longer number in @{N} for a time. */
enum { MOST_DIGITS = 8 };
enum { SHORTEST_ABBREVIATION = 4 };

typedef struct {
  mj_repo *repo;
  const char *revision;
  char full[MJ_PATH_SIZE]; /* the full name of the ref that was last looked for */
  mj_ref target;           /* and the ref which that leads to */
  mj_commits *commits;
} resolver;

/* The search for a ref, such as "main", "main@{2}" or "@{upstream}", leaves `out` empty where it
 * cannot be sure of a match. An empty name is the current branch. */

/* Tries the prefixes of gitrevisions(7) in turn. */
static mj_status expand(mj_id *out, resolver *r, mj_str name) {
  static const char *const rules[][2] = {{"", ""},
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
    mj_path_format(r->full, "%s%.*s%s", rules[i][0], MJ_WHOLE(name), rules[i][1]);
    MJ_TRY(mj_ref_resolve(&r->target, r->repo, r->full));
    *out = r->target.id;
  }
  return MJ_OK;
}

/* Versions of git disagree about a log with a gap, or one that is too short. */
static mj_status find_earlier(mj_id *out, resolver *r, mj_str name, size_t moves) {
  mj_id now;
  MJ_TRY(expand(&now, r, name.len ? name : MJ_STR("HEAD")));
  if (!now.hex[0])
    return MJ_OK;
  mj_str logged = mj_str_of(name.len ? r->full : r->target.name);
  MJ_SCOPED(mj_moves) log = {0};
  MJ_TRY(mj_reflog_read(&log, mj_ref_directory(r->repo, logged), logged));
  if (moves >= log.list.count)
    return MJ_OK;
  const mj_move *move = &log.list.items[log.list.count - 1 - moves];
  if (mj_id_equal(&move->to, moves ? &move[1].from : &now))
    *out = move->to;
  return MJ_OK;
}

/* Steps through the values of the key SECTION.NAME.FIELD. `*at` starts at 0. */
static bool next_value(mj_str *out, size_t *at, const resolver *r, mj_str section, mj_str name,
                       mj_str field) {
  const mj_config *config = &r->repo->cache.config;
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
  mj_str_take(&refspec, MJ_STR("+"));
  mj_str source = mj_str_field(&refspec, ':');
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
static mj_status find_upstream(mj_id *out, resolver *r, mj_str branch) {
  if (!branch.len || mj_str_equal(branch, MJ_STR("HEAD"))) {
    mj_id head;
    MJ_TRY(expand(&head, r, MJ_STR("HEAD")));
    branch = mj_str_of(r->target.name);
    if (!head.hex[0] || !mj_str_take(&branch, MJ_STR("refs/heads/")))
      return MJ_OK;
  }
  mj_str merge;
  mj_str remote = MJ_STR("");
  mj_str value;
  if (!next_value(&merge, &(size_t){0}, r, MJ_STR("branch."), branch, MJ_STR(".merge")))
    return MJ_OK;
  for (size_t at = 0; next_value(&value, &at, r, MJ_STR("branch."), branch, MJ_STR(".remote"));)
    remote = value;
  if (mj_str_equal(remote, MJ_STR(".")))
    return expand(out, r, merge);
  MJ_SCOPED(mj_buf) tracking = {0};
  for (size_t at = 0; next_value(&value, &at, r, MJ_STR("remote."), remote, MJ_STR(".fetch"));) {
    if (mj_str_starts(value, MJ_STR("^")))
      return MJ_OK;
    if (!tracking.count)
      MJ_TRY(apply_refspec(&tracking, value, merge));
  }
  return expand(out, r, mj_buf_str(&tracking));
}

static mj_status for_git(const resolver *r) {
  return MJ_FAIL(MJ_UNSUPPORTED, "only git can resolve '%s'", r->revision);
}

/* A newer git may know the form. */
static mj_status not_understood(const resolver *r) {
  return mj_git_can_be_asked(r->repo) ? for_git(r) : MJ_FAIL_BAD_REVISION(r->revision);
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

/* For @{-N} and a date. libgit2 knows fewer spellings, so it is asked only where git cannot be. */
static mj_status find_rare(mj_id *out, resolver *r, mj_str start) {
  if (mj_git_can_be_asked(r->repo))
    return for_git(r);
  MJ_SCOPED(mj_buf) revision = {0};
  MJ_TRY(MJ_BUF_SET(&revision, start));
  MJ_TRY(mj_libgit2_resolve(out, r->repo, revision.items));
  return out->hex[0] ? MJ_OK : for_git(r);
}

/* Takes from the end of `text` the bytes that are in `set`. */
static mj_str take_last(mj_str *text, const char *set) {
  mj_str whole = *text;
  while (text->len && mj_is_one_of(text->ptr[text->len - 1], set))
    text->len--;
  return mj_str_skip(whole, text->len);
}

/* `git describe` prints TAG-COUNT-gID. Versions of git differ on what is only like that. */
static mj_status find_described(mj_id *out, resolver *r, mj_str name) {
  mj_str digits = take_last(&name, MJ_HEX_DIGITS);
  if (!mj_str_ends(name, MJ_STR("-g")))
    return not_understood(r);
  name.len -= strlen("-g");
  bool has_count = take_last(&name, "0123456789").len && mj_str_ends(name, MJ_STR("-"));
  if (!has_count || mj_git_can_be_asked(r->repo))
    return for_git(r);
  if (!mj_native_read_id(out, digits) && is_abbreviation(digits))
    MJ_TRY(mj_libgit2_expand(out, r->repo, digits));
  return out->hex[0] ? MJ_OK : for_git(r);
}

static mj_status find_named(mj_id *out, resolver *r, mj_str name) {
  if (mj_native_read_id(out, name))
    return MJ_OK;
  MJ_TRY(expand(out, r, name));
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
    MJ_TRY(find_upstream(out, r, name));
  else if (take_number(&moves, &selector) && mj_str_equal(selector, MJ_STR("}")))
    MJ_TRY(find_earlier(out, r, name, moves));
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
    MJ_TRY(mj_commits_get(commit, r->commits, &(*commit)->parents[parent]));
  }
  return MJ_OK;
}

static mj_status require_tag(resolver *r, const mj_id *id) {
  mj_object_type type;
  MJ_SCOPED(mj_buf) text = {0};
  MJ_TRY(mj_object_read(&text, &type, r->repo, id, (mj_read_options){0}));
  return type == MJ_OBJECT_TAG ? MJ_OK : not_understood(r);
}

mj_status mj_native_resolve(mj_id *out, mj_repo *repo, const char *revision) {
  MJ_SCOPED(mj_commits) commits = {.repo = repo};
  resolver r = {repo, revision, .commits = &commits};
  mj_str text = mj_str_of(revision);
  if (mj_str_starts(text, MJ_STR(":/")))
    return for_git(&r);
  mj_str start = mj_str_first(text, mj_str_until(text, "~^"));
  mj_str rest = mj_str_skip(text, start.len);
  mj_id id = {{0}};
  MJ_TRY(find_start(&id, &r, start));

  if (mj_str_take(&rest, MJ_STR("^{tag}")))
    MJ_TRY(require_tag(&r, &id));
  mj_commit *commit;
  MJ_TRY(mj_commits_peel(&commit, &commits, &id));
  if (!commit) {
    MJ_TRY(mj_fallback_check_missing(repo, &id));
    return MJ_FAIL_BAD_REVISION(revision);
  }
  while (rest.len)
    MJ_TRY(step(&commit, &r, &rest));
  *out = commit->id;
  return MJ_OK;
}
