/* HEAD's reflog. Where it is a plain file both back ends read it here, because git does not show
 * where a move came from, and leaves out a move whose commit has gone. */
#include "base/path.h"
#include "git/backend.h"

/* Takes an id and the space after it. */
static bool take_id(mj_id *out, mj_str *line) {
  mj_str hex = mj_str_field(line, ' ');
  *out = mj_id_of_hex(hex);
  return out->hex[0] || ((hex.len == 40 || hex.len == 64) && mj_str_span(hex, "0") == hex.len);
}

/* "from to name <address> time zone", and then a tab and a message if there is one. */
static bool read_move(mj_move *out, mj_str line) {
  *out = (mj_move){0};
  if (!take_id(&out->from, &line) || !take_id(&out->to, &line))
    return false;
  line = mj_str_skip(line, mj_str_find(line, '>'));
  if (!mj_str_take(&line, MJ_STR("> ")) || !mj_str_span(line, "0123456789"))
    return false;
  out->time = strtoll(line.ptr, NULL, 10);
  mj_str_field(&line, '\t');
  out->message = line;
  return true;
}

mj_status mj_reflog_read(mj_moves *out, mj_str directory, mj_str name) {
  const char *path = MJ_PATH("%.*s/logs/%.*s", MJ_WHOLE(directory), MJ_WHOLE(name));
  mj_status status = mj_file_read(&out->text, AT_FDCWD, path, (mj_read_options){0});
  if (status)
    return status == MJ_NO_MEMORY ? status : MJ_OK;
  mj_str text = mj_buf_str(&out->text);
  /* A last line with no end was cut short, perhaps in the middle of its action. */
  while (text.len && text.ptr[text.len - 1] != '\n')
    text.len--;
  mj_move move;
  for (mj_str line; mj_str_next(&line, &text, '\n');)
    if (read_move(&move, line))
      MJ_TRY(MJ_PUSH(&out->list, move));
  return MJ_OK;
}

mj_status mj_repo_moves(mj_moves *out, mj_repo *repo) {
  static const char key[] = "extensions.refstorage";
  const mj_config *config;
  mj_moves_free(out);
  MJ_TRY(mj_repo_config(&config, repo));
  bool is_file = !mj_config_get(config, key) || mj_config_is(config, key, "files");
  if (is_file && !getenv("GIT_REFERENCE_BACKEND"))
    return mj_reflog_read(out, mj_buf_str(&repo->git_dir), MJ_STR("HEAD"));
  MJ_ASK_EITHER(repo, MJ_FAIL(MJ_UNSUPPORTED, "the reflog is not a plain file"),
                mj_command_moves(out, repo));
  return MJ_OK;
}
