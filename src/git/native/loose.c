/* Reading loose objects. None is left to libgit2: 1.5 never returns from one that is cut short. */
#include "git/native/objects.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/text.h"

enum { DEEPEST_ALTERNATE = 6 };

static mj_status damaged(void) {
  return MJ_FAIL(MJ_IO, "it is corrupt (see git fsck)");
}

/* Once inflated, a loose object is its type, a space, its size, a NUL and its content. */
static mj_object_type take_header(size_t *size, mj_str *text) {
  mj_object_type type = mj_take_object_type(text);
  mj_str digits = mj_str_first(*text, mj_str_span(*text, "0123456789"));
  *text = mj_str_skip(*text, digits.len);
  if (!digits.len || !mj_str_take(text, MJ_STR("\0")))
    return MJ_OBJECT_NONE;
  *size = strtoul(digits.ptr, NULL, 10);
  return type;
}

/* It reads to the end even where only the start is wanted, as only the whole can be checked. */
static mj_status unpack(mj_buf *out, mj_object_type *type, z_stream *stream, mj_str file,
                        const mj_id *id, mj_read_options options) {
  size_t limit = options.limit ? options.limit : SIZE_MAX, size = 0, total = 0;
  int result = Z_OK;
  mj_digester digester;
  mj_digester_start(&digester, MJ_SHA1_SIZE);
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  while (result == Z_OK && total <= size) {
    char room[16 * 1024];
    mj_str rest = mj_str_skip(file, stream->total_in);
    stream->next_in = (const Bytef *)rest.ptr;
    stream->avail_in = rest.len < UINT_MAX ? (uInt)rest.len : UINT_MAX;
    stream->next_out = (Bytef *)room;
    stream->avail_out = sizeof room;
    result = inflate(stream, Z_NO_FLUSH);
    if (result == Z_MEM_ERROR)
      return MJ_FAIL_MEMORY();
    mj_str piece = {room, sizeof room - stream->avail_out};
    mj_digester_add(&digester, piece);
    *type = *type ? *type : take_header(&size, &piece);
    if (!*type)
      return damaged();
    if (size > limit && !options.head_only)
      return mj_file_too_large(limit);
    total += piece.len;
    if (piece.len > limit - out->count)
      piece.len = limit - out->count;
    MJ_TRY(mj_buf_add(out, piece));
  }
  mj_id found = mj_id_of_digest(&digester);
  bool is_whole = result == Z_STREAM_END && total == size && stream->total_in == file.len;
  return is_whole && mj_id_equal(&found, id) ? MJ_OK : damaged();
}

static mj_status read_file(mj_buf *out, mj_object_type *type, const char *path, const mj_id *id,
                           mj_read_options options) {
  MJ_SCOPED(mj_mapping) file = {0};
  mj_status status = mj_mapping_open(&file, path);
  if (status)
    return status == MJ_MISSING ? MJ_OK : status;
  z_stream stream = {0};
  status = inflateInit(&stream) ? MJ_FAIL_MEMORY() : unpack(out, type, &stream, file, id, options);
  inflateEnd(&stream);
  return status == MJ_IO ? MJ_FAIL(MJ_IO, "cannot read %s: %s", path, mj_error_message()) : status;
}

/* Adds its alternates too. As git does, this passes over what leads nowhere. */
static mj_status add_object_directory(mj_paths *all, const char *path, unsigned depth) {
  char real[PATH_MAX];
  if (!realpath(path, real))
    return MJ_OK;
  for (size_t i = 0; i < all->list.count; i++)
    if (strcmp(all->list.items[i].ptr, real) == 0)
      return MJ_OK;
  MJ_TRY(mj_paths_add(all, mj_str_of(real), MJ_STR("")));
  if (depth == DEEPEST_ALTERNATE)
    return MJ_OK;
  MJ_SCOPED(mj_buf) text = {0}, unquoted = {0};
  mj_status status = mj_file_read(&text, AT_FDCWD, MJ_PATH("%s/info/alternates", real),
                                  (mj_read_options){.limit = MJ_MIB});
  if (status)
    return status == MJ_NO_MEMORY ? status : MJ_OK;
  MJ_TRY(MJ_RESERVE(&unquoted, MJ_UNQUOTE_GROWTH * text.count + 1));
  for (mj_str line, rest = mj_buf_str(&text); mj_str_next(&line, &rest, '\n');) {
    unquoted.count = 0;
    if (mj_unquote(&unquoted, &(mj_str){line.ptr, line.len}, false))
      line = mj_buf_str(&unquoted);
    const char *name = MJ_PATH("%.*s", MJ_WHOLE(line));
    if (*name && *name != '#')
      MJ_TRY(add_object_directory(all, MJ_PATH_FROM(real, name), depth + 1));
  }
  return MJ_OK;
}

mj_status mj_loose_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                        mj_read_options options) {
  mj_paths *all = &repo->native->object_directories;
  *type = MJ_OBJECT_NONE;
  if (!all->list.count &&
      add_object_directory(all, MJ_PATH("%s/objects", repo->common_dir.items), 0)) {
    all->list.count = 0;
    return MJ_NO_MEMORY;
  }
  mj_buf *path = &repo->native->loose_path;
  for (size_t i = 0; !*type && i < all->list.count; i++) {
    MJ_TRY(MJ_BUF_SET(path, all->list.items[i], MJ_STR("/"), {id->hex, 2}, MJ_STR("/"),
                      mj_str_of(id->hex + 2)));
    MJ_TRY(read_file(out, type, path->items, id, options));
  }
  return MJ_OK;
}
