/* The five declarations, each read into rules. */
#ifndef MJ_DECLARE_DECLARATIONS_H
#define MJ_DECLARE_DECLARATIONS_H

#include "declare/reader.h"
#include "declare/rules.h"

mj_status mj_declarations_read(mj_rules *rules, const mj_reader *reader);

#endif
