#include "git/answers.h"

#include <ctype.h>

enum { STAGE_OURS = 2 };

bool mj_id_read(mj_id *out, mj_str hex) {
  mj_id id = {{0}};
  if (hex.len != 40 && hex.len != 64)
    return false;
  for (size_t i = 0; i < hex.len; i++) {
    if (!isxdigit((unsigned char)hex.ptr[i]))
      return false;
    id.hex[i] = mj_lower(hex.ptr[i]);
  }
  *out = id;
  return true;
}

mj_id mj_id_of_hex(mj_str hex) {
  mj_id id = {{0}};
  if (mj_str_span(hex, "0") < hex.len)
    mj_id_read(&id, hex);
  return id;
}

static unsigned digit_value(char digit) {
  return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

mj_str mj_id_bytes(char room[MJ_SHA256_SIZE], const mj_id *id) {
  size_t size = 0;
  for (const char *hex = id->hex; *hex; hex += 2)
    room[size++] = (char)(digit_value(hex[0]) << 4 | digit_value(hex[1]));
  return (mj_str){room, size};
}

mj_id mj_id_of_bytes(mj_str bytes) {
  mj_id id = {{0}};
  for (size_t i = 0; i < bytes.len && i < sizeof id.hex / 2; i++) {
    id.hex[2 * i] = MJ_HEX_DIGITS[(unsigned char)bytes.ptr[i] >> 4];
    id.hex[2 * i + 1] = MJ_HEX_DIGITS[bytes.ptr[i] & 0xf];
  }
  return id;
}

mj_id mj_id_of_digest(mj_digester *digester) {
  unsigned char digest[MJ_SHA256_SIZE];
  mj_digester_finish(digest, digester);
  return mj_id_of_bytes((mj_str){(const char *)digest, digester->size});
}

mj_change_status mj_change_status_of(const mj_change *change) {
  if (!change->after.mode)
    return MJ_DELETED;
  if (change->renamed_from.len)
    return MJ_RENAMED;
  if (!change->before.mode)
    return MJ_ADDED;
  return (change->before.mode ^ change->after.mode) & MJ_MODE_TYPE ? MJ_TYPECHANGE : MJ_MODIFIED;
}

mj_change mj_change_join(const mj_change *first, const mj_change *second) {
  mj_change net = second->renamed_from.len ? *second : *first;
  net.after = second->after;
  net.shown_as = second->shown_as;
  bool in_conflict = first->status == MJ_CONFLICTED || second->status == MJ_CONFLICTED;
  net.status = in_conflict ? MJ_CONFLICTED : mj_change_status_of(&net);
  return net;
}

void mj_moves_free(mj_moves *moves) {
  free(moves->list.items);
  mj_buf_free(&moves->text);
  *moves = (mj_moves){0};
}

mj_status mj_files_add(mj_files *files, mj_file file, unsigned stage) {
  mj_file *last = files->list.count ? &files->list.items[files->list.count - 1] : NULL;
  if (stage && last && mj_str_equal(last->path, file.path)) {
    if (stage == STAGE_OURS)
      last->side = file.side;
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

const mj_file *mj_files_find(const mj_files *files, mj_str path) {
  if (!files->list.count)
    return NULL;
  return bsearch(&path, files->list.items, files->list.count, sizeof(mj_file), mj_str_order);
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

mj_change *mj_changes_find(const mj_changes *changes, mj_str path) {
  if (!changes->list.count)
    return NULL;
  return bsearch(&path, changes->list.items, changes->list.count, sizeof(mj_change), mj_str_order);
}

mj_status mj_status_parts_add_untracked(mj_status_parts *parts, mj_untracked_file file) {
  MJ_TRY(mj_arena_copy(&file.path, &parts->arena, file.path));
  return MJ_PUSH(&parts->untracked, file);
}

void mj_status_parts_free(mj_status_parts *parts) {
  mj_changes_free(&parts->staged);
  mj_changes_free(&parts->unstaged);
  free(parts->untracked.items);
  mj_paths_free(&parts->plain_directories);
  mj_warnings_free(&parts->warnings);
  mj_arena_free(&parts->arena);
  *parts = (mj_status_parts){0};
}
