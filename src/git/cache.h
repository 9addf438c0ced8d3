/* What the repository interface keeps until it is closed, whichever back end read it. */
#ifndef MJ_GIT_CACHE_H
#define MJ_GIT_CACHE_H

#include <sys/stat.h>

#include "base/map.h"
#include "base/process.h"
#include "git/config.h"
#include "git/status_parts.h"

/* Parsed commits and trees, by id. */
typedef struct {
  mj_map commits, trees;
  size_t bytes, largest_tree;
  mj_arena arena;
} mj_object_cache;

/* A zeroed one is empty. */
typedef struct {
  bool has_config, has_head, has_branch;
  mj_config config;
  mj_id head;
  mj_buf branch;

  bool has_index_info, has_tracked, has_native_index, has_index_listing;
  struct stat index_info; /* from just before the index was first read; zeroed if there was none */
  mj_files tracked;
  mj_buf index_listing; /* as git prints it */

  bool has_status, has_untracked;
  mj_status_parts status;

  mj_object_cache objects;
  bool has_ordinary_trees;
  mj_map ordinary_trees; /* by raw id, those with no attribute file or submodule at any depth */
  mj_arena arena;

  mj_process git, cat_file; /* the latest run of git, and the one that goes on */
} mj_cache;

/* To be called before the index is read, so that a later change to it can be noticed. */
void mj_cache_note_index(mj_cache *cache, const char *index_file);
bool mj_cache_index_has_changed(const mj_cache *cache, const char *index_file);

mj_status mj_cache_note_ordinary_tree(mj_cache *cache, mj_str raw_id);

void mj_object_cache_free(mj_object_cache *objects);
void mj_cache_free(mj_cache *cache);

#endif
