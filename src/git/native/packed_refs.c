#include "git/native/packed_refs.h"

#include "base/file.h"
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

/* Drops the records that sort before the prefix, by bisection. */
static mj_status seek(mj_packed_refs *refs) {
  for (size_t doubtful = refs->rest.len; doubtful;) {
    const char *text = refs->rest.ptr;
    size_t start = doubtful / 2;
    while (start && (text[start - 1] != '\n' || text[start] == '^'))
      start--;
    mj_str after = mj_str_skip(mj_str_first(refs->rest, doubtful), start);
    mj_str name;
    mj_id id;
    if (!take_record(&name, &id, &after))
      return unreadable();
    bool is_before = mj_str_compare(name, refs->prefix) < 0;
    if (is_before)
      refs->rest = mj_str_skip(refs->rest, doubtful - after.len);
    doubtful = is_before ? after.len : start;
  }
  return MJ_OK;
}

mj_status mj_packed_refs_open(mj_packed_refs *refs, const mj_repo *repo, mj_str prefix) {
  *refs = (mj_packed_refs){.prefix = prefix};
  mj_buf path = {0};
  mj_status status = MJ_BUF_SET(&path, mj_buf_str(&repo->common_dir), MJ_STR("/packed-refs"));
  if (!status)
    status = mj_mapping_open(&refs->file, path.items);
  mj_buf_free(&path);
  if (status)
    return status == MJ_MISSING ? MJ_OK : status == MJ_IO ? MJ_UNSUPPORTED : status;

  mj_str traits = MJ_STR("");
  refs->rest = refs->file;
  if (mj_str_take(&refs->rest, MJ_STR("# pack-refs with:")))
    mj_str_next(&traits, &refs->rest, '\n');
  refs->is_sorted = mj_str_contains(traits, MJ_STR(" sorted "));
  return refs->is_sorted ? seek(refs) : MJ_OK;
}

mj_status mj_packed_refs_next(mj_str *name, mj_id *id, mj_packed_refs *refs) {
  while (refs->rest.len) {
    if (!take_record(name, id, &refs->rest))
      return unreadable();
    if (mj_str_starts(*name, refs->prefix))
      return MJ_OK;
    if (refs->is_sorted)
      refs->rest.len = 0;
  }
  *name = MJ_STR("");
  return MJ_OK;
}

void mj_packed_refs_close(mj_packed_refs *refs) {
  mj_mapping_close(&refs->file);
}
