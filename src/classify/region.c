/* Files of which a tool writes only one region, between two marker lines. People write the rest. */
#include "classify/part.h"

#include "base/file.h"
#include "base/text.h"

#define LARGEST_FILE (8 * MJ_MIB)

typedef struct {
  mj_str above, below;
} surroundings;

/* The tool puts its hashes in this line, so the line belongs to the region. */
static bool is_begin_marker(mj_str line) {
  return mj_str_take(&line, MJ_STR("<!-- majordomus:begin ")) && mj_str_ends(line, MJ_STR("-->")) &&
         mj_str_find(line, '>') == line.len - 1;
}

/* False unless the text has exactly one marker of each kind, in order. */
static bool find_surroundings(surroundings *out, mj_str text) {
  size_t begins = 0;
  size_t ends = 0;
  for (mj_str line, rest = text; ends <= begins && mj_str_next(&line, &rest, '\n');) {
    if (is_begin_marker(line)) {
      out->above = mj_str_first(text, (size_t)(line.ptr - text.ptr));
      begins++;
    } else if (mj_str_equal(line, MJ_STR("<!-- majordomus:end -->"))) {
      out->below = rest;
      ends++;
    }
  }
  return begins == 1 && ends == 1;
}

/* Text that cannot be read comes out empty, so it has no markers and its change is listed. Line
 * ends are made LF, because git may have converted them on one side only. */
static mj_status decode(mj_buf *text, mj_status reading) {
  mj_status status = reading ? reading : mj_text_decode(text);
  if (status)
    mj_buf_cut(text, 0);
  return status == MJ_NO_MEMORY ? status : MJ_OK;
}

static mj_status read_before(mj_buf *text, const mj_parting *p, const mj_change *change) {
  mj_side before = change->before;
  if (!before.id.hex[0])
    MJ_TRY(mj_repo_side(&before, p->repo, &p->base, change->path));
  return before.id.hex[0] ? decode(text, mj_repo_read_blob(text, p->repo, &before.id, LARGEST_FILE))
                          : MJ_OK;
}

static mj_status read_after(mj_buf *text, const mj_parting *p, const mj_change *change) {
  if (change->after.id.hex[0] && !(p->dirty && mj_changes_find(p->dirty, change->path)))
    return decode(text, mj_repo_read_blob(text, p->repo, &change->after.id, LARGEST_FILE));
  const char *absolute = MJ_PATH("%s/%.*s", p->repo->root.items, MJ_WHOLE(change->path));
  mj_read_options options = {.limit = LARGEST_FILE, .no_follow = true};
  return decode(text, mj_file_read(text, AT_FDCWD, absolute, options));
}

mj_status mj_region_holds_change(bool *out, const mj_parting *parting, const mj_change *change) {
  MJ_SCOPED(mj_buf) before = {0}, after = {0};
  surroundings old = {0}, new = {0};
  MJ_TRY(read_before(&before, parting, change));
  MJ_TRY(read_after(&after, parting, change));
  *out = find_surroundings(&old, mj_buf_str(&before)) &&
         find_surroundings(&new, mj_buf_str(&after)) && mj_str_equal(old.above, new.above) &&
         mj_str_equal(old.below, new.below);
  return MJ_OK;
}
