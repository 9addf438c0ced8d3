#include "git/cache.h"

#include "base/file.h"

static struct stat info_of(const char *path) {
  struct stat info;
  return stat(path, &info) == 0 ? info : (struct stat){0};
}

void mj_cache_note_index(mj_cache *cache, const char *index_file) {
  if (!cache->has_index_info)
    cache->index_info = info_of(index_file);
  cache->has_index_info = true;
}

/* git replaces the index by a rename, so even a change within one tick of the clock shows. */
bool mj_cache_index_has_changed(const mj_cache *cache, const char *index_file) {
  const struct stat *before = &cache->index_info;
  struct stat now = info_of(index_file);
  return now.st_ino != before->st_ino || now.st_size != before->st_size ||
         now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
         now.st_mtim.tv_nsec != before->st_mtim.tv_nsec;
}

mj_status mj_cache_note_ordinary_tree(mj_cache *cache, mj_str raw_id) {
  MJ_TRY(mj_arena_copy(&raw_id, &cache->arena, raw_id));
  return mj_map_put(&cache->ordinary_trees, raw_id, cache);
}

void mj_object_cache_free(mj_object_cache *objects) {
  mj_map_free(&objects->commits);
  mj_map_free(&objects->trees);
  mj_arena_free(&objects->arena);
  *objects = (mj_object_cache){0};
}

void mj_cache_free(mj_cache *cache) {
  mj_config_free(&cache->config);
  mj_buf_free(&cache->branch);
  mj_buf_free(&cache->index_listing);
  mj_files_free(&cache->tracked);
  mj_status_parts_free(&cache->status);
  mj_object_cache_free(&cache->objects);
  mj_map_free(&cache->ordinary_trees);
  mj_arena_free(&cache->arena);
  mj_process_free(&cache->git);
  mj_process_free(&cache->cat_file);
  *cache = (mj_cache){0};
}
