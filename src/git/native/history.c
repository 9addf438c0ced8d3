#include "git/native/history.h"

#include "base/file.h"

enum { FROM_A = 1, FROM_B = 2, BELOW_A_BASE = 4, IS_BASE = 8, LISTED = 16 };

/* How many more commits to look at once a walk seems done, in case a clock was wrong. */
enum { SLACK = 5 };

typedef struct {
  git_oid id;
  git_time_t time;
  unsigned marks;
  size_t parent_count;
  git_oid parents[];
} commit;

typedef struct {
  commit *commit;
  size_t arrival;
} waiting;

typedef struct {
  mj_repo *repo;
  mj_buf shallow_file;
  mj_map shallow; /* the commits whose parents were not fetched, by hex name */
  mj_map commits;
  mj_arena arena;
  MJ_VEC(waiting) queue; /* a heap: the newest first, and of equals the first to arrive */
  size_t arrivals;
  MJ_VEC(commit *) bases;
} walk;

static mj_status walk_start(walk *w, mj_repo *repo) {
  *w = (walk){.repo = repo};
  mj_str path;
  MJ_TRY(MJ_ARENA_JOIN(&path, &w->arena, mj_buf_str(&repo->common_dir), MJ_STR("/shallow")));
  mj_status status = mj_file_read(&w->shallow_file, AT_FDCWD, path.ptr, (mj_read_options){0});
  if (status && status != MJ_MISSING)
    return MJ_FAIL(status, "%s: %s", path.ptr, mj_error_message());
  mj_str text = mj_buf_str(&w->shallow_file);
  for (mj_str line; mj_str_next(&line, &text, '\n');)
    MJ_TRY(mj_map_put(&w->shallow, line, w));
  return MJ_OK;
}

static mj_status walk_end(walk *w, mj_status status) {
  mj_buf_free(&w->shallow_file);
  mj_map_free(&w->shallow);
  mj_map_free(&w->commits);
  mj_arena_free(&w->arena);
  free(w->queue.items);
  free(w->bases.items);
  return status;
}

static mj_str key_of(const git_oid *id) {
  return (mj_str){(const char *)id->id, MJ_SHA1_SIZE};
}

static mj_status load(commit **out, walk *w, const git_oid *id) {
  *out = mj_map_get(&w->commits, key_of(id));
  if (*out)
    return MJ_OK;
  git_commit *object;
  MJ_TRY_GIT(w->repo, git_commit_lookup(&object, w->repo->native->git, id));
  mj_id name = mj_id_of_oid(id);
  bool is_edge = mj_map_get(&w->shallow, mj_str_of(name.hex));
  unsigned parents = is_edge ? 0 : git_commit_parentcount(object);
  commit *loaded = mj_arena_alloc(&w->arena, sizeof *loaded + parents * sizeof(git_oid));
  if (loaded) {
    *loaded = (commit){.id = *id, .time = git_commit_time(object), .parent_count = parents};
    for (unsigned i = 0; i < parents; i++)
      loaded->parents[i] = *git_commit_parent_id(object, i);
  }
  git_commit_free(object);
  *out = loaded;
  return loaded ? mj_map_put(&w->commits, key_of(&loaded->id), loaded) : MJ_NO_MEMORY;
}

static bool comes_before(waiting a, waiting b) {
  return a.commit->time != b.commit->time ? a.commit->time > b.commit->time : a.arrival < b.arrival;
}

