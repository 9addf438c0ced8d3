/* The questions that one `git cat-file --batch` answers, however many there are. */
#include <stdio.h>

#include "git/command/run.h"

/* git's answer is "id type size", a newline, the content and another newline. For a name that it
 * cannot find, it is one line: the name and a word such as "missing". */
typedef struct {
  mj_id id; /* empty where there is no such object */
  mj_object_type type;
  size_t size;
} header;

/* Some requests, and how far their answers have been read. */
typedef struct {
  mj_process *git;
  mj_buf requests; /* a line each */
  size_t taken;    /* of git->out */
  size_t awaited;  /* how many answers have not been read whole */
} conversation;

static mj_status request(conversation *talk, const char *name) {
  talk->awaited++;
  MJ_TRY(mj_buf_add(&talk->requests, mj_str_of(name)));
  return mj_buf_add_byte(&talk->requests, '\n');
}

static mj_status begin(conversation *talk, mj_repo *repo) {
  mj_process *git = talk->git;
  if (!git->id)
    MJ_TRY(mj_git_start(git, repo, MJ_GIT(repo->root.items, "cat-file", "--batch")));
  git->input = mj_buf_str(&talk->requests);
  mj_buf_cut(&git->out, 0);
  mj_buf_cut(&git->err, 0);
  return MJ_OK;
}

/* After a failure git is stopped, so that the rest of one answer is not taken for the next. */
static void conversation_free(conversation *talk) {
  if (talk->awaited)
    mj_process_free(talk->git);
  mj_buf_free(&talk->requests);
}

static mj_str unread(const conversation *talk) {
  return mj_str_skip(mj_buf_str(&talk->git->out), talk->taken);
}

/* git answers "missing" for a damaged object too, but it complains first. */
static bool tells_of_damage(mj_str complaint) {
  return MJ_ANY(mj_str_contains, complaint, "corrupt", "unable to unpack", "unable to parse",
                "is empty", "too long", "failed to read", "does not match index");
}

static mj_status wait_for_more(conversation *talk) {
  if (!unread(talk).len) {
    mj_buf_cut(&talk->git->out, 0);
    talk->taken = 0;
  }
  if (mj_process_can_print(talk->git))
    return mj_process_exchange(talk->git);
  MJ_TRY(mj_process_finish(talk->git));
  return mj_git_failure(talk->git, "cat-file");
}

static header header_of(mj_str line) {
  mj_id id = mj_git_take_id(&line);
  mj_object_type type = mj_take_object_type(&line);
  if (!id.hex[0] || !line.len || mj_str_span(line, "0123456789") < line.len)
    return (header){0};
  return (header){id, type, (size_t)strtoull(line.ptr, NULL, 10)};
}

/* Takes `count` bytes, and appends them to `out` unless that is NULL. */
static mj_status take_bytes(mj_buf *out, conversation *talk, size_t count) {
  while (count) {
    mj_str piece = unread(talk);
    piece.len = piece.len < count ? piece.len : count;
    if (!piece.len)
      MJ_TRY(wait_for_more(talk));
    else if (out)
      MJ_TRY(mj_buf_add(out, piece));
    talk->taken += piece.len;
    count -= piece.len;
  }
  return MJ_OK;
}

/* Appends up to `limit` bytes of the object to `content`. The rest is dropped as it comes. */
static mj_status take_answer(header *out, mj_buf *content, conversation *talk, size_t limit) {
  while (!mj_str_has(unread(talk), '\n'))
    MJ_TRY(wait_for_more(talk));
  mj_str line = mj_str_first(unread(talk), mj_str_find(unread(talk), '\n'));
  talk->taken += line.len + 1;
  *out = header_of(line);
  if (out->id.hex[0]) {
    size_t wanted = out->size < limit ? out->size : limit;
    MJ_TRY(take_bytes(content, talk, wanted));
    MJ_TRY(take_bytes(NULL, talk, out->size - wanted + 1));
  } else if (tells_of_damage(mj_buf_str(&talk->git->err))) {
    return mj_git_failure(talk->git, "cat-file");
  }
  talk->awaited--;
  return MJ_OK;
}

static mj_status ask(header *out, mj_buf *content, mj_repo *repo, const char *name, size_t limit) {
  MJ_SCOPED(conversation) talk = {.git = &repo->cache.cat_file};
  *out = (header){0};
  MJ_TRY(request(&talk, name));
  MJ_TRY(begin(&talk, repo));
  return take_answer(out, content, &talk, limit);
}

mj_status mj_command_head(mj_id *out, mj_repo *repo) {
  header found;
  mj_status status = ask(&found, NULL, repo, "HEAD", 0);
  *out = found.id;
  return status;
}

mj_status mj_command_resolve(mj_id *out, mj_repo *repo, const char *revision) {
  if (strpbrk(revision, "\r\n"))
    return MJ_FAIL_BAD_REVISION(revision);
  header found;
  mj_status status = ask(&found, NULL, repo, revision, 0);
  /* A second step, because a suffix would become part of a search such as ":/fix". */
  if (!status && found.type && found.type != MJ_OBJECT_COMMIT) {
    char peeled[sizeof found.id.hex + sizeof "^{commit}"];
    snprintf(peeled, sizeof peeled, "%s^{commit}", found.id.hex);
    status = ask(&found, NULL, repo, peeled, 0);
  }
  *out = found.id;
  /* git dies, rather than answering, on such revisions as an absent @{upstream}. */
  bool died_on_revision =
      status == MJ_IO && strstr(revision, "@{") && !tells_of_damage(mj_str_of(mj_error_message()));
  bool is_no_commit = !status && found.type != MJ_OBJECT_COMMIT;
  return died_on_revision || is_no_commit ? MJ_FAIL_BAD_REVISION(revision) : status;
}

mj_status mj_command_read_object(mj_buf *out, mj_repo *repo, const mj_id *id, mj_object_type type,
                                 mj_read_options options) {
  size_t limit = options.limit ? options.limit : SIZE_MAX;
  header found;
  MJ_TRY(MJ_BUF_SET(out, MJ_STR("")));
  MJ_TRY(ask(&found, out, repo, id->hex, limit));
  if (found.type != type)
    return MJ_FAIL_NO_OBJECT(id, type);
  if (found.size <= limit || options.head_only)
    return MJ_OK;
  mj_buf_cut(out, 0);
  return mj_file_too_large(limit);
}

mj_status mj_command_read_trees(mj_repo *repo, const mj_ids *ids, mj_tree_receiver receive) {
  MJ_SCOPED(conversation) talk = {.git = &repo->cache.cat_file};
  for (size_t i = 0; i < ids->count; i++)
    MJ_TRY(request(&talk, ids->items[i].hex));
  MJ_TRY(begin(&talk, repo));
  MJ_SCOPED(mj_buf) bytes = {0};
  for (size_t i = 0; i < ids->count; i++) {
    header found;
    mj_buf_cut(&bytes, 0);
    MJ_TRY(take_answer(&found, &bytes, &talk, SIZE_MAX));
    if (found.type == MJ_OBJECT_TREE)
      MJ_TRY(receive(repo, &ids->items[i], mj_buf_str(&bytes)));
  }
  return MJ_OK;
}
