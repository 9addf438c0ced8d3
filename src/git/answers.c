#include "git/answers.h"

enum { STAGE_OURS = 2 };

mj_status mj_files_add(mj_files *files, mj_file file, unsigned stage) {
  mj_file *last = files->list.count ? &files->list.items[files->list.count - 1] : NULL;
  if (stage && last && mj_str_equal(last->path, file.path)) {
    if (stage == STAGE_OURS)
      last->id = file.id;
    return MJ_OK;
  }
  MJ_TRY(mj_arena_copy(&file.path, &files->arena, file.path));
  return MJ_PUSH(&files->list, file);
}

void mj_files_free(mj_files *files) {
  free(files->list.items);
  mj_arena_free(&files->arena);
  *files = (mj_files){0};
}

mj_status mj_changes_add(mj_changes *changes, mj_change change) {
  MJ_TRY(mj_arena_copy(&change.path, &changes->arena, change.path));
  if (change.renamed_from.len)
    MJ_TRY(mj_arena_copy(&change.renamed_from, &changes->arena, change.renamed_from));
  return MJ_PUSH(&changes->list, change);
}

void mj_changes_free(mj_changes *changes) {
  free(changes->list.items);
  mj_warnings_free(&changes->warnings);
  mj_arena_free(&changes->arena);
  *changes = (mj_changes){0};
}
