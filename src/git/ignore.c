#include "git/ignore.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "glob/pattern.h"

mj_status mj_git_pattern(mj_buf *out, mj_str directory, mj_str pattern) {
  out->count = 0;
  MJ_TRY(mj_pattern_add_literal(out, directory));
  if (!mj_str_has(pattern, '/'))
    MJ_TRY(mj_buf_add(out, MJ_STR("**/")));
  mj_str_take(&pattern, MJ_STR("/"));
  return mj_buf_add(out, pattern);
}

bool mj_git_next_line(mj_str *line, mj_str *text) {
  if (!mj_str_next(line, text, '\n'))
    return false;
  line->len -= mj_str_ends(*line, MJ_STR("\r"));
  return true;
}

static mj_str without_trailing_spaces(mj_str line) {
  size_t kept = 0;
  for (size_t i = 0; i < line.len; i++) {
    if (line.ptr[i] == '\\' && i + 1 < line.len)
      kept = ++i + 1;
    else if (line.ptr[i] != ' ')
      kept = i + 1;
  }
  return mj_str_first(line, kept);
}

static mj_status add_line(mj_ignore *ignore, mj_buf *glob, mj_str text) {
  text = without_trailing_spaces(mj_str_first(text, mj_str_find(text, '\0')));
  if (!text.len || text.ptr[0] == '#')
    return MJ_OK;
  mj_ignore_line line = {.negated = mj_str_take(&text, MJ_STR("!"))};
  line.directories_only = mj_path_is_directory(text);
  text.len -= line.directories_only;
  MJ_TRY(mj_git_pattern(glob, MJ_STR(""), text));
  MJ_TRY(MJ_PUSH(&ignore->lines, line));
  return mj_globset_add(&ignore->set, mj_buf_str(glob));
}

mj_status mj_ignore_add(mj_ignore *ignore, mj_str text) {
  MJ_SCOPED(mj_buf) glob = {0};
  mj_str_take(&text, MJ_UTF8_BOM);
  for (mj_str line; mj_git_next_line(&line, &text);)
    MJ_TRY(add_line(ignore, &glob, line));
  return MJ_OK;
}

mj_status mj_ignore_test(bool *ignored, mj_glob_cursor *cursor, const mj_ignore *innermost,
                         mj_str path, bool is_directory) {
  *ignored = false;
  for (const mj_ignore *file = innermost; file; file = file->outer) {
    if (!file->lines.count)
      continue;
    mj_str relative = mj_str_skip(path, file->directory_length);
    MJ_TRY(mj_glob_all(cursor, &file->set, relative, MJ_MATCH_PATH));
    for (size_t i = 0; i < cursor->found.count; i++) {
      mj_ignore_line line = file->lines.items[cursor->found.items[i]];
      if (is_directory || !line.directories_only) {
        *ignored = !line.negated;
        return MJ_OK;
      }
    }
  }
  return MJ_OK;
}

void mj_ignore_free(mj_ignore *ignore) {
  mj_globset_free(&ignore->set);
  free(ignore->lines.items);
  *ignore = (mj_ignore){0};
}

/* A larger one is left to git, which does not compile it. */
#define LARGEST_IGNORE_FILE (8 * MJ_MIB)

mj_status mj_ignore_read_file(mj_ignore *ignore, int directory, mj_str path, bool no_follow,
                              mj_warnings *warnings) {
  MJ_SCOPED(mj_buf) text = {0};
  mj_read_options options = {.limit = LARGEST_IGNORE_FILE, .no_follow = no_follow};
  mj_status status = mj_file_read(&text, directory, path.ptr, options);
  if (status == MJ_LIMIT)
    return MJ_FAIL(MJ_UNSUPPORTED, "%s is %s", path.ptr, mj_error_message());
  if (status && status != MJ_MISSING)
    return mj_warn_of_failure(warnings, path, 0, status, "it ignores nothing");
  return mj_ignore_add(ignore, mj_buf_str(&text));
}

/* The repository's own file wins over the user's. */
mj_status mj_ignore_read_excludes(mj_ignore *ignore, mj_repo *repo, mj_warnings *warnings) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  char path[MJ_PATH_SIZE];
  MJ_TRY(mj_config_user_file(path, config, mj_buf_str(&repo->root), "core.excludesfile", "ignore"));
  MJ_TRY(mj_ignore_read_file(ignore, AT_FDCWD, mj_str_of(path), false, warnings));
  mj_path_format(path, "%s/info/exclude", repo->common_dir.items);
  return mj_ignore_read_file(ignore, AT_FDCWD, mj_str_of(path), false, warnings);
}

typedef struct {
  mj_str root, path;
  mj_buf file;
  mj_glob_cursor cursor;
  mj_warnings unheard; /* not passed on: the status gives the same warnings */
} search;

static void search_free(search *s) {
  mj_buf_free(&s->file);
  mj_glob_cursor_free(&s->cursor);
  mj_warnings_free(&s->unheard);
}

/* Judges the next name on the path after its first `directory` bytes, and then those beneath it. */
static mj_status descend(bool *out, search *s, const mj_ignore *outer, size_t directory) {
  MJ_SCOPED(mj_ignore) own = {outer, .directory_length = directory, .set.fold = outer->set.fold};
  size_t end = directory + mj_str_find(mj_str_skip(s->path, directory), '/');
  bool is_directory = end < s->path.len;
  MJ_TRY(MJ_BUF_SET(&s->file, s->root, MJ_STR("/"), mj_str_first(s->path, directory),
                    MJ_STR(MJ_IGNORE_FILE)));
  MJ_TRY(mj_ignore_read_file(&own, AT_FDCWD, mj_buf_str(&s->file), true, &s->unheard));
  MJ_TRY(mj_ignore_test(out, &s->cursor, &own, mj_str_first(s->path, end), is_directory));
  return !*out && is_directory ? descend(out, s, &own, end + 1) : MJ_OK;
}

mj_status mj_is_ignored(bool *out, mj_repo *repo, mj_str path) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  MJ_SCOPED(mj_ignore) excludes = {.set.fold = mj_config_bool(config, "core.ignorecase", false)};
  MJ_SCOPED(search) s = {.root = mj_buf_str(&repo->root), .path = path};
  MJ_TRY(mj_ignore_read_excludes(&excludes, repo, &s.unheard));
  return descend(out, &s, &excludes, 0);
}
