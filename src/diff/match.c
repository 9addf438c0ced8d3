/* Finds the runs of lines that the file shares with each change, and takes the longest first. */
#include "diff/lines.h"

/* A run of LONG_ENOUGH lines is no accident. BUDGET is the steps that lines which are not unique
 * may take; keeping a run counts as RUN_COST. Unique lines take linear time, and are always tried.
 */
enum { LONG_ENOUGH = 4, BUDGET = 1 << 25, RUN_COST = 64 };

/* Every position here is one in `lines`, which holds the file between its two edges, and then each
 * change between its neighbours. So the file's line n, from 1, is at n. */
typedef struct {
  int32_t start, first, end, stop; /* its own lines are from `first` to `end` */
  int32_t shift;                   /* from a line's position to where it was in the file */
} change;

typedef struct {
  int32_t first, count; /* of the change's own lines */
  int32_t shift, change;
  int32_t length;   /* with the neighbours */
  int32_t distance; /* from where it was written */
  bool is_preferred;
} run;

typedef struct {
  int32_t *lines, file_end;
  int32_t *places,
      *starts;        /* the file has number n at places[starts[n]] to places[starts[n + 1]] */
  int32_t *preferred; /* how many lines before each are */
  int32_t *seen;      /* for each diagonal, where its last run ended */
  int32_t *owner;     /* of each position: a change from 1, or 0 while it is free */
  change *changes;
  MJ_VEC(run) heap;
  int64_t steps;
} matcher;

static bool goes_before(const run *a, const run *b) {
  if (a->length != b->length)
    return a->length > b->length;
  if (a->is_preferred != b->is_preferred)
    return a->is_preferred;
  if (a->change != b->change)
    return a->change < b->change;
  if (a->distance != b->distance)
    return a->distance < b->distance;
  return a->first != b->first ? a->first < b->first : a->shift < b->shift;
}

