/* The error convention: a function returns a status, and the calling thread keeps its message. */
#pragma once

#define MJ_PRINTF(string, first) __attribute__((format(printf, string, first)))

typedef enum {
  MJ_OK,
  MJ_NO_MEMORY,
  MJ_NOT_A_REPOSITORY,
  MJ_BAD_REVISION,
  MJ_INVALID,
  MJ_LIMIT,
  MJ_MISSING,
  MJ_UNSUPPORTED,
  MJ_IO,
  MJ_REFUSED,
} mj_status;

enum { MJ_MESSAGE_SIZE = 1024 };

/* The type of a local variable that `type`_free releases on every way out of its block. It must be
 * given a value where it is declared. A Lua error would jump past it, so bindings use userdata. */
#define MJ_SCOPED(type) __attribute__((cleanup(type##_free))) type

/* Passes a failure up unchanged. Whatever the function holds must be scoped. */
#define MJ_TRY(call)             \
  do {                           \
    mj_status failure_ = (call); \
    if (failure_)                \
      return failure_;           \
  } while (0)

/* Each sets the message and yields `status`. The arguments may include mj_error_message(). */
#define MJ_FAIL(status, ...) (mj_error_set(0, __VA_ARGS__), (mj_status)(status))
#define MJ_FAIL_ERRNO(number, ...) (mj_error_set((number), __VA_ARGS__), (mj_status)MJ_IO)
#define MJ_FAIL_MEMORY() MJ_FAIL(MJ_NO_MEMORY, "not enough memory")

/* A nonzero `errno_value` adds the system's words for it to the message. */
void mj_error_set(int errno_value, const char *format, ...) MJ_PRINTF(2, 3);

/* The message of this thread's last failure. */
const char *mj_error_message(void);

/* The stable name that Lua callers see. */
const char *mj_status_code(mj_status status);
