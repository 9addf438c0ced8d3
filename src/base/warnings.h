/* Faults that cost something but do not stop the work. A zeroed list is empty. */
#pragma once

#include "base/arena.h"

typedef struct {
  mj_str file; /* empty where the fault has no place */
  size_t line; /* 0 where it concerns the whole file */
  mj_str message;
} mj_warning;

typedef struct {
  MJ_VEC(mj_warning) list;
  size_t run; /* how many warnings in a row have named the latest file */
  mj_arena arena;
} mj_warnings;

/* Copies what it is given. A file that is all faults gets a bounded number of warnings. */
mj_status mj_warn(mj_warnings *warnings, mj_str file, size_t line, const char *format, ...)
    MJ_PRINTF(4, 5);

/* Turns the failure just returned into a warning that ends with `consequence`. Running out of
 * memory stays a failure. */
mj_status mj_warn_of_failure(mj_warnings *warnings, mj_str file, size_t line, mj_status failure,
                             const char *consequence);

mj_status mj_warnings_append(mj_warnings *warnings, const mj_warnings *more);
void mj_warnings_free(mj_warnings *warnings);
