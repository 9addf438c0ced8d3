#include "git/command/status.h"

#include "base/path.h"
#include "git/command/run.h"

/* An entry is two status letters, a space and the path. A rename's or copy's source follows it. */
static mj_status read_entries(mj_changes *out, mj_map *directories, mj_str text) {
  for (mj_str entry; mj_str_next(&entry, &text, '\0');) {
    if (entry.len < 4)
      return MJ_FAIL(MJ_IO, "git status printed an entry that cannot be read");
    mj_str letters = mj_str_first(entry, 2);
    mj_change change = {.path = mj_str_skip(entry, 3)};
    mj_str source = {0};
    if (mj_str_has(letters, 'R') || mj_str_has(letters, 'C'))
      mj_str_next(&source, &text, '\0');
    if (mj_str_has(letters, 'R'))
      change.renamed_from = source;
    if (directories && mj_path_is_directory(change.path))
      MJ_TRY(mj_map_put(directories, change.path, directories));
    else
      MJ_TRY(mj_changes_add(out, change));
  }
  return MJ_OK;
}

/* Takes, from all untracked files, those that status showed as their directory. */
static mj_status read_contents(mj_changes *out, const mj_map *directories, mj_str text) {
  for (mj_str path; mj_str_next(&path, &text, '\0');) {
    mj_str above = mj_path_directory(path);
    while (above.len && !mj_map_get(directories, above))
      above = mj_path_directory(mj_str_first(above, above.len - 1));
    if (above.len)
      MJ_TRY(mj_changes_add(out, (mj_change){.path = path, .shown_as = above.len}));
  }
  return MJ_OK;
}

static mj_status pass_on_warnings(mj_changes *out, mj_str text) {
  for (mj_str line; mj_str_next(&line, &text, '\n');) {
    mj_str_take(&line, MJ_STR("warning: "));
    bool about_line_ends = mj_str_contains(line, MJ_STR("will be replaced by"));
    if (line.len && !about_line_ends)
      MJ_TRY(mj_warn(&out->warnings, MJ_STR(""), 0, "git: %.*s", MJ_SHOW(line)));
  }
  return MJ_OK;
}

mj_status mj_command_status(mj_changes *out, mj_repo *repo, mj_untracked untracked) {
  static const char *const modes[] = {
      [MJ_UNTRACKED_NORMAL] = "-unormal", [MJ_UNTRACKED_ALL] = "-uall", [MJ_UNTRACKED_NO] = "-uno"};
  mj_process entries = {0};
  mj_process others = {0};
  mj_map directories = {0};
  mj_status status = MJ_GIT_RUN(&entries, repo, 0, "status", "--porcelain", "-z", modes[untracked]);
  if (!status)
    status = read_entries(out, untracked == MJ_UNTRACKED_NORMAL ? &directories : NULL,
                          mj_buf_str(&entries.out));
  if (!status && directories.count)
    status = MJ_GIT_RUN(&others, repo, 0, "ls-files", "-z", "--others", "--exclude-standard");
  if (!status)
    status = read_contents(out, &directories, mj_buf_str(&others.out));
  /* The second run opens every directory that the first did, and more. */
  if (!status)
    status = pass_on_warnings(
        out, mj_buf_str(others.err.count > entries.err.count ? &others.err : &entries.err));
  mj_map_free(&directories);
  mj_process_free(&entries);
  mj_process_free(&others);
  return status;
}
