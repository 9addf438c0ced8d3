/* The packed-refs file. git keeps it sorted, so a search reads a few pages of any size of it. */
#include "git/native/native.h"

/* After the header, a record is a line "ID NAME". For a tag, a line "^ID" may follow it. */
enum { NAME_OFFSET = MJ_SHA1_HEX_SIZE + 1 };

static mj_status unreadable(void) {
  return MJ_FAIL(MJ_UNSUPPORTED, "packed-refs has a line that cannot be read");
}

/* Takes one record from the front of `text`. False where it is malformed. */
static bool take_record(mj_str *name, mj_id *id, mj_str *text) {
  mj_str line = MJ_STR("");
  if (!mj_str_has(*text, '\n') || !mj_str_next(&line, text, '\n') || line.len <= NAME_OFFSET ||
      line.ptr[MJ_SHA1_HEX_SIZE] != ' ' ||
      !mj_native_read_id(id, mj_str_first(line, MJ_SHA1_HEX_SIZE)))
    return false;
  *name = mj_str_skip(line, NAME_OFFSET);
  if (mj_str_starts(*text, MJ_STR("^")))
    mj_str_next(&line, text, '\n');
  return !mj_str_ends(*name, MJ_STR("\r"));
}

/* Drops the records that sort before `sought`, by bisection. */
static mj_status seek(mj_str *text, mj_str sought) {
  for (size_t doubtful = text->len; doubtful;) {
    size_t start = doubtful / 2;
    while (start && (text->ptr[start - 1] != '\n' || text->ptr[start] == '^'))
      start--;
    mj_str after = mj_str_skip(mj_str_first(*text, doubtful), start);
    mj_str name;
    mj_id id;
    if (!take_record(&name, &id, &after))
      return unreadable();
    bool is_before = mj_str_compare(name, sought) < 0;
    if (is_before)
      *text = mj_str_skip(*text, doubtful - after.len);
    doubtful = is_before ? after.len : start;
  }
  return MJ_OK;
}

mj_status mj_packed_refs_find(mj_ids *out, const mj_repo *repo, mj_str sought,
                              const mj_map *hidden) {
  MJ_SCOPED(mj_mapping) file = {0};
  mj_status status = mj_mapping_open(&file, MJ_PATH("%s/packed-refs", repo->common_dir.items));
  if (status)
    return status == MJ_MISSING ? MJ_OK : MJ_UNSUPPORTED;
  mj_str text = file;
  bool is_sorted = mj_str_take(&text, MJ_STR("# pack-refs with:")) &&
                   mj_str_contains(mj_str_field(&text, '\n'), MJ_STR(" sorted "));
  if (is_sorted)
    MJ_TRY(seek(&text, sought));
  while (text.len) {
    mj_str name;
    mj_id id;
    if (!take_record(&name, &id, &text))
      return unreadable();
    if (mj_str_equal(name, sought))
      return MJ_PUSH(out, id);
    bool is_inside = mj_path_is_directory(sought) && mj_str_starts(name, sought);
    if (is_inside && !mj_map_get(hidden, name))
      MJ_TRY(MJ_PUSH(out, id));
    if (!is_inside && is_sorted)
      break;
  }
  return MJ_OK;
}
