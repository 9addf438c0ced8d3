#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MJ_MESSAGE_SIZE];

void mj_error_set(int errno_value, const char *format, ...) {
  enum { LONGEST_CAUSE = 128 };
  char text[MJ_MESSAGE_SIZE - LONGEST_CAUSE - 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  const char *cause = errno_value ? strerror(errno_value) : "";
  snprintf(message, sizeof message, "%s%s%s", text, *cause ? ": " : "", cause);
}

const char *mj_error_message(void) {
  return message;
}

const char *mj_status_code(mj_status status) {
  static const char *const codes[] = {
      [MJ_OK] = "ok",
      [MJ_NO_MEMORY] = "io",
      [MJ_NOT_A_REPOSITORY] = "not-a-repository",
      [MJ_BAD_REVISION] = "bad-revision",
      [MJ_INVALID] = "invalid",
      [MJ_LIMIT] = "limit",
      [MJ_MISSING] = "missing",
      [MJ_UNSUPPORTED] = "unsupported",
      [MJ_IO] = "io",
      [MJ_REFUSED] = "refused",
  };
  return codes[status];
}