/* Gives a commit `marks` and queues it, unless it has them already or has one of `unless`. */
static mj_status reach(walk *w, const git_oid *id, unsigned marks, unsigned unless) {
  waiting added = {.arrival = w->arrivals++};
  MJ_TRY(load(&added.commit, w, id));
  if ((added.commit->marks & marks) == marks || added.commit->marks & unless)
    return MJ_OK;
  added.commit->marks |= marks;
  MJ_TRY(MJ_PUSH(&w->queue, added));
  waiting *heap = w->queue.items;
  size_t at = w->queue.count - 1;
  for (; at && comes_before(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = added;
  return MJ_OK;
}

static commit *take_newest(walk *w) {
  waiting *heap = w->queue.items;
  commit *newest = heap[0].commit;
  waiting moved = heap[--w->queue.count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < w->queue.count; at = child) {
    child += child + 1 < w->queue.count && comes_before(heap[child + 1], heap[child]);
    if (!comes_before(heap[child], moved))
      break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
  return newest;
}

static bool all_below_a_base(const walk *w) {
  for (size_t i = 0; i < w->queue.count; i++)
    if (!(w->queue.items[i].commit->marks & BELOW_A_BASE))
      return false;
  return true;
}

/* Marks what each of two commits can reach, down to where their histories have met for good. */
static mj_status paint(walk *w, const mj_id *a, const mj_id *b) {
  git_oid ids[] = {mj_oid_of_id(a), mj_oid_of_id(b)};
  MJ_TRY(reach(w, &ids[0], FROM_A, 0));
  MJ_TRY(reach(w, &ids[1], FROM_B, 0));
  git_time_t oldest_unshared = INT64_MAX;
  for (int slack = SLACK; slack && w->queue.count;) {
    bool seems_done = all_below_a_base(w) && w->queue.items[0].commit->time < oldest_unshared;
    slack = seems_done ? slack - 1 : SLACK;
    commit *next = take_newest(w);
    unsigned marks = next->marks & (FROM_A | FROM_B | BELOW_A_BASE);
    if (!(marks & BELOW_A_BASE) && next->time < oldest_unshared)
      oldest_unshared = next->time;
    if (marks == (FROM_A | FROM_B)) {
      if (!(next->marks & IS_BASE))
        MJ_TRY(MJ_PUSH(&w->bases, next));
      next->marks |= IS_BASE;
      marks |= BELOW_A_BASE;
    }
    for (size_t i = 0; i < next->parent_count; i++)
      MJ_TRY(reach(w, &next->parents[i], marks, 0));
  }
  w->queue.count = 0;
  return MJ_OK;
}

static mj_status find_base(mj_id *out, walk *w, const mj_id *a, const mj_id *b) {
  MJ_TRY(paint(w, a, b));
  size_t found = 0;
  for (size_t i = 0; i < w->bases.count; i++)
    if (!(w->bases.items[i]->marks & BELOW_A_BASE)) {
      *out = mj_id_of_oid(&w->bases.items[i]->id);
      found++;
    }
  return found > 1 ? MJ_FAIL(MJ_UNSUPPORTED, "two commits have several merge bases") : MJ_OK;
}

mj_status mj_native_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b) {
  walk w;
  mj_status status = walk_start(&w, repo);
  return walk_end(&w, status ? status : find_base(out, &w, a, b));
}

static mj_status list_commits(mj_ids *out, walk *w, const mj_id *from, const mj_id *to) {
  if (from->hex[0])
    MJ_TRY(paint(w, from, to));
  git_oid tip = mj_oid_of_id(to);
  MJ_TRY(reach(w, &tip, LISTED, FROM_A));
  while (w->queue.count) {
    const commit *next = take_newest(w);
    MJ_TRY(MJ_PUSH(out, mj_id_of_oid(&next->id)));
    for (size_t i = 0; i < next->parent_count; i++)
      MJ_TRY(reach(w, &next->parents[i], LISTED, FROM_A));
  }
  for (size_t i = 0; i < out->count / 2; i++) {
    mj_id newer = out->items[i];
    out->items[i] = out->items[out->count - 1 - i];
    out->items[out->count - 1 - i] = newer;
  }
  return MJ_OK;
}

mj_status mj_native_commits(mj_ids *out, mj_repo *repo, const mj_id *from, const mj_id *to) {
  walk w;
  mj_status status = walk_start(&w, repo);
  return walk_end(&w, status ? status : list_commits(out, &w, from, to));
}
