#include "git/content.h"

#include <stdio.h>
#include <unistd.h>

mj_mode_trust mj_mode_trust_of(const mj_config *config) {
  return (mj_mode_trust){.executable_bit = mj_config_bool(config, "core.filemode", true),
                         .links = mj_config_bool(config, "core.symlinks", true)};
}

mj_status mj_nested_side(mj_side *out, const mj_repo *repo, mj_str path) {
  *out = (mj_side){0};
  const char *top = MJ_PATH("%s/%.*s", repo->root.items, MJ_WHOLE(path));
  struct stat info;
  if (lstat(MJ_PATH("%s/.git", top), &info) != 0)
    return MJ_OK;
  out->mode = MJ_MODE_SUBMODULE;
  mj_repo nested;
  mj_status status = mj_repo_open(&nested, top, repo->choice);
  /* Where the ".git" is no repository, the search goes on upwards and finds another. */
  if (!status && strcmp(nested.root.items, top) == 0)
    status = mj_repo_head_commit(&out->id, &nested);
  mj_repo_close(&nested);
  return status == MJ_NO_MEMORY ? status : MJ_OK;
}

/* git's conversion of CRLF to LF on the way into the repository. */
typedef enum {
  CONVERT_NEVER,
  CONVERT_ALWAYS,
  CONVERT_IF_TEXT, /* and only if the staged content has no CRLF itself */
} line_conversion;

/* What a content holds, counted piece by piece. No piece may end inside a CRLF. */
typedef struct {
  uintmax_t crlfs, printable, control;
  bool has_nul_or_lone_cr, ends_in_control_z;
} byte_counts;

static bool is_word(mj_attr_value value, const char *word) {
  return value.kind == MJ_ATTR_TEXT && mj_str_equal(value.text, mj_str_of(word));
}

static bool says_anything(mj_attr_value value) {
  return value.kind == MJ_ATTR_SET || value.kind == MJ_ATTR_UNSET || is_word(value, "input") ||
         is_word(value, "auto");
}

/* From a path's `text`, `crlf` and `eol` attributes, and whether core.autocrlf is not off. */
static line_conversion conversion_of(mj_attr_value text, mj_attr_value crlf, mj_attr_value eol,
                                     bool autocrlf) {
  mj_attr_value said = says_anything(text) ? text : crlf;
  if (said.kind == MJ_ATTR_UNSET)
    return CONVERT_NEVER;
  if (is_word(said, "auto"))
    return CONVERT_IF_TEXT;
  if (says_anything(said) || is_word(eol, "lf") || is_word(eol, "crlf"))
    return CONVERT_ALWAYS;
  return autocrlf ? CONVERT_IF_TEXT : CONVERT_NEVER;
}

static bool is_crlf_at(mj_str content, size_t at) {
  return content.ptr[at] == '\r' && at + 1 < content.len && content.ptr[at + 1] == '\n';
}

static void count_bytes(byte_counts *counts, mj_str piece) {
  for (size_t at = 0; at < piece.len; at++) {
    unsigned char byte = (unsigned char)piece.ptr[at];
    if (byte >= ' ' ? byte != 0x7f : mj_is_one_of((char)byte, "\b\t\033\f"))
      counts->printable++;
    else if (is_crlf_at(piece, at))
      counts->crlfs++;
    else if (byte == '\0' || byte == '\r')
      counts->has_nul_or_lone_cr = true;
    else if (byte != '\n')
      counts->control++;
  }
  counts->ends_in_control_z = mj_str_ends(piece, MJ_STR("\032"));
}

/* To git, text may have one control byte in 128, besides the ^Z with which DOS ends a file. */
static bool is_text_with_crlf(const byte_counts *counts) {
  return counts->crlfs && !counts->has_nul_or_lone_cr &&
         counts->control - counts->ends_in_control_z <= counts->printable / 128;
}

