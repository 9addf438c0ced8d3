/* A look into many stored records at once. */
#include "records/records.h"

#include "base/file.h"
#include "base/pool.h"
#include "base/text.h"

/* The time and the branch stand above the list, so this much of a record usually settles both. */
enum { HEAD_SIZE = 1024 };

enum { FILES_IN_A_TASK = 256, LONGEST_BRIEF = 4096 };

static bool is_within(mj_str path, mj_str directory) {
  return !directory.len || (path.len >= directory.len &&
                            (path.len == directory.len || path.ptr[directory.len] == '/') &&
                            mj_str_starts(path, directory));
}

bool mj_item_concerns(mj_str item, const mj_strs *paths) {
  bool is_directory = mj_str_ends(item, MJ_STR("/"));
  for (size_t i = 0; i < paths->count; i++)
    if (is_within(item, paths->items[i]) || (is_directory && mj_str_starts(paths->items[i], item)))
      return true;
  return false;
}

static const mj_entry *field(const mj_front_matter *matter, const char *key) {
  return mj_front_matter_find(matter, mj_str_of(key), false);
}

static const mj_entry *comment(const mj_front_matter *matter, const char *key) {
  return mj_front_matter_find(matter, mj_str_of(key), true);
}

static bool may_have(const mj_front_matter *matter, mj_str value) {
  for (size_t i = 0; i < matter->entries.count; i++)
    if (matter->entries.items[i].kind == MJ_ENTRY_NESTED ||
        mj_str_equal(matter->entries.items[i].value, value))
      return true;
  return false;
}

static bool may_list(const mj_front_matter *matter, const mj_strs *paths) {
  const mj_entry *list = field(matter, "changed_files");
  if (!list || list->kind != MJ_ENTRY_LIST)
    return true;
  for (size_t i = 0; i < list->item_count; i++)
    if (mj_item_concerns(matter->items.items[list->first_item + i], paths))
      return true;
  return false;
}

/* Ids are compared by their first bytes, as many as the shortest abbreviation has. */
static mj_str start_of(mj_str id) {
  return mj_str_first(id, id.len < 7 ? id.len : 7);
}

static bool may_name(const mj_front_matter *matter, const mj_map *words) {
  if (!comment(matter, "followed"))
    return false;
  const mj_entry *left = comment(matter, "left"), *commits = field(matter, "commits");
  bool goes_by_paths = comment(matter, "commit") || comment(matter, "explains");
  for (mj_str word, rest = left ? left->value : MJ_STR(""); mj_str_next(&word, &rest, ' ');) {
    if (mj_map_get(words, start_of(word)))
      return true;
    goes_by_paths |= mj_str_equal(word, MJ_STR("-"));
  }
  for (size_t i = 0; commits && i < commits->item_count; i++)
    if (mj_map_get(words, start_of(matter->items.items[commits->first_item + i])))
      return true;
  const mj_entry *list = field(matter, "changed_files");
  for (size_t i = 0; goes_by_paths && list && i < list->item_count; i++)
    if (mj_map_get(words, matter->items.items[list->first_item + i]))
      return true;
  return (goes_by_paths && !(list && list->item_count)) ||
         (commits && commits->kind == MJ_ENTRY_NESTED);
}

static bool may_be_wanted(const mj_front_matter *matter, const mj_wanted *wanted) {
  for (size_t i = 0; i < wanted->values.count; i++)
    if (!may_have(matter, wanted->values.items[i]))
      return false;
  const mj_entry *branch = field(matter, "branch");
  bool may_be_on_branch =
      branch && (branch->kind == MJ_ENTRY_NESTED || mj_str_equal(branch->value, wanted->branch));
  return (!wanted->branch.len || may_be_on_branch) &&
         (!wanted->paths.count || may_list(matter, &wanted->paths)) &&
         (!wanted->words.count || may_name(matter, &wanted->words));
}

typedef struct {
  mj_buf text;
  mj_front_matter matter;
} reader;

typedef struct {
  mj_skimmed *files;
  int directory;
  const mj_wanted *wanted;
  reader readers[MJ_POOL_MOST_WORKERS];
} skimming;

