#include "classify/pathspec.h"

#include "base/path.h"

/* The values of `literals`. An item with a final slash is kept without it. */
static char any_kind, directory_only;

static mj_status unsupported_magic(mj_str name) {
  return MJ_FAIL(MJ_INVALID, "has the magic '%.*s', but only 'exclude' (':!') is supported",
                 MJ_SHOW(name));
}

/* Reads what follows ":(". */
static mj_status take_long_magic(bool *excludes, mj_str *text) {
  mj_str words = mj_str_first(*text, mj_str_find(*text, ')'));
  if (words.len == text->len)
    return MJ_FAIL(MJ_INVALID, "lacks the ')' that ends its magic");
  *text = mj_str_skip(*text, words.len + 1);
  for (mj_str word; mj_str_next(&word, &words, ',');) {
    if (mj_str_equal(word, MJ_STR("exclude")))
      *excludes = true;
    else if (word.len)
      return unsupported_magic(mj_str_first(word, mj_str_find(word, ':')));
  }
  return MJ_OK;
}

static mj_status take_magic(bool *excludes, mj_str *text) {
  *excludes = false;
  if (mj_str_take(text, MJ_STR(":(")))
    return take_long_magic(excludes, text);
  if (!mj_str_take(text, MJ_STR(":")))
    return MJ_OK;
  while (mj_str_take(text, MJ_STR("!")) || mj_str_take(text, MJ_STR("^")))
    *excludes = true;
  if (mj_str_starts(*text, MJ_STR("/")))
    return unsupported_magic(MJ_STR("top"));
  if (mj_str_span(*text, "\"#%&',-;<=>@_`~")) /* git reserves these */
    return unsupported_magic(mj_str_first(*text, 1));
  mj_str_take(text, MJ_STR(":"));
  return MJ_OK;
}

static mj_status outside(mj_str root) {
  return MJ_FAIL(MJ_INVALID, "is outside the work tree %.*s", MJ_SHOW(root));
}

/* Drops the start of an absolute path that leads to the root, perhaps through links. */
static mj_status take_root(mj_str *text, mj_pathspec *spec, mj_str root) {
  for (size_t end = 1; end <= text->len; end++) {
    if (end > 1 && end < text->len && text->ptr[end] != '/')
      continue;
    mj_status status = mj_path_resolve(&spec->path, MJ_PATH("%.*s", (int)end, text->ptr));
    if (status)
      return status == MJ_REFUSED ? outside(root) : status;
    if (mj_str_equal(mj_buf_str(&spec->path), root)) {
      *text = mj_str_skip(*text, end);
      *text = mj_str_skip(*text, mj_str_span(*text, "/"));
      return MJ_OK;
    }
  }
  return outside(root);
}

static bool names_directory(mj_str text) {
  mj_str name = mj_path_name(text);
  return !name.len || mj_str_equal(name, MJ_STR(".")) || mj_str_equal(name, MJ_STR(".."));
}

/* What `path` keeps of `prefix` was not typed, so a wildcard in that part is a plain byte. */
static mj_status add_glob(mj_pathspec_items *items, mj_pathspec *spec, mj_str prefix, mj_str path) {
  while (!mj_str_starts(path, prefix))
    prefix = mj_path_directory(mj_str_first(prefix, prefix.len - 1));
  mj_str typed = mj_str_skip(path, prefix.len);
  if (mj_str_until(typed, "*?[\\") == typed.len)
    return MJ_OK;
  mj_buf_cut(&spec->scratch, 0);
  MJ_TRY(mj_pattern_add_literal(&spec->scratch, prefix));
  MJ_TRY(mj_buf_add(&spec->scratch, typed));
  MJ_TRY(MJ_PUSH(&items->globs, (mj_segment){0}));
  return mj_segment_read_whole(&items->globs.items[items->globs.count - 1],
                               mj_buf_str(&spec->scratch));
}

static mj_status add(mj_pathspec *spec, mj_str root, mj_str prefix, mj_str text) {
  if (!text.len)
    return MJ_FAIL(MJ_INVALID, "is empty: write '.' for the current directory");
  if (mj_str_has(text, '\0'))
    return MJ_FAIL(MJ_INVALID, "holds a NUL byte");
  bool excludes;
  MJ_TRY(take_magic(&excludes, &text));
  if (mj_str_starts(text, MJ_STR("/"))) {
    MJ_TRY(take_root(&text, spec, root));
    prefix = MJ_STR("");
  }
  MJ_TRY(MJ_BUF_SET(&spec->scratch, prefix, text));
  mj_status status = mj_path_normalize(&spec->path, mj_buf_str(&spec->scratch));
  if (status)
    return status == MJ_REFUSED ? outside(root) : status;

  mj_pathspec_items *items = excludes ? &spec->excluded : &spec->included;
  bool is_directory = names_directory(text);
  mj_str path;
  MJ_TRY(MJ_ARENA_JOIN(&path, &spec->arena, mj_buf_str(&spec->path),
                       is_directory ? MJ_STR("/") : MJ_STR("")));
  mj_str key = mj_str_first(path, spec->path.count);
  if (mj_map_get(&items->literals, key) != &any_kind)
    MJ_TRY(mj_map_put(&items->literals, key, is_directory ? &directory_only : &any_kind));
  return add_glob(items, spec, prefix, path);
}

mj_status mj_pathspec_add(mj_pathspec *spec, mj_str root, mj_str prefix, mj_str text) {
  mj_status status = add(spec, root, prefix, text);
  return status == MJ_INVALID
             ? MJ_FAIL(status, "the pathspec '%.*s' %s", MJ_SHOW(text), mj_error_message())
             : status;
}

static bool any_matches(const mj_pathspec_items *items, mj_str path, bool is_submodule) {
  if (!items->literals.count)
    return false;
  for (size_t end = 0; end < path.len; end++)
    if ((!end || path.ptr[end] == '/') && mj_map_get(&items->literals, mj_str_first(path, end)))
      return true;
  const char *kind = mj_map_get(&items->literals, path);
  if (kind == &any_kind || (kind && is_submodule))
    return true;
  for (size_t i = 0; i < items->globs.count; i++) {
    const mj_segment *glob = &items->globs.items[i];
    if (glob->kind != MJ_SEGMENT_MALFORMED &&
        mj_tokens_match(glob->tokens.items, glob->tokens.count, path))
      return true;
  }
  return false;
}

bool mj_pathspec_matches(const mj_pathspec *spec, mj_str path, bool is_submodule) {
  return (!spec->included.literals.count || any_matches(&spec->included, path, is_submodule)) &&
         !any_matches(&spec->excluded, path, is_submodule);
}

static void items_free(mj_pathspec_items *items) {
  for (size_t i = 0; i < items->globs.count; i++)
    free(items->globs.items[i].tokens.items);
  free(items->globs.items);
  mj_map_free(&items->literals);
}

void mj_pathspec_free(mj_pathspec *spec) {
  items_free(&spec->included);
  items_free(&spec->excluded);
  mj_arena_free(&spec->arena);
  mj_buf_free(&spec->path);
  mj_buf_free(&spec->scratch);
}