/* Converts in place, and returns the new length. */
static size_t convert_line_ends(char *piece, size_t length) {
  size_t kept = 0;
  for (size_t at = 0; at < length; at++)
    if (!is_crlf_at((mj_str){piece, length}, at))
      piece[kept++] = piece[at];
  return kept;
}

enum { READ_SIZE = 128 * 1024 };

enum { TEXT, CRLF, EOL, FILTER, IDENT, ENCODING, ATTRIBUTES };
static const char *const attribute_names[ATTRIBUTES] = {"text",   "crlf",  "eol",
                                                        "filter", "ident", "working-tree-encoding"};

/* Unlike a declaration, a conversion may come from the user's and the system's files too. */
static mj_status read_attributes(mj_hasher *hasher) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, hasher->repo));
  if (mj_config_get(config, "attr.tree") || getenv("GIT_ATTR_SOURCE"))
    return MJ_FAIL(MJ_UNSUPPORTED, "attributes are read from a tree");
  MJ_TRY(mj_attr_files_open(&hasher->attributes, hasher->repo, NULL, SIZE_MAX, &hasher->warnings));
  return mj_attr_files_add_global(&hasher->attributes, hasher->repo, true);
}

static mj_status conversion_for(line_conversion *out, mj_hasher *hasher, mj_str path) {
  if (hasher->state == MJ_HASHER_UNSURE)
    return MJ_FAIL(MJ_UNSUPPORTED, "only git can tell which attributes apply");
  if (hasher->state == MJ_HASHER_NEW) {
    hasher->state = MJ_HASHER_UNSURE;
    MJ_TRY(read_attributes(hasher));
    hasher->state = MJ_HASHER_READY;
  }
  mj_attrs *attrs = &hasher->attributes.attrs;
  MJ_TRY(mj_attr_files_reach(&hasher->attributes, mj_path_directory(path)));
  if (!mj_attr_files_know(&hasher->attributes, path))
    return MJ_FAIL(MJ_UNSUPPORTED, "an attribute file above %.*s is faulty", MJ_SHOW(path));
  MJ_TRY(mj_attrs_seek(attrs, path, MJ_MATCH_PATH));

  mj_attr_value values[ATTRIBUTES];
  for (size_t i = 0; i < ATTRIBUTES; i++) {
    mj_attr_name *name;
    const mj_attr_line *line;
    MJ_TRY(mj_attrs_name(&name, attrs, mj_str_of(attribute_names[i])));
    MJ_TRY(mj_attrs_first(&line, &values[i], attrs, name));
    if (i >= FILTER && values[i].kind >= MJ_ATTR_SET)
      return MJ_FAIL(MJ_UNSUPPORTED, "%.*s must be hashed and has the attribute %s", MJ_SHOW(path),
                     attribute_names[i]);
  }
  *out = conversion_of(values[TEXT], values[CRLF], values[EOL], hasher->autocrlf);
  return MJ_OK;
}

static void start_blob(mj_digester *digester, const mj_hasher *hasher, uintmax_t size) {
  char header[sizeof "blob 18446744073709551615"];
  int length = snprintf(header, sizeof header, "blob %ju", size);
  mj_digester_start(digester, hasher->id_size);
  mj_digester_add(digester, (mj_str){header, (size_t)length + 1});
}

/* A file that is read in pieces, once for each thing that must be learnt of it. */
typedef struct {
  int fd;
  uintmax_t size;
  mj_digester digester;
  bool has_cr;
  byte_counts counts;
} stream;

typedef enum { HASH_AS_IT_IS, COUNT_BYTES, HASH_CONVERTED } purpose;

