/* Myers's diff in linear space. Where several diffs are as good, it chooses as git does, since
 * `git blame` later says which commit added a line. */
#include "diff/lines.h"

/* A search gives up after MOST_EDITS, or fewer where that times the lines would pass BUDGET. */
enum { MOST_EDITS = 256, FEWEST_EDITS = 4, BUDGET = 1 << 25 };

typedef struct {
  const int32_t *lines;
  int32_t count;
  int32_t *uses;  /* how many of the lines have each number */
  bool *changed;  /* for each line, and false for one more at each end */
  int32_t *kept;  /* the lines that the search sees, */
  int32_t *place; /* and where each of those is in the file */
} side;

static int32_t min(int32_t a, int32_t b) {
  return a < b ? a : b;
}

static int32_t max(int32_t a, int32_t b) {
  return a > b ? a : b;
}

/* Keeps the lines from `first` to `end` that are worth a search, and marks the others as changed:
 * those that the other side lacks, and a common line, such as a blank one, among many of those. */
static mj_status sift(int32_t *kept, mj_arena *arena, side *self, const side *other, int32_t first,
                      int32_t end) {
  enum { REACH = 100, ALWAYS_COMMON = 1024 };
  int32_t common = 1; /* about the square root of the count */
  for (int32_t rest = self->count; rest && common < ALWAYS_COMMON; rest /= 4)
    common *= 2;
  int32_t *lacking = mj_arena_alloc(arena, ((size_t)end + 1) * sizeof *lacking); /* before a line */
  if (!lacking)
    return MJ_NO_MEMORY;
  for (int32_t i = first; i < end; i++)
    lacking[i + 1] = lacking[i] + !other->uses[self->lines[i]];

  *kept = 0;
  for (int32_t i = first, start = first, stop = first; i < end; i++) {
    /* From `start` to `stop`, each line is lacking or common. */
    if (i > stop)
      start = stop = i;
    for (int32_t uses; stop < end && (!(uses = other->uses[self->lines[stop]]) || uses >= common);)
      stop++;
    int32_t low = max(start, i - REACH), high = min(stop, i + REACH + 1);
    int32_t above = lacking[i] - lacking[low], below = lacking[high] - lacking[i];
    bool is_stray = above && below && above + below > 3 * (high - low - above - below + 1);
    self->changed[i] = is_stray || !other->uses[self->lines[i]];
    if (!self->changed[i]) {
      self->kept[*kept] = self->lines[i];
      self->place[(*kept)++] = i;
    }
  }
  return MJ_OK;
}

/* A search from one corner of the box, in which x counts old lines and y new ones from there. */
typedef struct {
  const int32_t *old, *new;
  int32_t step;      /* 1 from the start, and -1 from the end */
  int32_t low, high; /* the diagonals, x - y, that it has reached; every other one is current */
  int32_t *reach;    /* the greatest x on each */
  int32_t best;      /* the diagonal on which it has passed the most lines, or has met the other */
} search;

static int32_t passed(const search *self, int32_t diagonal) {
  return 2 * self->reach[diagonal] - diagonal;
}

/* Allows one more edit. True where the two searches then meet. */
static bool advance(search *self, const search *other, int32_t width, int32_t height) {
  int32_t *reach = self->reach, step = self->step;
  reach[self->low - 2] = reach[self->high + 2] = -1;
  int32_t low = self->low += self->low > -height ? -1 : 1;
  int32_t high = self->high += self->high < width ? 1 : -1;
  bool can_meet = (width - height - low - other->low) % 2 == 0;
  for (int32_t k = self->best = step > 0 ? high : low; low <= k && k <= high; k -= 2 * step) {
    int32_t limit = min(width, height + k), facing = width - height - k;
    int32_t x = min(limit, max(reach[k - 1] + 1, reach[k + 1]));
    while (x < limit && self->old[(ptrdiff_t)x * step] == self->new[(ptrdiff_t)(x - k) * step])
      x++;
    reach[k] = x;
    bool meets = can_meet && other->low <= facing && facing <= other->high &&
                 x + other->reach[facing] >= width;
    if (meets || passed(self, k) > passed(self, self->best))
      self->best = k;
    if (meets)
      return true;
  }
  return false;
}

/* Cuts the box in two, on a shortest path if `edits` from each end find one. Its first lines
 * differ, and so do its last. Returns the part on the side of the search that chose the cut. */
static mj_hunk split(mj_hunk *box, const side *old, const side *new, int32_t edits) {
  enum { MIDDLE = MOST_EDITS + 2 };
  int32_t reach[2][2 * MIDDLE + 1], width = box->old.count, height = box->new.count;
  const int32_t *a = old->kept + box->old.first, *b = new->kept + box->new.first;
  search forward = {a, b, 1, .reach = &reach[0][MIDDLE]};
  search backward = {a + width - 1, b + height - 1, -1, .reach = &reach[1][MIDDLE]};
  forward.reach[0] = backward.reach[0] = 0;
  const search *chosen = NULL;
  while (!chosen)
    if (advance(&forward, &backward, width, height))
      chosen = &forward;
    else if (advance(&backward, &forward, width, height))
      chosen = &backward;
    else if (--edits == 0)
      chosen =
          passed(&forward, forward.best) > passed(&backward, backward.best) ? &forward : &backward;
  int32_t x = chosen->reach[chosen->best], y = x - chosen->best;
  mj_hunk part = {{box->old.first, x}, {box->new.first, y}};
  box->old.count -= x, box->new.count -= y;
  if (chosen == &forward)
    box->old.first += x, box->new.first += y;
  else
    part.old.first += box->old.count, part.new.first += box->new.count;
  return part;
}

