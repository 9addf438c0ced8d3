#include "git/native/objects.h"

#include <unistd.h>

#include "base/directory.h"
#include "base/mapping.h"
#include "git/native/libgit2.h"

#define LARGEST MJ_MIB

/* No delta's base is kept for the next read, as libgit2 does. It takes about as long to apply this
 * many as to start libgit2, which then reads the rest. */
enum { MOST_DELTAS = 3000 };

static mj_status add_pack(void *context, mj_str name, mj_file_kind kind) {
  mj_repo *repo = context;
  if (kind == MJ_KIND_DIRECTORY || !mj_str_ends(name, MJ_STR(".idx")))
    return MJ_OK;
  MJ_TRY(MJ_PUSH(&repo->native->packs, (mj_pack){MJ_STR(""), MJ_STR("")}));
  mj_pack *pack = &repo->native->packs.items[repo->native->packs.count - 1];
  mj_str directory = mj_buf_str(&repo->common_dir);
  mj_str stem = mj_str_first(name, name.len - strlen(".idx"));
  mj_buf path = {0};
  if (!MJ_BUF_SET(&path, directory, MJ_STR("/objects/pack/"), stem, MJ_STR(".pack")))
    mj_mapping_open(&pack->data, path.items);
  if (!MJ_BUF_SET(&path, directory, MJ_STR("/objects/pack/"), name))
    mj_mapping_open(&pack->index, path.items);
  mj_buf_free(&path);
  return MJ_OK;
}

static void open_packs(mj_repo *repo) {
  repo->native->has_packs = true;
  repo->native->pack_limits.deltas = MOST_DELTAS;
  mj_buf path = {0};
  int directory;
  if (!MJ_BUF_SET(&path, mj_buf_str(&repo->common_dir), MJ_STR("/objects/pack")) &&
      !mj_directory_open(&directory, AT_FDCWD, path.items)) {
    mj_directory_each(directory, add_pack, repo);
    close(directory);
  }
  mj_buf_free(&path);
}

static mj_object_type read_packed(mj_buf *out, mj_repo *repo, const mj_id *id, size_t largest) {
  mj_native *native = repo->native;
  if (!native->has_packs)
    open_packs(repo);
  native->pack_limits.largest = largest;
  char room[MJ_SHA256_SIZE];
  mj_str bytes = mj_id_bytes(room, id);
  mj_object_type type = MJ_OBJECT_NONE;
  for (size_t i = 0; !type && i < native->packs.count; i++)
    type = mj_pack_read(out, &native->packs.items[i], bytes, &native->pack_limits);
  return type;
}

/* Once inflated, a loose object is its type, a space, its size, a NUL and its content. */
static mj_object_type unpack_loose(mj_buf *out, mj_str file, size_t largest) {
  static const char *const names[] = {[MJ_OBJECT_COMMIT] = "commit ",
                                      [MJ_OBJECT_TREE] = "tree ",
                                      [MJ_OBJECT_BLOB] = "blob ",
                                      [MJ_OBJECT_TAG] = "tag "};
  mj_inflate(out, file, sizeof "commit 1048576");
  mj_str header = mj_buf_str(out);
  header.len = mj_str_find(header, '\0');
  size_t skipped = header.len + 1;
  mj_object_type type = MJ_OBJECT_TAG;
  while (type && !mj_str_take(&header, mj_str_of(names[type])))
    type--;
  unsigned long size = strtoul(header.ptr, NULL, 10);
  if (!type || size > largest || !mj_inflate(out, file, skipped + size))
    return MJ_OBJECT_NONE;
  memmove(out->items, out->items + skipped, size);
  mj_buf_cut(out, size);
  return type;
}

static mj_object_type read_loose(mj_buf *out, const mj_repo *repo, const mj_id *id,
                                 size_t largest) {
  mj_buf path = {0};
  mj_buf file = {0};
  mj_object_type type = MJ_OBJECT_NONE;
  if (!MJ_BUF_SET(&path, mj_buf_str(&repo->common_dir), MJ_STR("/objects/"), {id->hex, 2},
                  MJ_STR("/"), mj_str_of(id->hex + 2)) &&
      !mj_file_read(&file, AT_FDCWD, path.items, (mj_read_options){.limit = LARGEST}))
    type = unpack_loose(out, mj_buf_str(&file), largest);
  mj_buf_free(&path);
  mj_buf_free(&file);
  return type;
}

mj_status mj_native_read_object(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                                mj_read_options options) {
  *type = MJ_OBJECT_NONE;
  if (strlen(id->hex) != MJ_SHA1_HEX_SIZE)
    return MJ_OK;
  size_t limit = options.limit && options.limit < LARGEST ? options.limit : LARGEST;
  size_t largest = options.head_only ? LARGEST : limit;
  *type = read_packed(out, repo, id, largest);
  if (!*type && repo->native->pack_limits.deltas) /* or else it is more likely one more delta */
    *type = read_loose(out, repo, id, largest);
  if (!*type)
    return mj_libgit2_read(out, type, repo, id, options);
  if (out->count > limit)
    mj_buf_cut(out, limit);
  return MJ_OK;
}

void mj_native_close_objects(mj_native *native) {
  for (size_t i = 0; i < native->packs.count; i++) {
    mj_mapping_close(&native->packs.items[i].index);
    mj_mapping_close(&native->packs.items[i].data);
  }
  free(native->packs.items);
  mj_libgit2_close_objects(native);
}