/* False where the file cannot be read to its end. `piece` has room for READ_SIZE bytes. */
static bool read_through(stream *file, char *piece, purpose why) {
  for (uintmax_t at = 0; at < file->size;) {
    size_t wanted = file->size - at < READ_SIZE ? (size_t)(file->size - at) : READ_SIZE;
    ssize_t got = pread(file->fd, piece, wanted, (off_t)at);
    if (got <= 0)
      return false;
    size_t length = (size_t)got;
    if (length > 1 && piece[length - 1] == '\r')
      length--; /* it is read again, with the LF that may follow */
    at += length;
    file->has_cr = file->has_cr || memchr(piece, '\r', length);
    if (why == HASH_CONVERTED)
      length = convert_line_ends(piece, length);
    if (why == COUNT_BYTES)
      count_bytes(&file->counts, (mj_str){piece, length});
    else
      mj_digester_add(&file->digester, (mj_str){piece, length});
  }
  return true;
}

static mj_id hash_stream(stream *file, mj_hasher *hasher, purpose why) {
  start_blob(&file->digester, hasher, file->size - file->counts.crlfs);
  return read_through(file, hasher->piece.items, why) ? mj_id_of_digest(&file->digester)
                                                      : (mj_id){{0}};
}

static mj_status hash_content(mj_id *out, mj_hasher *hasher, const mj_id *staged,
                              line_conversion conversion) {
  MJ_SCOPED(mj_fd) fd = -1;
  struct stat info;
  if (mj_file_open(&fd, &info, AT_FDCWD, hasher->path.items, false))
    return MJ_OK;
  MJ_TRY(MJ_RESERVE(&hasher->piece, READ_SIZE));
  stream file = {.fd = fd, .size = (uintmax_t)info.st_size};
  *out = hash_stream(&file, hasher, HASH_AS_IT_IS);
  bool depends_on_content = conversion == CONVERT_IF_TEXT;
  if (!file.has_cr || conversion == CONVERT_NEVER ||
      (depends_on_content && mj_id_equal(out, staged)))
    return MJ_OK;
  if (!read_through(&file, hasher->piece.items, COUNT_BYTES)) {
    *out = (mj_id){{0}};
    return MJ_OK;
  }
  if (depends_on_content && !is_text_with_crlf(&file.counts))
    return MJ_OK;
  mj_id converted = hash_stream(&file, hasher, HASH_CONVERTED);
  /* Only an edited file needs the staged content, which cannot be read in pieces. */
  MJ_SCOPED(mj_buf) staged_content = {0};
  if (depends_on_content && staged->hex[0] && !mj_id_equal(&converted, staged))
    MJ_TRY(mj_repo_read_blob(&staged_content, hasher->repo, staged, SIZE_MAX));
  byte_counts staged_counts = {0};
  count_bytes(&staged_counts, mj_buf_str(&staged_content));
  if (!is_text_with_crlf(&staged_counts))
    *out = converted;
  return MJ_OK;
}

mj_hasher mj_hasher_of(mj_repo *repo, const mj_config *config) {
  bool is_sha256 = mj_config_is(config, "extensions.objectformat", "sha256");
  return (mj_hasher){repo, .autocrlf = mj_config_bool(config, "core.autocrlf", false),
                     .id_size = is_sha256 ? MJ_SHA256_SIZE : MJ_SHA1_SIZE};
}

mj_status mj_hash_file(mj_id *out, mj_hasher *hasher, mj_str path, const mj_id *staged) {
  *out = (mj_id){{0}};
  MJ_TRY(MJ_BUF_SET(&hasher->path, mj_buf_str(&hasher->repo->root), MJ_STR("/"), path));
  char target[PATH_MAX];
  ssize_t length = readlink(hasher->path.items, target, sizeof target);
  if (length >= 0) {
    mj_digester digester;
    start_blob(&digester, hasher, (uintmax_t)length);
    mj_digester_add(&digester, (mj_str){target, (size_t)length});
    *out = mj_id_of_digest(&digester);
    return MJ_OK;
  }
  line_conversion conversion;
  MJ_TRY(conversion_for(&conversion, hasher, path));
  return hash_content(out, hasher, staged, conversion);
}

void mj_hasher_free(mj_hasher *hasher) {
  mj_attr_files_free(&hasher->attributes);
  mj_warnings_free(&hasher->warnings);
  mj_buf_free(&hasher->path);
  mj_buf_free(&hasher->piece);
}