static mj_status read_file(reader *r, int directory, const char *path, mj_read_options options) {
  r->matter.entries.count = 0;
  r->matter.skips_fingerprints = true;
  MJ_TRY(mj_file_read(&r->text, directory, path, options));
  while (options.head_only && r->text.count && r->text.items[r->text.count - 1] != '\n')
    r->text.count--;
  MJ_TRY(mj_text_decode(&r->text));
  return mj_front_matter_read(&r->matter, mj_buf_str(&r->text));
}

/* Reading a file again, and making a string of each item, is most of the cost of a long search. */
static mj_status keep_brief(mj_skimmed *file, const reader *r) {
  const mj_entry *list = field(&r->matter, "changed_files");
  if (!list || list->kind != MJ_ENTRY_LIST)
    return MJ_OK;
  mj_str text = mj_buf_str(&r->text), line;
  mj_str below = mj_str_skip(text, (size_t)(list->key.ptr - text.ptr));
  mj_str_next(&line, &below, '\n');
  mj_str above = mj_str_first(text, text.len - below.len);
  while (mj_str_starts(below, MJ_STR("  - ")))
    mj_str_next(&line, &below, '\n');
  file->item_count = list->item_count;
  return above.len + below.len > LONGEST_BRIEF ? MJ_OK : MJ_BUF_SET(&file->brief, above, below);
}

static mj_status skim_file(void *context, size_t worker, size_t index) {
  skimming *s = context;
  mj_skimmed *file = &s->files[index];
  reader *r = &s->readers[worker];
  const mj_wanted *wanted = s->wanted;
  bool head_only =
      !(wanted->paths.count || wanted->values.count || wanted->words.count || wanted->is_brief);
  for (;; head_only = false) {
    mj_read_options options = {
        .limit = head_only ? HEAD_SIZE : wanted->limit, .head_only = head_only, .no_follow = true};
    mj_status status = read_file(r, s->directory, file->path.ptr, options);
    if (status == MJ_NO_MEMORY)
      return status;
    if (status && r->matter.entries.count)
      r->matter.entries.count--; /* the last may have been cut short */
    long long seconds = 0;
    file->is_dated = mj_front_matter_time(&seconds, &r->matter);
    file->seconds = (double)seconds;
    file->may_be_wanted = (status && !head_only) || may_be_wanted(&r->matter, wanted);
    if (!head_only || (file->is_dated && (!wanted->branch.len || field(&r->matter, "branch"))))
      return wanted->is_brief && file->may_be_wanted && !status ? keep_brief(file, r) : MJ_OK;
  }
}

mj_status mj_skim(mj_skimmed *files, size_t count, int directory, const mj_wanted *wanted) {
  skimming s = {.files = files, .directory = directory, .wanted = wanted};
  mj_status status = mj_pool_each(skim_file, &s, count, FILES_IN_A_TASK);
  for (size_t i = 0; i < MJ_COUNT(s.readers); i++) {
    mj_buf_free(&s.readers[i].text);
    mj_front_matter_free(&s.readers[i].matter);
  }
  return status;
}

/* The 16 hex digits at the end of a name that we gave. They start with the microseconds. */
static mj_str digits_of(mj_str path) {
  enum { DIGITS = 16, LENGTH = sizeof "--" - 1 + DIGITS + sizeof ".md" - 1 };
  mj_str tail = mj_str_skip(path, path.len < LENGTH ? path.len : path.len - LENGTH);
  bool is_ours = mj_str_take(&tail, MJ_STR("--")) && mj_str_ends(tail, MJ_STR(".md")) &&
                 strspn(tail.ptr, "0123456789abcdef") == DIGITS;
  return is_ours ? tail : MJ_STR("");
}

int mj_skimmed_order(const void *a, const void *b) {
  const mj_skimmed *left = a, *right = b;
  int order = (left->seconds > right->seconds) - (left->seconds < right->seconds);
  if (!order)
    order = mj_str_compare(digits_of(left->path), digits_of(right->path));
  return order ? order : mj_str_compare(left->path, right->path);
}
