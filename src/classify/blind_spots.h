/* Two ways in which rightly excluding one path would hide the only sign of others. */
#ifndef MJ_CLASSIFY_BLIND_SPOTS_H
#define MJ_CLASSIFY_BLIND_SPOTS_H

#include "classify/changed.h"

/* Where a directory has replaced a tracked file, git's status may name only the file. If that
 * is excluded, this appends what the directory holds to `changes`, which must be sorted. */
mj_status mj_add_shadowed_files(mj_changes *changes, mj_repo *repo, mj_classifier *classifier,
                                mj_untracked untracked);

/* Warns of a changed file of declarations that is excluded, and may itself exclude other paths. */
mj_status mj_warn_of_hidden_declarations(mj_changed *changed);

#endif