static mj_status push(matcher *m, run added) {
  MJ_TRY(MJ_RESERVE(&m->heap, 1));
  size_t at = m->heap.count++;
  for (; at && goes_before(&added, &m->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
    m->heap.items[at] = m->heap.items[(at - 1) / 2];
  m->heap.items[at] = added;
  return MJ_OK;
}

static run pop(matcher *m) {
  run *heap = m->heap.items, best = heap[0], last = heap[--m->heap.count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < m->heap.count; at = child) {
    child += child + 1 < m->heap.count && goes_before(&heap[child + 1], &heap[child]);
    if (!goes_before(&heap[child], &last))
      break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return best;
}

static int32_t uses(const matcher *m, int32_t at) {
  return m->starts[m->lines[at] + 1] - m->starts[m->lines[at]];
}

static bool agrees(const matcher *m, int32_t at, int32_t shift) {
  return at + shift >= 0 && at + shift < m->file_end && m->lines[at] == m->lines[at + shift];
}

/* Lets a change's lines from `first` to `end` compete, if they are enough to go by. */
static mj_status offer(matcher *m, int32_t index, int32_t first, int32_t end, int32_t shift) {
  const change *c = &m->changes[index];
  int32_t start = first, stop = end;
  while (start <= c->first && start > c->start && agrees(m, start - 1, shift))
    start--;
  while (stop >= c->end && stop < c->stop && agrees(m, stop, shift))
    stop++;
  int32_t count = end - first, length = stop - start;
  bool is_enough = length >= LONG_ENOUGH || (count == c->end - c->first && length > count);
  for (int32_t at = first; at < end && !is_enough; at++)
    is_enough = uses(m, at) == 1;
  if (!is_enough)
    return MJ_OK;
  m->steps += RUN_COST;
  bool is_preferred = m->preferred[end + shift] - m->preferred[first + shift] == count;
  return push(m, (run){first, count, shift, index, length, abs(shift - c->shift), is_preferred});
}

/* Offers the run in which the change's line `at` is the file's line `place`, unless it is known. */
static mj_status try_place(matcher *m, int32_t index, int32_t at, int32_t place) {
  const change *c = &m->changes[index];
  int32_t shift = place - at, first = at, end = at + 1;
  m->steps++;
  if (m->seen[-shift] > at)
    return MJ_OK;
  while (first > c->first && agrees(m, first - 1, shift))
    first--;
  while (end < c->end && agrees(m, end, shift))
    end++;
  m->seen[-shift] = end;
  m->steps += end - first;
  return offer(m, index, first, end, shift);
}

/* Tries at most `most` of the places that have the line `at`: those nearest to where it was. */
static mj_status try_line(matcher *m, int32_t index, int32_t at, int32_t most) {
  const int32_t *places = m->places + m->starts[m->lines[at]];
  int32_t count = uses(m, at), was = at + m->changes[index].shift, low = 0;
  if (count > 1 && m->steps > BUDGET)
    return MJ_OK;
  for (int32_t high = count - most; low < high;) {
    int32_t middle = (low + high) / 2;
    if (was - places[middle] > places[middle + most] - was)
      low = middle + 1;
    else
      high = middle;
  }
  for (int32_t i = low; i < count && i < low + most && (count == 1 || m->steps <= BUDGET); i++)
    MJ_TRY(try_place(m, index, at, places[i]));
  return MJ_OK;
}

/* Gives the run its lines if all are free. Otherwise each free part competes again. */
static mj_status settle(matcher *m, run best) {
  int32_t end = best.first + best.count;
  for (int32_t first = best.first, at = first; first < end; first = ++at) {
    while (at < end && !m->owner[at] && !m->owner[at + best.shift])
      at++;
    if (at - first == best.count)
      for (int32_t i = first; i < end; i++)
        m->owner[i] = m->owner[i + best.shift] = best.change + 1;
    else if (at > first)
      MJ_TRY(offer(m, best.change, first, at, best.shift));
  }
  return MJ_OK;
}

/* Fills `lines` and `changes`, and indexes the file. */
static mj_status lay_out(matcher *m, mj_arena *arena, mj_str prints, const mj_written *written,
                         size_t count) {
  mj_str *parts = mj_arena_alloc(arena, 3 * (count + 1) * sizeof *parts), all;
  if (!parts || !(m->changes = mj_arena_alloc(arena, count * sizeof *m->changes)))
    return MJ_NO_MEMORY;
  parts[0] = parts[2] = MJ_PRINT_EDGE, parts[1] = prints;
  int32_t total = m->file_end = mj_prints_count(prints) + 2;
  for (size_t i = 0; i < count; i++) {
    change *c = &m->changes[i];
    c->start = total;
    c->first = total += mj_prints_count(parts[3 * i + 3] = written[i].before);
    c->end = total += mj_prints_count(parts[3 * i + 4] = written[i].lines);
    c->stop = total += mj_prints_count(parts[3 * i + 5] = written[i].after);
    c->shift = written[i].at + 1 - c->first;
  }
  size_t distinct, file_size = (size_t)m->file_end;
  MJ_TRY(mj_arena_join(&all, arena, parts, 3 * (count + 1)));
  MJ_TRY(mj_prints_number(&m->lines, &distinct, arena, all));
  size_t room = 2 * (size_t)total + 2 * file_size + distinct + 1;
  if (!(m->owner = mj_arena_alloc(arena, room * sizeof *m->owner)))
    return MJ_NO_MEMORY;
  m->seen = m->owner + total;
  m->preferred = m->seen + total;
  m->places = m->preferred + file_size;
  m->starts = m->places + file_size;

  for (int32_t at = 0; at < m->file_end; at++)
    m->starts[m->lines[at]]++;
  for (size_t number = 1; number <= distinct; number++)
    m->starts[number] += m->starts[number - 1];
  for (int32_t at = m->file_end; at--;)
    m->places[--m->starts[m->lines[at]]] = at;
  return MJ_OK;
}

static mj_status compete(matcher *m, int32_t count) {
  int32_t written = count ? m->changes[count - 1].stop - m->file_end : 0;
  for (int32_t i = 0; i < count; i++)
    for (int32_t at = m->changes[i].first; at < m->changes[i].end; at++)
      MJ_TRY(try_line(m, i, at, 1 + BUDGET / 4 / written));
  while (m->heap.count)
    MJ_TRY(settle(m, pop(m)));
  return MJ_OK;
}

mj_status mj_match(const int32_t **owners, mj_arena *arena, mj_str prints,
                   const mj_written *changes, size_t change_count, const mj_range *preferred,
                   size_t preferred_count) {
  matcher m = {0};
  MJ_TRY(lay_out(&m, arena, prints, changes, change_count));
  for (int32_t line = 0; line + 2 < m.file_end; line++) {
    while (preferred_count && preferred->first + preferred->count <= line)
      preferred++, preferred_count--;
    m.preferred[line + 2] = m.preferred[line + 1] + (preferred_count && preferred->first <= line);
  }
  *owners = m.owner + 1;
  mj_status status = compete(&m, (int32_t)change_count);
  free(m.heap.items);
  return status;
}
