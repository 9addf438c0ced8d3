/* Walks over commits. They are written here, because libgit2's own walks fail at the edge of a
 * shallow clone before version 1.7. */
#include "git/native/objects.h"

enum { FROM_A = 1, FROM_B = 2, BELOW_A_BASE = 4, IS_BASE = 8, LISTED = 16 };

/* How many more commits to look at once a walk seems done, in case a clock was wrong. */
enum { SLACK = 5 };

typedef struct {
  mj_commit *commit;
  size_t arrival;
} waiting;

typedef struct {
  mj_commits commits;
  MJ_VEC(waiting) queue; /* a heap: the newest first, and of equals the first to arrive */
  size_t arrivals;
  MJ_VEC(mj_commit *) noted; /* the merge bases */
} walk;

static void walk_free(walk *w) {
  mj_commits_free(&w->commits);
  free(w->queue.items);
  free(w->noted.items);
}

static bool comes_before(waiting a, waiting b) {
  return a.commit->time != b.commit->time ? a.commit->time > b.commit->time : a.arrival < b.arrival;
}

/* Gives a commit `marks` and queues it, unless it has them already or has one of `unless`. */
static mj_status reach(walk *w, mj_commit *commit, unsigned marks, unsigned unless) {
  if ((commit->marks & marks) == marks || commit->marks & unless)
    return MJ_OK;
  commit->marks |= marks;
  waiting added = {commit, w->arrivals++};
  MJ_TRY(MJ_PUSH(&w->queue, added));
  waiting *heap = w->queue.items;
  size_t at = w->queue.count - 1;
  for (; at && comes_before(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = added;
  return MJ_OK;
}

static mj_status reach_id(walk *w, const mj_id *id, unsigned marks, unsigned unless) {
  mj_commit *commit;
  MJ_TRY(mj_commits_get(&commit, &w->commits, id));
  return reach(w, commit, marks, unless);
}

static mj_status reach_parents(walk *w, const mj_commit *child, unsigned marks, unsigned unless) {
  for (size_t i = 0; i < child->parent_count; i++)
    MJ_TRY(reach_id(w, &child->parents[i], marks, unless));
  return MJ_OK;
}

static mj_commit *take_newest(walk *w) {
  waiting *heap = w->queue.items;
  mj_commit *newest = heap[0].commit;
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
  MJ_TRY(reach_id(w, a, FROM_A, 0));
  MJ_TRY(reach_id(w, b, FROM_B, 0));
  int64_t oldest_unshared = INT64_MAX;
  for (int slack = SLACK; slack && w->queue.count;) {
    bool seems_done = all_below_a_base(w) && w->queue.items[0].commit->time < oldest_unshared;
    slack = seems_done ? slack - 1 : SLACK;
    mj_commit *next = take_newest(w);
    unsigned marks = next->marks & (FROM_A | FROM_B | BELOW_A_BASE);
    if (!(marks & BELOW_A_BASE) && next->time < oldest_unshared)
      oldest_unshared = next->time;
    if (marks == (FROM_A | FROM_B)) {
      if (!(next->marks & IS_BASE))
        MJ_TRY(MJ_PUSH(&w->noted, next));
      next->marks |= IS_BASE;
      marks |= BELOW_A_BASE;
    }
    MJ_TRY(reach_parents(w, next, marks, 0));
  }
  w->queue.count = 0;
  return MJ_OK;
}

mj_status mj_native_merge_base(mj_id *out, mj_repo *repo, const mj_id *a, const mj_id *b) {
  MJ_SCOPED(walk) w = {.commits.repo = repo};
  MJ_TRY(paint(&w, a, b));
  size_t found = 0;
  for (size_t i = 0; i < w.noted.count; i++)
    if (!(w.noted.items[i]->marks & BELOW_A_BASE)) {
      *out = w.noted.items[i]->id;
      found++;
    }
  return found > 1 ? MJ_FAIL(MJ_UNSUPPORTED, "two commits have several merge bases") : MJ_OK;
}

mj_status mj_native_commits(mj_ids *out, bool *has_met, mj_repo *repo, const mj_id *from,
                            const mj_id *to) {
  MJ_SCOPED(walk) w = {.commits.repo = repo};
  if (from->hex[0])
    MJ_TRY(paint(&w, from, to));
  for (size_t i = 0; i < w.noted.count; i++)
    *has_met |= mj_id_equal(&w.noted.items[i]->id, from);
  MJ_TRY(reach_id(&w, to, LISTED, FROM_A));
  while (w.queue.count) {
    const mj_commit *next = take_newest(&w);
    MJ_TRY(MJ_PUSH(out, next->id));
    MJ_TRY(reach_parents(&w, next, LISTED, FROM_A));
  }
  for (size_t i = 0; i < out->count / 2; i++) {
    mj_id newer = out->items[i];
    out->items[i] = out->items[out->count - 1 - i];
    out->items[out->count - 1 - i] = newer;
  }
  return MJ_OK;
}

mj_status mj_native_branch_tips(mj_ids *out, mj_repo *repo) {
  MJ_SCOPED(walk) w = {.commits.repo = repo};
  MJ_TRY(mj_refs_in(out, repo, "refs/heads/"));
  MJ_TRY(mj_refs_in(out, repo, "refs/remotes/"));
  MJ_TRY(mj_refs_in(out, repo, "refs/tags/"));
  for (size_t i = 0; i < out->count; i++) {
    mj_commit *tip;
    MJ_TRY(mj_commits_peel(&tip, &w.commits, &out->items[i]));
    if (tip)
      MJ_TRY(reach(&w, tip, LISTED, 0));
  }
  out->count = 0;
  while (w.queue.count)
    MJ_TRY(MJ_PUSH(out, take_newest(&w)->id));
  return MJ_OK;
}
