#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_FOR_ONE_FILE = 100 };

/* One fault is often met again soon, as when several keys are sought under a broken one. */
enum { LOOK_BACK = 8 };

static mj_status add(mj_warnings *warnings, mj_warning warning) {
  MJ_TRY(mj_arena_copy(&warning.file, &warnings->arena, warning.file));
  MJ_TRY(mj_arena_copy(&warning.message, &warnings->arena, warning.message));
  return MJ_PUSH(&warnings->list, warning);
}

/* Past the bound, only the latest warning is kept: it is the one that says a file was cut short. */
static mj_status replace_latest(mj_warnings *warnings, size_t line, const char *message) {
  mj_warning *latest = &warnings->list.items[warnings->list.count - 1];
  bool has_room = warnings->run > MOST_FOR_ONE_FILE + 1;
  char *text =
      has_room ? (char *)latest->message.ptr : mj_arena_alloc(&warnings->arena, MJ_MESSAGE_SIZE);
  if (!text) {
    warnings->run--;
    return MJ_NO_MEMORY;
  }
  snprintf(text, MJ_MESSAGE_SIZE, "%.900s (%zu earlier warnings for this file are not shown)",
           message, warnings->run - MOST_FOR_ONE_FILE);
  *latest = (mj_warning){latest->file, line, mj_str_of(text)};
  return MJ_OK;
}

mj_status mj_warn(mj_warnings *warnings, mj_str file, size_t line, const char *format, ...) {
  char message[MJ_MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);

  size_t count = warnings->list.count;
  for (size_t back = 1; back <= count && back <= LOOK_BACK; back++) {
    const mj_warning *earlier = &warnings->list.items[count - back];
    if (earlier->line == line && mj_str_equal(earlier->file, file) &&
        strcmp(earlier->message.ptr, message) == 0)
      return MJ_OK;
  }
  bool same_file = count && mj_str_equal(warnings->list.items[count - 1].file, file);
  warnings->run = same_file ? warnings->run + 1 : 1;
  if (warnings->run > MOST_FOR_ONE_FILE)
    return replace_latest(warnings, line, message);
  return add(warnings, (mj_warning){file, line, mj_str_of(message)});
}

mj_status mj_warn_of_failure(mj_warnings *warnings, mj_str file, size_t line, mj_status failure,
                             const char *consequence) {
  if (failure == MJ_NO_MEMORY)
    return failure;
  return mj_warn(warnings, file, line, "%s; %s", mj_error_message(), consequence);
}

mj_status mj_warnings_append(mj_warnings *warnings, const mj_warnings *more) {
  warnings->run = 0;
  for (size_t i = 0; i < more->list.count; i++)
    MJ_TRY(add(warnings, more->list.items[i]));
  return MJ_OK;
}

void mj_warnings_free(mj_warnings *warnings) {
  free(warnings->list.items);
  mj_arena_free(&warnings->arena);
  *warnings = (mj_warnings){0};
}
