/* Status, and what is staged, as the git command reports them. */
#include "base/path.h"
#include "git/command/run.h"

typedef struct {
  const mj_files *tracked;
  bool fold; /* git matches directories in any letter case */
  mj_map directories;
  mj_buf folded;
  mj_arena arena;
} index_view;

static void index_view_free(index_view *view) {
  mj_map_free(&view->directories);
  mj_buf_free(&view->folded);
  mj_arena_free(&view->arena);
}

static mj_status fold(mj_str *path, index_view *view) {
  if (!view->fold)
    return MJ_OK;
  MJ_TRY(MJ_BUF_SET(&view->folded, *path));
  mj_buf_lower(&view->folded);
  *path = mj_buf_str(&view->folded);
  return MJ_OK;
}

static mj_status read_index(index_view *view, mj_repo *repo) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, repo));
  view->fold = mj_config_bool(config, "core.ignorecase", false);
  MJ_TRY(mj_repo_tracked(&view->tracked, repo));
  for (size_t i = 0; i < view->tracked->list.count; i++) {
    mj_str directory = mj_path_directory(view->tracked->list.items[i].path);
    MJ_TRY(fold(&directory, view));
    for (; directory.len && !mj_map_get(&view->directories, directory);
         directory = mj_path_parent(directory)) {
      MJ_TRY(mj_arena_copy(&directory, &view->arena, directory));
      MJ_TRY(mj_map_put(&view->directories, directory, view));
    }
  }
  return MJ_OK;
}

/* Works out, from all untracked files, the directories that `git status` would show instead. */
static mj_status group_untracked(mj_status_parts *parts, mj_repo *repo) {
  MJ_SCOPED(index_view) view = {0};
  for (size_t i = 0; i < parts->untracked.count; i++) {
    mj_untracked_file *file = &parts->untracked.items[i];
    mj_str directory = mj_path_directory(file->path);
    if (directory.len && !view.tracked)
      MJ_TRY(read_index(&view, repo));
    MJ_TRY(fold(&directory, &view));
    for (; directory.len && !mj_map_get(&view.directories, directory);
         directory = mj_path_parent(directory))
      file->shown_as = directory.len;
    file->replaces_file =
        file->shown_as && mj_files_find(view.tracked, mj_str_first(file->path, file->shown_as - 1));
  }
  return MJ_OK;
}

typedef struct {
  mj_status_parts *out;
  mj_repo *repo;
  const mj_id *head;
  mj_str text; /* the entries that are left */
} reader;

static mj_status unreadable(const char *subcommand) {
  return MJ_FAIL(MJ_IO, "git %s printed an entry that cannot be read", subcommand);
}

/* A copy is a new file like any other. */
static mj_status add_change(mj_changes *out, mj_change change, char letter, mj_str source) {
  if (letter == 'R')
    change.renamed_from = source;
  if (letter == 'A' || letter == 'C')
    change.before = (mj_side){0};
  change.status = letter == 'U' ? MJ_CONFLICTED : mj_change_status_of(&change);
  return mj_changes_add(out, change);
}

/* "XY submodule mode-in-HEAD mode-in-index mode-on-disk id-in-HEAD id-in-index path". A rename or a
 * copy has a score before the path, and its source as the next entry. */
static mj_status read_change(reader *r, mj_str entry, bool has_source) {
  mj_str letters = mj_str_field(&entry, ' ');
  mj_side committed, staged, on_disk = {0};
  mj_str_field(&entry, ' ');
  committed.mode = mj_git_take_mode(&entry);
  staged.mode = mj_git_take_mode(&entry);
  on_disk.mode = mj_git_take_mode(&entry);
  committed.id = mj_git_take_id(&entry);
  staged.id = mj_git_take_id(&entry);
  mj_str source = MJ_STR("");
  if (has_source) {
    mj_str_field(&entry, ' ');
    mj_str_next(&source, &r->text, '\0');
  }
  if (letters.len != 2 || !entry.len)
    return unreadable("status");

  char in_index = letters.ptr[0];
  char in_work_tree = letters.ptr[1];
  if (in_index != '.')
    MJ_TRY(add_change(&r->out->staged, (mj_change){entry, .before = committed, .after = staged},
                      in_index, source));
  if (in_work_tree == '.')
    return MJ_OK;
  /* git shows an intent to add that has gone as if HEAD had it. */
  if (in_index == '.' && mj_is_one_of(in_work_tree, "DR"))
    MJ_TRY(mj_repo_side(&staged, r->repo, r->head, has_source ? source : entry));
  return add_change(&r->out->unstaged, (mj_change){entry, .before = staged, .after = on_disk},
                    in_work_tree, source);
}

