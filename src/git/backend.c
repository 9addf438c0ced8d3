#include "git/backend.h"

#include <stdio.h>

mj_object_type mj_take_object_type(mj_str *text) {
  static const char *const names[] = {"", "commit ", "tree ", "blob ", "tag "};
  mj_object_type type = MJ_OBJECT_TAG;
  while (!mj_str_take(text, mj_str_of(names[type])))
    type--;
  return type;
}

bool mj_falls_back(mj_repo *repo, mj_status outcome) {
  if (outcome != MJ_UNSUPPORTED || repo->choice == MJ_BACKEND_NATIVE)
    return false;
  bool is_forced = repo->choice == MJ_BACKEND_COMMAND;
  if (!repo->fallback_reason[0])
    snprintf(repo->fallback_reason, sizeof repo->fallback_reason, "%s",
             is_forced ? "the command back end was asked for" : mj_error_message());
  return true;
}

mj_status mj_explained(const mj_repo *repo, mj_status status) {
  if (status == MJ_UNSUPPORTED && repo->choice == MJ_BACKEND_NATIVE)
    mj_error_set(0, "the native back end cannot be exact here: %s", mj_error_message());
  if (status == MJ_MISSING)
    mj_error_set(0, "git is needed (%s), but %s", repo->fallback_reason, mj_error_message());
  return status;
}
