#include "declare/layout.h"

#include "declare/confine.h"
#include "declare/lookup.h"

static const char *const titles[MJ_PLACES] = {
    [MJ_PLACE_SCOPE] = "the scope file",         [MJ_PLACE_POLICY] = "the policy file",
    [MJ_PLACE_SESSIONS] = "the session store",   [MJ_PLACE_CHECKPOINTS] = "the checkpoint store",
    [MJ_PLACE_HANDOVERS] = "the handover store", [MJ_PLACE_STATE] = "the open session's directory",
};

/* Where the manifest's `key` says, if there is such a key, or else `name` in `parent`. */
static mj_status locate(mj_place *out, mj_layout *layout, const char *key, mj_place parent,
                        const char *name) {
  mj_yaml *yaml = &layout->manifest.yaml;
  const mj_yaml_node *given = NULL;
  if (key)
    MJ_TRY(mj_yaml_get_text(&given, yaml, yaml->root, key));
  if (!given || !given->text.len) {
    out->line = parent.line;
    return MJ_ARENA_JOIN(&out->path, &layout->arena, parent.path, MJ_STR("/"), mj_str_of(name));
  }
  out->line = given->line;
  mj_str base = mj_str_starts(given->text, MJ_STR("/")) ? MJ_STR("") : MJ_STR(".ai/");
  return MJ_ARENA_JOIN(&out->path, &layout->arena, base, given->text);
}

static mj_status locate_all(mj_layout *layout) {
  const mj_place ai = {.path = MJ_STR(".ai")};
  mj_place tracked, local;
  mj_place *places = layout->places;
  MJ_TRY(locate(&tracked, layout, "repo.path", ai, "repo"));
  MJ_TRY(locate(&local, layout, "local.path", ai, "local"));
  MJ_TRY(locate(&places[MJ_PLACE_SCOPE], layout, "sections.scope", tracked, "scope.yaml"));
  MJ_TRY(locate(&places[MJ_PLACE_POLICY], layout, "sections.policy", tracked, "policy.yaml"));
  MJ_TRY(locate(&places[MJ_PLACE_STATE], layout, NULL, local, "state"));
  const mj_place state = places[MJ_PLACE_STATE];
  MJ_TRY(locate(&places[MJ_PLACE_CHECKPOINTS], layout, NULL, state, "checkpoints"));
  MJ_TRY(locate(&places[MJ_PLACE_HANDOVERS], layout, NULL, state, "handovers"));
  MJ_TRY(locate(&layout->default_sessions[0], layout, NULL, tracked, "sessions"));
  MJ_TRY(locate(&layout->default_sessions[1], layout, NULL, state, "sessions"));
  return locate(&places[MJ_PLACE_SESSIONS], layout, "sections.sessions",
                layout->manifest.exists ? state : tracked, "sessions");
}

static mj_status settle(mj_layout *layout, mj_place_name name, const mj_reader *reader,
                        mj_buf *path) {
  mj_place *place = &layout->places[name];
  bool follow_links = name >= MJ_PLACE_SESSIONS && !reader->commit;
  mj_status status = mj_confine_store(path, reader->repo, place->path, follow_links);
  if (!status)
    return mj_arena_copy(&place->path, &layout->arena, mj_buf_str(path));
  if (status != MJ_REFUSED)
    return status;
  mj_str named = place->path;
  place->path = MJ_STR("");
  mj_error_set(0, "%s %.*s %s", titles[name], MJ_SHOW(named), mj_error_message());
  MJ_TRY(mj_arena_copy(&place->refusal, &layout->arena, mj_str_of(mj_error_message())));
  return mj_warn_of_failure(reader->warnings, place->line ? MJ_STR(MJ_MANIFEST) : named,
                            place->line, status, "it is not used");
}

/* The default places could be an old scope, and a store that nobody reads. So while the manifest
 * is faulty, as in a merge conflict, the committed one stands in for it. */
static mj_status stand_in(mj_declaration *manifest, const mj_reader *reader) {
  mj_head head = {0};
  mj_status status = mj_repo_head(&head, reader->repo);
  mj_buf_free(&head.branch);
  if (status || !head.commit.hex[0])
    return status;
  mj_warnings unheard = {0};
  mj_declaration_free(manifest);
  status = mj_declaration_read(manifest, &(mj_reader){reader->repo, &head.commit, &unheard},
                               MJ_STR(MJ_MANIFEST), MJ_FILE_SKIPPED);
  manifest->yaml.warnings = reader->warnings;
  manifest->exists = true;
  mj_warnings_free(&unheard);
  return status;
}

mj_status mj_layout_resolve(mj_layout *out, const mj_reader *reader) {
  *out = (mj_layout){0};
  MJ_TRY(mj_declaration_read(&out->manifest, reader, MJ_STR(MJ_MANIFEST),
                             reader->commit ? MJ_FILE_SKIPPED
                                            : MJ_FILE_SKIPPED " for HEAD's, or else the defaults"));
  if (out->manifest.is_skipped && !reader->commit)
    MJ_TRY(stand_in(&out->manifest, reader));
  MJ_TRY(locate_all(out));
  mj_buf path = {0};
  mj_status status = MJ_OK;
  for (mj_place_name name = 0; !status && name < MJ_PLACES; name++)
    status = settle(out, name, reader, &path);
  mj_buf_free(&path);
  return status;
}

void mj_layout_free(mj_layout *layout) {
  mj_declaration_free(&layout->manifest);
  mj_arena_free(&layout->arena);
}