/* Takes the lines that both sides start with, and end with, off the box. */
static void shrink(mj_hunk *box, const int32_t *old, const int32_t *new) {
  mj_range *a = &box->old, *b = &box->new;
  while (a->count && b->count && old[a->first] == new[b->first])
    a->first++, a->count--, b->first++, b->count--;
  while (a->count && b->count && old[a->first + a->count - 1] == new[b->first + b->count - 1])
    a->count--, b->count--;
}

static void mark(side *self, mj_range kept) {
  for (int32_t i = kept.first; i < kept.first + kept.count; i++)
    self->changed[self->place[i]] = true;
}

/* The part that is cut off has at most `edits` edits, which each further call halves. */
static void compare(side *old, side *new, mj_hunk box, int32_t edits) {
  shrink(&box, old->kept, new->kept);
  while (box.old.count && box.new.count) {
    compare(old, new, split(&box, old, new, edits), edits);
    shrink(&box, old->kept, new->kept);
  }
  mark(old, box.old);
  mark(new, box.new);
}

/* Changed lines from `start` to `end`, after `gap` unchanged ones. */
typedef struct {
  int32_t start, end, gap;
} group;

/* Each moves the group by a line if that gives the same text, and joins it to one that it meets. */
static bool slide_up(group *g, side *self) {
  if (!g->start || self->lines[g->start - 1] != self->lines[g->end - 1])
    return false;
  self->changed[--g->start] = true, self->changed[--g->end] = false, g->gap--;
  while (self->changed[g->start - 1])
    g->start--;
  return true;
}

static bool slide_down(group *g, side *self) {
  if (g->end == self->count || self->lines[g->start] != self->lines[g->end])
    return false;
  self->changed[g->start++] = false, self->changed[g->end] = true, g->gap++;
  while (self->changed[g->end])
    g->end++;
  return true;
}

/* Moves each group to the last place where it faces one of the other side, or else to its last. */
static mj_status slide(mj_arena *arena, side *self, const side *other) {
  bool *faces = mj_arena_alloc(arena, (size_t)other->count + 1); /* for each gap */
  if (!faces)
    return MJ_NO_MEMORY;
  for (int32_t i = 0, gap = 0; i < other->count; i++)
    if (other->changed[i])
      faces[gap] = true;
    else
      gap++;
  for (group g = {0}; g.start < self->count; g = (group){g.end + 1, g.end + 1, g.gap + 1}) {
    while (self->changed[g.end])
      g.end++;
    bool can_face = false;
    for (int32_t size = 0; size != g.end - g.start;) {
      size = g.end - g.start;
      while (slide_up(&g, self))
        continue;
      can_face = faces[g.gap];
      while (slide_down(&g, self))
        can_face |= faces[g.gap];
    }
    while (can_face && !faces[g.gap])
      slide_up(&g, self);
  }
  return MJ_OK;
}

static mj_status open_side(side *self, mj_arena *arena, const int32_t *lines, int32_t count,
                           size_t distinct) {
  int32_t *numbers = mj_arena_alloc(arena, (distinct + 2 * (size_t)count) * sizeof *numbers);
  bool *flags = mj_arena_alloc(arena, (size_t)count + 2);
  if (!numbers || !flags)
    return MJ_NO_MEMORY;
  *self = (side){lines, count, numbers, flags + 1, numbers + distinct, numbers + distinct + count};
  for (int32_t i = 0; i < count; i++)
    self->uses[lines[i]]++;
  return MJ_OK;
}

mj_status mj_diff(mj_hunk **hunks, size_t *count, mj_arena *arena, mj_str before, mj_str after) {
  mj_str both;
  int32_t *lines;
  size_t distinct;
  side old, new;
  MJ_TRY(MJ_ARENA_JOIN(&both, arena, before, after));
  MJ_TRY(mj_prints_number(&lines, &distinct, arena, both));
  MJ_TRY(open_side(&old, arena, lines, mj_prints_count(before), distinct));
  MJ_TRY(open_side(&new, arena, lines + old.count, mj_prints_count(after), distinct));

  mj_hunk box = {{0, old.count}, {0, new.count}}, kept = {0};
  shrink(&box, old.lines, new.lines);
  MJ_TRY(sift(&kept.old.count, arena, &old, &new, box.old.first, box.old.first + box.old.count));
  MJ_TRY(sift(&kept.new.count, arena, &new, &old, box.new.first, box.new.first + box.new.count));
  int32_t affordable = BUDGET / (kept.old.count + kept.new.count + 1);
  compare(&old, &new, kept, max(FEWEST_EDITS, min(MOST_EDITS, affordable)));
  MJ_TRY(slide(arena, &old, &new));
  MJ_TRY(slide(arena, &new, &old));

  size_t most = (size_t)min(old.count, new.count) + 1; /* a shared line parts any two hunks */
  if (!(*hunks = mj_arena_alloc(arena, most * sizeof **hunks)))
    return MJ_NO_MEMORY;
  *count = 0;
  for (int32_t x = 0, y = 0; x <= old.count; x++, y++) {
    mj_hunk hunk = {{x, 0}, {y, 0}};
    while (old.changed[x])
      x++, hunk.old.count++;
    while (new.changed[y])
      y++, hunk.new.count++;
    if (hunk.old.count || hunk.new.count)
      (*hunks)[(*count)++] = hunk;
  }
  return MJ_OK;
}