/* "XY submodule", three modes in the index, the mode on disk, three ids and the path. */
static mj_status read_conflict(reader *r, mj_str entry) {
  mj_change staged = {.status = MJ_CONFLICTED};
  mj_change unstaged = staged;
  for (int field = 0; field < 5; field++)
    mj_str_field(&entry, ' ');
  unstaged.after.mode = mj_git_take_mode(&entry);
  for (int field = 0; field < 3; field++)
    mj_str_field(&entry, ' ');
  if (!entry.len)
    return unreadable("status");
  staged.path = unstaged.path = entry;
  MJ_TRY(mj_repo_side(&staged.before, r->repo, r->head, entry));
  MJ_TRY(mj_changes_add(&r->out->staged, staged));
  return mj_changes_add(&r->out->unstaged, unstaged);
}

static mj_status read_entries(reader *r) {
  for (mj_str entry; mj_str_next(&entry, &r->text, '\0');) {
    if (mj_str_take(&entry, MJ_STR("? ")))
      MJ_TRY(mj_status_parts_add_untracked(r->out, (mj_untracked_file){.path = entry}));
    else if (mj_str_take(&entry, MJ_STR("1 ")))
      MJ_TRY(read_change(r, entry, false));
    else if (mj_str_take(&entry, MJ_STR("2 ")))
      MJ_TRY(read_change(r, entry, true));
    else if (mj_str_take(&entry, MJ_STR("u ")))
      MJ_TRY(read_conflict(r, entry));
    else if (!mj_str_starts(entry, MJ_STR("#")))
      return unreadable("status");
  }
  return MJ_OK;
}

static mj_status pass_on_warnings(mj_warnings *out, mj_str text) {
  for (mj_str line; mj_str_next(&line, &text, '\n');) {
    mj_str_take(&line, MJ_STR("warning: "));
    bool about_line_ends = mj_str_contains(line, MJ_STR("will be replaced by"));
    if (line.len && !about_line_ends)
      MJ_TRY(mj_warn(out, MJ_STR(""), 0, "git: %.*s", MJ_SHOW(line)));
  }
  return MJ_OK;
}

mj_status mj_command_status(mj_status_parts *out, mj_repo *repo, const mj_id *head,
                            bool with_untracked) {
  reader r = {out, repo, head, MJ_STR("")};
  mj_status_parts_free(out);
  MJ_TRY(MJ_GIT_RUN(&r.text, repo, 0, "status", "--porcelain=v2", "-z",
                    with_untracked ? "-uall" : "-uno"));
  MJ_TRY(pass_on_warnings(&out->warnings, mj_buf_str(&repo->cache.git.err)));
  MJ_TRY(read_entries(&r));
  return group_untracked(out, repo);
}

/* Each entry is ":mode mode id id letter", then the source of a rename or a copy, then the path.
 * Like status, it shows a staged submodule even where the config says to ignore it. */
mj_status mj_command_staged(mj_changes *out, mj_repo *repo, const mj_id *head) {
  mj_str text;
  mj_changes_free(out);
  MJ_TRY(MJ_GIT_RUN(&text, repo, 0, "diff", "--cached", "--raw", "-z", "--no-abbrev", "-O/dev/null",
                    "--ignore-submodules=dirty", head->hex[0] ? head->hex : NULL, "--"));
  for (mj_str entry; mj_str_next(&entry, &text, '\0');) {
    mj_change change = {0};
    mj_str source = MJ_STR("");
    mj_str_take(&entry, MJ_STR(":"));
    change.before.mode = mj_git_take_mode(&entry);
    change.after.mode = mj_git_take_mode(&entry);
    change.before.id = mj_git_take_id(&entry);
    change.after.id = mj_git_take_id(&entry);
    if (entry.len && mj_is_one_of(entry.ptr[0], "RC"))
      mj_str_next(&source, &text, '\0');
    if (!entry.len || !mj_str_next(&change.path, &text, '\0'))
      return unreadable("diff");
    MJ_TRY(add_change(out, change, entry.ptr[0], source));
  }
  return MJ_OK;
}
