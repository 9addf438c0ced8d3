#include "git/content.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/path.h"
#include "git/installation.h"
#include "git/line_ends.h"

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
  mj_files listed = {0};
  mj_attr_files_options options = {.listed = &listed, .most_lines = SIZE_MAX};
  mj_status status = mj_repo_special_files(&listed, hasher->repo, NULL);
  if (!status)
    status = mj_attr_files_open(&hasher->attributes, hasher->repo, options, &hasher->warnings);
  mj_files_free(&listed);
  MJ_TRY(status);
  MJ_TRY(mj_config_user_file(&hasher->content, config, mj_buf_str(&hasher->repo->root),
                             "core.attributesfile", "attributes"));
  MJ_TRY(mj_attr_files_add_outside(&hasher->attributes, hasher->content.items, MJ_RANK_USER));
  MJ_TRY(mj_git_system_attributes(&hasher->content));
  return mj_attr_files_add_outside(&hasher->attributes, hasher->content.items, MJ_RANK_SYSTEM);
}

static mj_status conversion_for(mj_conversion *out, mj_hasher *hasher, mj_str path) {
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
    return MJ_FAIL(MJ_UNSUPPORTED, "an attribute file above %s is faulty", path.ptr);
  MJ_TRY(mj_attrs_seek(attrs, path, MJ_MATCH_PATH));

  mj_attr_value values[ATTRIBUTES];
  for (size_t i = 0; i < ATTRIBUTES; i++) {
    mj_attr_name *name;
    const mj_attr_line *line;
    MJ_TRY(mj_attrs_name(&name, attrs, mj_str_of(attribute_names[i])));
    MJ_TRY(mj_attrs_first(&line, &values[i], attrs, name));
    if (i >= FILTER && values[i].kind >= MJ_ATTR_SET)
      return MJ_FAIL(MJ_UNSUPPORTED, "%s must be hashed and has the attribute %s", path.ptr,
                     attribute_names[i]);
  }
  *out = mj_conversion_of(values[TEXT], values[CRLF], values[EOL], hasher->autocrlf);
  return MJ_OK;
}

static void start_blob(mj_digester *digester, const mj_hasher *hasher, uintmax_t size) {
  char header[sizeof "blob 18446744073709551615"];
  int length = snprintf(header, sizeof header, "blob %ju", size);
  mj_digester_start(digester, hasher->id_size);
  mj_digester_add(digester, (mj_str){header, (size_t)length + 1});
}

static mj_id finish_blob(mj_digester *digester) {
  unsigned char digest[MJ_SHA256_SIZE];
  mj_digester_finish(digest, digester);
  return mj_id_of_bytes((mj_str){(const char *)digest, digester->size});
}

static mj_id blob_id(const mj_hasher *hasher, mj_str bytes) {
  mj_digester digester;
  start_blob(&digester, hasher, bytes.len);
  mj_digester_add(&digester, bytes);
  return finish_blob(&digester);
}

/* A file that is read in pieces, once for each thing that must be learnt of it. */
typedef struct {
  int fd;
  uintmax_t size;
  mj_digester digester;
  bool has_cr;
  mj_byte_counts counts;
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
      length = mj_convert_line_ends(piece, length);
    if (why == COUNT_BYTES)
      mj_count_bytes(&file->counts, (mj_str){piece, length});
    else
      mj_digester_add(&file->digester, (mj_str){piece, length});
  }
  return true;
}

static mj_id hash_stream(stream *file, mj_hasher *hasher, purpose why) {
  start_blob(&file->digester, hasher, file->size - file->counts.crlfs);
  return read_through(file, hasher->content.items, why) ? finish_blob(&file->digester)
                                                        : (mj_id){{0}};
}

static mj_status has_staged_crlf(bool *out, mj_hasher *hasher, const mj_id *staged) {
  mj_byte_counts counts = {0};
  MJ_TRY(mj_repo_read_blob(&hasher->staged, hasher->repo, staged, SIZE_MAX));
  mj_count_bytes(&counts, mj_buf_str(&hasher->staged));
  *out = mj_is_text_with_crlf(&counts);
  return MJ_OK;
}

static mj_status hash_open_file(mj_id *out, mj_hasher *hasher, int fd, const mj_id *staged,
                                mj_conversion conversion) {
  struct stat info;
  if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode))
    return MJ_OK;
  mj_buf_cut(&hasher->content, 0);
  MJ_TRY(MJ_RESERVE(&hasher->content, READ_SIZE));
  stream file = {.fd = fd, .size = (uintmax_t)info.st_size};
  *out = hash_stream(&file, hasher, HASH_AS_IT_IS);
  bool depends_on_content = conversion == MJ_CONVERT_IF_TEXT;
  if (!file.has_cr || conversion == MJ_CONVERT_NEVER ||
      (depends_on_content && mj_id_equal(out, staged)))
    return MJ_OK;
  if (!read_through(&file, hasher->content.items, COUNT_BYTES)) {
    *out = (mj_id){{0}};
    return MJ_OK;
  }
  if (depends_on_content && !mj_is_text_with_crlf(&file.counts))
    return MJ_OK;
  mj_id converted = hash_stream(&file, hasher, HASH_CONVERTED);
  /* Only an edited file needs the staged content, which cannot be read in pieces. */
  bool keeps_crlf = false;
  if (depends_on_content && staged->hex[0] && !mj_id_equal(&converted, staged))
    MJ_TRY(has_staged_crlf(&keeps_crlf, hasher, staged));
  if (!keeps_crlf)
    *out = converted;
  return MJ_OK;
}

static mj_status read_settings(mj_hasher *hasher) {
  const mj_config *config;
  MJ_TRY(mj_repo_config(&config, hasher->repo));
  hasher->autocrlf = mj_config_bool(config, "core.autocrlf", false);
  hasher->id_size =
      mj_config_is(config, "extensions.objectformat", "sha256") ? MJ_SHA256_SIZE : MJ_SHA1_SIZE;
  return MJ_OK;
}

mj_status mj_hash_file(mj_id *out, mj_hasher *hasher, mj_str path, const mj_id *staged) {
  *out = (mj_id){{0}};
  if (!hasher->id_size)
    MJ_TRY(read_settings(hasher));
  MJ_TRY(MJ_BUF_SET(&hasher->path, mj_buf_str(&hasher->repo->root), MJ_STR("/"), path));
  char target[PATH_MAX];
  ssize_t length = readlink(hasher->path.items, target, sizeof target);
  if (length >= 0) {
    *out = blob_id(hasher, (mj_str){target, (size_t)length});
    return MJ_OK;
  }
  mj_conversion conversion;
  MJ_TRY(conversion_for(&conversion, hasher, path));
  int fd = open(hasher->path.items, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (fd < 0)
    return MJ_OK;
  mj_status status = hash_open_file(out, hasher, fd, staged, conversion);
  close(fd);
  return status;
}

void mj_hasher_free(mj_hasher *hasher) {
  mj_attr_files_free(&hasher->attributes);
  mj_warnings_free(&hasher->warnings);
  mj_buf_free(&hasher->path);
  mj_buf_free(&hasher->content);
  mj_buf_free(&hasher->staged);
}
