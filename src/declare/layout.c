/* Where things are under .ai/. */
#include "declare/declarations.h"

#include "base/path.h"

static const char *const titles[MJ_PLACES] = {
    [MJ_PLACE_SCOPE] = "the scope file",         [MJ_PLACE_POLICY] = "the policy file",
    [MJ_PLACE_SESSIONS] = "the session store",   [MJ_PLACE_CHECKPOINTS] = "the checkpoint store",
    [MJ_PLACE_HANDOVERS] = "the handover store", [MJ_PLACE_STATE] = "the open session's directory",
};

static mj_status read_committed(mj_layout *layout) {
  mj_id head;
  mj_reader reader = {layout->reader.repo, &head, &layout->unheard};
  MJ_TRY(mj_repo_head_commit(&head, reader.repo));
  return head.hex[0] ? mj_declaration_read(&layout->committed, &reader, MJ_STR(MJ_MANIFEST),
                                           MJ_FILE_SKIPPED)
                     : MJ_OK;
}

/* A default could be an old scope, or a store that nobody reads. So for a key that cannot be read,
 * as in a merge conflict, the committed manifest stands in. */
static mj_status look_up(const mj_yaml_node **out, mj_layout *layout, const char *key) {
  mj_declaration *manifest = &layout->manifest;
  size_t misses = manifest->yaml.misses;
  MJ_TRY(mj_yaml_get_text(out, &manifest->yaml, manifest->yaml.root, key));
  if (*out || layout->reader.commit || (!manifest->is_skipped && manifest->yaml.misses == misses))
    return MJ_OK;
  if (!layout->committed.exists)
    MJ_TRY(read_committed(layout));
  return mj_yaml_get_text(out, &layout->committed.yaml, layout->committed.yaml.root, key);
}

/* Where the manifest's `key` says, if there is such a key, or else `name` in `parent`. */
static mj_status locate(mj_place *out, mj_layout *layout, const char *key, mj_place parent,
                        const char *name) {
  const mj_yaml_node *given = NULL;
  if (key)
    MJ_TRY(look_up(&given, layout, key));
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

/* Moves the place to where it really is. */
static mj_status follow(mj_place *place, mj_layout *layout, bool follow_links) {
  mj_buf *path = &layout->scratch;
  mj_str real;
  MJ_TRY(mj_confine_store(path, layout->reader.repo, place->path, follow_links));
  MJ_TRY(mj_arena_copy(&real, &layout->arena, mj_buf_str(path)));
  MJ_TRY(mj_path_normalize(path, place->path));
  place->is_linked = !mj_str_equal(real, mj_buf_str(path));
  place->path = real;
  return MJ_OK;
}

static mj_status settle(mj_layout *layout, mj_place_name name) {
  mj_place *place = &layout->places[name];
  bool follow_links = name >= MJ_PLACE_SESSIONS && !layout->reader.commit;
  mj_status status = follow(place, layout, follow_links);
  if (status != MJ_REFUSED)
    return status;
  mj_str named = place->path;
  place->path = MJ_STR("");
  mj_error_set(0, "%s %.*s %s", titles[name], MJ_SHOW(named), mj_error_message());
  MJ_TRY(mj_arena_copy(&place->refusal, &layout->arena, mj_str_of(mj_error_message())));
  return mj_warn_of_failure(&layout->warnings, place->line ? MJ_STR(MJ_MANIFEST) : named,
                            place->line, status, "it is not used");
}

mj_status mj_layout_resolve(mj_layout *out, mj_repo *repo, const mj_id *commit) {
  *out = (mj_layout){.reader = {repo, commit, &out->warnings}};
  const char *cost = commit ? MJ_FILE_SKIPPED : MJ_FILE_SKIPPED " for HEAD's, or else the defaults";
  MJ_TRY(mj_declaration_read(&out->manifest, &out->reader, MJ_STR(MJ_MANIFEST), cost));
  MJ_TRY(locate_all(out));
  for (mj_place_name name = 0; name < MJ_PLACES; name++)
    MJ_TRY(settle(out, name));
  return MJ_OK;
}

void mj_layout_free(mj_layout *layout) {
  mj_warnings_free(&layout->warnings);
  mj_declaration_free(&layout->manifest);
  mj_declaration_free(&layout->committed);
  mj_warnings_free(&layout->unheard);
  mj_arena_free(&layout->arena);
  mj_buf_free(&layout->scratch);
}
