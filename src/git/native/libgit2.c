/* All that libgit2 is asked. To load and start it takes as long as all the rest of a short call, so
 * it is not linked, but opened at the first question. It then runs until the process ends. */
#include <dlfcn.h>
#include <git2.h>
#include <git2/sys/odb_backend.h>
#include <pthread.h>

#include "git/native/objects.h"

#if defined(__APPLE__)
#define LIBRARY MJ_LIBGIT2_DIRECTORY "libgit2." LIBGIT2_SOVERSION ".dylib"
#else
#define LIBRARY MJ_LIBGIT2_DIRECTORY "libgit2.so." LIBGIT2_SOVERSION
#endif

/* clang-format off */
#define EACH_FUNCTION(X) \
  X(error_last) X(libgit2_init) X(object_free) X(object_id) \
  X(odb_add_backend) X(odb_exists_prefix) X(odb_free) X(odb_object_data) X(odb_object_free) \
  X(odb_object_size) X(odb_object_type) X(odb_open) X(odb_read) X(odb_read_header) \
  X(repository_free) X(repository_odb) X(repository_open_ext) X(revparse_single)
/* clang-format on */
#define DECLARE(name) __typeof__(git_##name) *(name);
#define FIND(name) &&(*(void **)&git.name = dlsym(library, "git_" #name))

/* Only closing a handle empties its caches, short of an option that the host would share. */
enum { READS_OF_A_HANDLE = 4000 };

static struct { EACH_FUNCTION(DECLARE) } git;

static bool load(void) {
  void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  return library EACH_FUNCTION(FIND);
}

/* libgit2 counts its users, so a host that has its own use for it is not disturbed. */
static mj_status start(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static bool is_started;
  pthread_mutex_lock(&lock);
  is_started = is_started || (load() && git.libgit2_init() > 0);
  mj_status status = is_started ? MJ_OK : MJ_FAIL(MJ_UNSUPPORTED, "cannot start %s", LIBRARY);
  pthread_mutex_unlock(&lock);
  return status;
}

/* No function that makes an id is both in libgit2 1.5 and current in its main branch. */
static git_oid oid_of(const mj_id *id) {
#if defined(GIT_OID_SHA1_ZERO)
  git_oid oid = GIT_OID_SHA1_ZERO;
#else
  git_oid oid = {{0}};
#endif
  char room[MJ_SHA256_SIZE] = {0};
  memcpy(oid.id, mj_id_bytes(room, id).ptr, MJ_SHA1_SIZE);
  return oid;
}

static mj_id id_of(const git_oid *oid) {
  return mj_id_of_bytes((mj_str){(const char *)oid->id, MJ_SHA1_SIZE});
}

/* Not finding an object is no failure, unless git can be asked for it. */
static mj_status status_of(int error, const mj_repo *repo) {
  if (!error || (error == GIT_ENOTFOUND && !mj_git_can_be_asked(repo)))
    return MJ_OK;
  const git_error *last = git.error_last();
  bool is_for_git = repo->choice == MJ_BACKEND_AUTO || error == GIT_EAMBIGUOUS;
  return MJ_FAIL(is_for_git ? MJ_UNSUPPORTED : MJ_IO, "cannot read the repository: %s",
                 last ? last->message : "no reason was given");
}

void mj_libgit2_close_objects(mj_native *native) {
  if (native->objects)
    git.odb_free(native->objects);
  native->objects = NULL;
  native->object_reads = 0;
}

static mj_status open_objects(mj_repo *repo) {
  mj_native *native = repo->native;
  if (native->objects && ++native->object_reads < READS_OF_A_HANDLE)
    return MJ_OK;
  mj_libgit2_close_objects(native);
  MJ_TRY(start());
  int error = git.odb_open(&native->objects, MJ_PATH("%s/objects", repo->common_dir.items));
  return error ? status_of(GIT_ERROR, repo) : MJ_OK;
}

mj_status mj_libgit2_read(mj_buf *out, mj_object_type *type, mj_repo *repo, const mj_id *id,
                          mj_read_options options) {
  *type = MJ_OBJECT_NONE;
  MJ_TRY(open_objects(repo));
  git_oid oid = oid_of(id);
  size_t size;
  git_object_t kind;
  if (options.limit && !options.head_only &&
      !git.odb_read_header(&size, &kind, repo->native->objects, &oid) && size > options.limit)
    return mj_file_too_large(options.limit);
  git_odb_object *object;
  int error = git.odb_read(&object, repo->native->objects, &oid);
  if (error)
    return status_of(error, repo);
  mj_str bytes = {git.odb_object_data(object), git.odb_object_size(object)};
  if (options.limit && bytes.len > options.limit)
    bytes.len = options.limit;
  *type = (mj_object_type)git.odb_object_type(object);
  mj_status status = MJ_BUF_SET(out, bytes);
  git.odb_object_free(object);
  return status;
}

mj_status mj_libgit2_expand(mj_id *out, mj_repo *repo, mj_str digits) {
  MJ_TRY(open_objects(repo));
  mj_id padded = {{0}};
  memset(padded.hex, '0', MJ_SHA1_HEX_SIZE);
  for (size_t i = 0; i < digits.len; i++)
    padded.hex[i] = mj_lower(digits.ptr[i]);
  git_oid prefix = oid_of(&padded);
  git_oid found;
  int error = git.odb_exists_prefix(&found, repo->native->objects, &prefix, digits.len);
  *out = error ? (mj_id){{0}} : id_of(&found);
  return status_of(error, repo);
}

/* libgit2 asks this for each object before it reads one itself. */
typedef struct {
  git_odb_backend backend;
  mj_repo *repo;
  mj_status status;
} guard;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libgit2's */
static int stop_at_damage(void **data, size_t *size, git_object_t *kind, git_odb_backend *backend,
                          const git_oid *oid) {
  (void)data, (void)size, (void)kind;
  guard *self = (guard *)backend;
  mj_id id = id_of(oid);
  MJ_SCOPED(mj_buf) content = {0};
  mj_object_type type;
  if (!self->status)
    self->status = mj_loose_read(&content, &type, self->repo, &id, (mj_read_options){0});
  return self->status ? GIT_ERROR : GIT_PASSTHROUGH;
}

static void free_nothing(git_odb_backend *backend) {
  (void)backend;
}

mj_status mj_libgit2_resolve(mj_id *out, mj_repo *repo, const char *revision) {
  MJ_TRY(start());
  guard first = {
      {GIT_ODB_BACKEND_VERSION, .read = stop_at_damage, .free = free_nothing}, repo, MJ_OK};
  git_repository *opened = NULL;
  git_odb *objects = NULL;
  git_object *object = NULL;
  unsigned flags = GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_BARE;
  bool is_found = !git.repository_open_ext(&opened, repo->git_dir.items, flags, NULL) &&
                  !git.repository_odb(&objects, opened) &&
                  !git.odb_add_backend(objects, &first.backend, INT16_MAX) &&
                  !git.revparse_single(&object, opened, revision);
  *out = is_found ? id_of(git.object_id(object)) : (mj_id){{0}};
  git.object_free(object);
  git.odb_free(objects);
  git.repository_free(opened);
  return first.status;
}
