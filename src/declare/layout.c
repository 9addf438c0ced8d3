/* Where things are under .ai/. */
#include "declare/declarations.h"

#include "base/path.h"

static const char *const titles[MJ_PLACES] = {
    [MJ_PLACE_SCOPE] = "the scope file",         [MJ_PLACE_POLICY] = "the policy file",
    [MJ_PLACE_SESSIONS] = "the session store",   [MJ_PLACE_CHECKPOINTS] = "the checkpoint store",
    [MJ_PLACE_HANDOVERS] = "the handover store", [MJ_PLACE_STATE] = "the open session's directory",
};

typedef struct {
  mj_layout *layout;
  const mj_reader *reader;
  mj_declaration committed; /* HEAD's manifest, once it has been needed */
  bool has_committed;
  mj_warnings unheard;
} resolver;

static mj_status read_committed(resolver *r) {
  mj_id head;
  r->has_committed = true;
  MJ_TRY(mj_repo_head_commit(&head, r->reader->repo));
  if (!head.hex[0])
    return MJ_OK;
  return mj_declaration_read(&r->committed, &(mj_reader){r->reader->repo, &head, &r->unheard},
                             MJ_STR(MJ_MANIFEST), MJ_FILE_SKIPPED);
}

/* A default could be an old scope, or a store that nobody reads. So for a key that cannot be read,
 * as in a merge conflict, the committed manifest stands in. */
static mj_status look_up(const mj_yaml_node **out, resolver *r, const char *key) {
  mj_declaration *manifest = &r->layout->manifest;
  size_t misses = manifest->yaml.misses;
  MJ_TRY(mj_yaml_get_text(out, &manifest->yaml, manifest->yaml.root, key));
  if (*out || r->reader->commit || (!manifest->is_skipped && manifest->yaml.misses == misses))
    return MJ_OK;
  if (!r->has_committed)
    MJ_TRY(read_committed(r));
  return mj_yaml_get_text(out, &r->committed.yaml, r->committed.yaml.root, key);
}

/* Where the manifest's `key` says, if there is such a key, or else `name` in `parent`. */
static mj_status locate(mj_place *out, resolver *r, const char *key, mj_place parent,
                        const char *name) {
  mj_layout *layout = r->layout;
  const mj_yaml_node *given = NULL;
  if (key)
    MJ_TRY(look_up(&given, r, key));
  if (!given || !given->text.len) {
    out->line = parent.line;
    return MJ_ARENA_JOIN(&out->path, &layout->arena, parent.path, MJ_STR("/"), mj_str_of(name));
  }
  out->line = given->line;
  mj_str base = mj_str_starts(given->text, MJ_STR("/")) ? MJ_STR("") : MJ_STR(".ai/");
  return MJ_ARENA_JOIN(&out->path, &layout->arena, base, given->text);
}

static mj_status locate_all(resolver *r) {
  mj_layout *layout = r->layout;
  const mj_place ai = {.path = MJ_STR(".ai")};
  mj_place tracked, local;
  mj_place *places = layout->places;
  MJ_TRY(locate(&tracked, r, "repo.path", ai, "repo"));
  MJ_TRY(locate(&local, r, "local.path", ai, "local"));
  MJ_TRY(locate(&places[MJ_PLACE_SCOPE], r, "sections.scope", tracked, "scope.yaml"));
  MJ_TRY(locate(&places[MJ_PLACE_POLICY], r, "sections.policy", tracked, "policy.yaml"));
  MJ_TRY(locate(&places[MJ_PLACE_STATE], r, NULL, local, "state"));
  const mj_place state = places[MJ_PLACE_STATE];
  MJ_TRY(locate(&places[MJ_PLACE_CHECKPOINTS], r, NULL, state, "checkpoints"));
  MJ_TRY(locate(&places[MJ_PLACE_HANDOVERS], r, NULL, state, "handovers"));
  MJ_TRY(locate(&layout->default_sessions[0], r, NULL, tracked, "sessions"));
  MJ_TRY(locate(&layout->default_sessions[1], r, NULL, state, "sessions"));
  return locate(&places[MJ_PLACE_SESSIONS], r, "sections.sessions",
                layout->manifest.exists ? state : tracked, "sessions");
}

/* Moves the place to where it really is. */
static mj_status follow(mj_place *place, mj_layout *layout, const mj_repo *repo,
                        bool follow_links) {
  mj_buf *path = &layout->scratch;
  mj_str real;
  MJ_TRY(mj_confine_store(path, repo, place->path, follow_links));
  MJ_TRY(mj_arena_copy(&real, &layout->arena, mj_buf_str(path)));
  MJ_TRY(mj_path_normalize(path, place->path));
  place->is_linked = !mj_str_equal(real, mj_buf_str(path));
  place->path = real;
  return MJ_OK;
}

static mj_status settle(mj_layout *layout, mj_place_name name, const mj_reader *reader) {
  mj_place *place = &layout->places[name];
  bool follow_links = name >= MJ_PLACE_SESSIONS && !reader->commit;
  mj_status status = follow(place, layout, reader->repo, follow_links);
  if (status != MJ_REFUSED)
    return status;
  mj_str named = place->path;
  place->path = MJ_STR("");
  mj_error_set(0, "%s %.*s %s", titles[name], MJ_SHOW(named), mj_error_message());
  MJ_TRY(mj_arena_copy(&place->refusal, &layout->arena, mj_str_of(mj_error_message())));
  return mj_warn_of_failure(reader->warnings, place->line ? MJ_STR(MJ_MANIFEST) : named,
                            place->line, status, "it is not used");
}

mj_status mj_layout_resolve(mj_layout *out, const mj_reader *reader) {
  *out = (mj_layout){0};
  MJ_TRY(mj_declaration_read(&out->manifest, reader, MJ_STR(MJ_MANIFEST),
                             reader->commit ? MJ_FILE_SKIPPED
                                            : MJ_FILE_SKIPPED " for HEAD's, or else the defaults"));
  resolver r = {.layout = out, .reader = reader};
  mj_status status = locate_all(&r);
  for (mj_place_name name = 0; !status && name < MJ_PLACES; name++)
    status = settle(out, name, reader);
  mj_declaration_free(&r.committed);
  mj_warnings_free(&r.unheard);
  return status;
}

void mj_layout_free(mj_layout *layout) {
  mj_declaration_free(&layout->manifest);
  mj_arena_free(&layout->arena);
  mj_buf_free(&layout->scratch);
}
