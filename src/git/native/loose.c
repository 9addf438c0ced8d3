/* Reading loose objects. None is left to libgit2: 1.5 never returns from one that is cut short. */
#include "git/native/native.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

static mj_status damaged(void) {
  return MJ_FAIL(MJ_IO, "it is corrupt (see git fsck)");
}

/* Once inflated, a loose object is its type, a space, its size, a NUL and its content. */
static mj_object_type take_header(size_t *size, mj_str *text) {
  static const char *const names[] = {[MJ_OBJECT_COMMIT] = "commit ",
                                      [MJ_OBJECT_TREE] = "tree ",
                                      [MJ_OBJECT_BLOB] = "blob ",
                                      [MJ_OBJECT_TAG] = "tag "};
  mj_object_type type = MJ_OBJECT_TAG;
  while (type && !mj_str_take(text, mj_str_of(names[type])))
    type--;
  mj_str digits = mj_str_first(*text, mj_str_span(*text, "0123456789"));
  *text = mj_str_skip(*text, digits.len);
  if (!digits.len || !mj_str_take(text, MJ_STR("\0")))
    return MJ_OBJECT_NONE;
  *size = strtoul(digits.ptr, NULL, 10);
  return type;
}

/* It reads to the end even where only the start is wanted, because only the whole can be checked.
 */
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
  unsigned char digest[MJ_SHA1_SIZE];
  mj_digester_finish(digest, &digester);
  mj_id found = mj_id_of_bytes((mj_str){(const char *)digest, sizeof digest});
  bool is_whole = result == Z_STREAM_END && total == size && stream->total_in == file.len;
  return is_whole && mj_id_equal(&found, id) ? MJ_OK : damaged();
}

static mj_status read_file(mj_buf *out, mj_object_type *type, const char *path, const mj_id *id,
                           mj_read_options options) {
  mj_str file;
  mj_status status = mj_mapping_open(&file, path);
  if (status)
    return status == MJ_MISSING ? MJ_OK : status;
  z_stream stream = {0};
  status = inflateInit(&stream) ? MJ_FAIL_MEMORY() : unpack(out, type, &stream, file, id, options);
  inflateEnd(&stream);
  mj_mapping_close(&file);
  return status == MJ_IO ? MJ_FAIL(MJ_IO, "cannot read %s: %s", path, mj_error_message()) : status;
}

mj_status mj_loose_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                        mj_read_options options) {
  const mj_strs *directories;
  *type = MJ_OBJECT_NONE;
  mj_status status = mj_native_object_directories(&directories, repo);
  mj_buf path = {0};
  for (size_t i = 0; !status && !*type && i < directories->count; i++) {
    status = MJ_BUF_SET(&path, directories->items[i], MJ_STR("/"), {id->hex, 2}, MJ_STR("/"),
                        mj_str_of(id->hex + 2));
    if (!status)
      status = read_file(out, type, path.items, id, options);
  }
  mj_buf_free(&path);
  return status;
}
