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

static mj_status read_blob(mj_buf *text, mj_repo *repo, const mj_id *blob) {
  return blob->hex[0] ? decode(text, mj_repo_read_blob(text, repo, blob, LARGEST_FILE)) : MJ_OK;
}

typedef struct {
  mj_buf path, before, after;
} buffers;

static mj_status read_sides(buffers *b, mj_repo *repo, const mj_change *change, const mj_id *base,
                            bool in_work_tree) {
  mj_side before = change->before;
  if (!before.id.hex[0])
    MJ_TRY(mj_repo_side(&before, repo, base, change->path));
  MJ_TRY(read_blob(&b->before, repo, &before.id));
  if (!in_work_tree)
    return read_blob(&b->after, repo, &change->after.id);
  mj_read_options options = {.limit = LARGEST_FILE, .no_follow = true};
  MJ_TRY(MJ_BUF_SET(&b->path, mj_buf_str(&repo->root), MJ_STR("/"), change->path));
  return decode(&b->after, mj_file_read(&b->after, AT_FDCWD, b->path.items, options));
}

mj_status mj_region_holds_change(bool *out, mj_repo *repo, const mj_change *change,
                                 const mj_id *base, bool in_work_tree) {
  buffers b = {0};
  surroundings old = {0};
  surroundings new = {0};
  mj_status status = read_sides(&b, repo, change, base, in_work_tree);
  *out = !status && find_surroundings(&old, mj_buf_str(&b.before)) &&
         find_surroundings(&new, mj_buf_str(&b.after)) && mj_str_equal(old.above, new.above) &&
         mj_str_equal(old.below, new.below);
  mj_buf_free(&b.path);
  mj_buf_free(&b.before);
  mj_buf_free(&b.after);
  return status;
}
