/* The five declarations, each read into rules. */
#ifndef MJ_DECLARE_DECLARATIONS_H
#define MJ_DECLARE_DECLARATIONS_H

#include "base/digest.h"
#include "declare/reader.h"
#include "declare/rules.h"
#include "git/repo.h"

mj_status mj_declarations_read(mj_rules *rules, const mj_reader *reader);

/* Two commits with the same fingerprint have the same declarations and the same submodules. */
mj_status mj_fingerprint(unsigned char out[MJ_SHA1_SIZE], mj_repo *repo, const mj_id *commit);

#endif
