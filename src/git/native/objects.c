/* Reading objects. To start libgit2 takes longer than all the rest of a short call, so the usual
 * objects are read without it: the loose ones, and small ones in the repository's own packs. */
#include "git/native/objects.h"

#define LARGEST MJ_MIB

/* libgit2 keeps far more of the deltas' bases. It takes about as long to apply this many as to
 * start it, and it then reads the rest. */
enum { MOST_DELTAS = 3000 };

static mj_status add_pack(void *context, mj_str name, mj_file_kind kind) {
  mj_repo *repo = context;
  if (kind == MJ_KIND_DIRECTORY || !mj_str_ends(name, MJ_STR(".idx")))
    return MJ_OK;
  MJ_TRY(MJ_RESERVE(&repo->native->packs, 1));
  mj_pack *pack = &repo->native->packs.items[repo->native->packs.count++];
  name.len -= strlen(".idx");
  const char *stem = MJ_PATH("%s/objects/pack/%.*s", repo->common_dir.items, MJ_WHOLE(name));
  mj_mapping_open(&pack->data, MJ_PATH("%s.pack", stem));
  mj_mapping_open(&pack->index, MJ_PATH("%s.idx", stem));
  return MJ_OK;
}

static mj_object_type read_packed(mj_buf *out, mj_repo *repo, const mj_id *id, size_t largest) {
  mj_native *native = repo->native;
  if (!native->has_packs) {
    native->has_packs = true;
    native->pack_reader.deltas = MOST_DELTAS;
    mj_directory_list(MJ_PATH("%s/objects/pack", repo->common_dir.items), add_pack, repo);
  }
  native->pack_reader.largest = largest;
  char room[MJ_SHA256_SIZE];
  mj_str bytes = mj_id_bytes(room, id);
  mj_object_type type = MJ_OBJECT_NONE;
  for (size_t i = 0; !type && i < native->packs.count; i++)
    type = mj_pack_read(out, &native->packs.items[i], bytes, &native->pack_reader);
  return type;
}

mj_status mj_object_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                         mj_read_options options) {
  *type = MJ_OBJECT_NONE;
  if (strlen(id->hex) != MJ_SHA1_HEX_SIZE)
    return MJ_OK;
  bool is_bounded = options.limit && options.limit < LARGEST && !options.head_only;
  *type = read_packed(out, repo, id, is_bounded ? options.limit : LARGEST);
  if (*type && options.limit && out->count > options.limit)
    mj_buf_cut(out, options.limit);
  if (!*type)
    MJ_TRY(mj_loose_read(out, type, repo, id, options));
  return *type ? MJ_OK : mj_libgit2_read(out, type, repo, id, options);
}

mj_status mj_native_read_object(mj_buf *out, mj_repo *repo, const mj_id *id, mj_object_type type,
                                mj_read_options options) {
  mj_object_type found;
  MJ_TRY(mj_object_read(out, &found, repo, id, options));
  if (found == MJ_OBJECT_NONE)
    MJ_TRY(mj_fallback_check_missing(repo, id));
  return found == type ? MJ_OK : MJ_FAIL_NO_OBJECT(id, type);
}

void mj_native_close(mj_repo *repo) {
  mj_native *native = repo->native;
  if (!native)
    return;
  for (size_t i = 0; i < native->packs.count; i++) {
    mj_mapping_free(&native->packs.items[i].index);
    mj_mapping_free(&native->packs.items[i].data);
  }
  free(native->packs.items);
  mj_pack_reader_free(&native->pack_reader);
  mj_paths_free(&native->object_directories);
  mj_buf_free(&native->loose_path);
  mj_libgit2_close_objects(native);
  mj_index_free(&native->index);
  free(native);
  repo->native = NULL;
}
