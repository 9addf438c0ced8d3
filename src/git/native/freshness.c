/* What a file's status says about its index entry, by git's rules. */
#include "git/native/scan.h"

mj_trust mj_trust_of(const mj_config *config, const mj_index *index) {
  bool details = !mj_config_is(config, "core.checkstat", "minimal");
  return (mj_trust){.modes = mj_mode_trust_of(config),
                    .ctime = details && mj_config_bool(config, "core.trustctime", true),
                    .details = details,
                    .before = index->written_at};
}

/* The index keeps the low 32 bits of each value. */
#define DIFFERS(field, value) (mj_entry_field(entry, (field)) != (uint32_t)(value))

static bool mode_differs(const mj_index_entry *entry, mode_t mode, const mj_trust *trust) {
  if (mj_entry_type(entry) == MJ_MODE_LINK)
    return !S_ISLNK(mode) && (trust->modes.links || !S_ISREG(mode));
  return !S_ISREG(mode) ||
         (trust->modes.executable_bit && (mj_entry_field(entry, MJ_FIELD_MODE) ^ mode) & S_IXUSR);
}

static bool was_touched(const mj_index_entry *entry, const struct stat *info,
                        const mj_trust *trust) {
  if (DIFFERS(MJ_FIELD_MTIME, info->st_mtim.tv_sec))
    return true;
  if (trust->ctime && (DIFFERS(MJ_FIELD_CTIME, info->st_ctim.tv_sec) ||
                       DIFFERS(MJ_FIELD_CTIME_NS, info->st_ctim.tv_nsec)))
    return true;
  return trust->details &&
         (DIFFERS(MJ_FIELD_MTIME_NS, info->st_mtim.tv_nsec) ||
          DIFFERS(MJ_FIELD_INODE, info->st_ino) || DIFFERS(MJ_FIELD_UID, info->st_uid) ||
          DIFFERS(MJ_FIELD_GID, info->st_gid));
}

/* git sets an entry's size to 0 to say "look at the content". Only the empty blob truly has it. */
static bool is_smudged(const mj_index_entry *entry) {
  static const char empty_blob[] = "\xe6\x9d\xe2\x9b\xb2\xd1\xd6\x43\x4b\x8b"
                                   "\x29\xae\x77\x5a\xd8\xc2\xe4\x8c\x53\x91";
  return !DIFFERS(MJ_FIELD_SIZE, 0) &&
         memcmp(mj_entry_id(entry).ptr, empty_blob, MJ_SHA1_SIZE) != 0;
}

/* Since git 2.43, a multiple of 4 GiB is stored as 2 GiB. It used to be stored as 0. */
static uint32_t stored_size(off_t size) {
  return size && !(uint32_t)size ? UINT32_C(0x80000000) : (uint32_t)size;
}

mj_freshness mj_freshness_of(const mj_index_entry *entry, const struct stat *info,
                             const mj_trust *trust) {
  if (S_ISDIR(info->st_mode))
    return MJ_ENTRY_GONE;
  if (entry->intent_to_add || mode_differs(entry, info->st_mode, trust))
    return MJ_ENTRY_CHANGED;
  if (DIFFERS(MJ_FIELD_SIZE, stored_size(info->st_size)))
    return DIFFERS(MJ_FIELD_SIZE, 0) ? MJ_ENTRY_CHANGED : MJ_ENTRY_SUSPECT;
  bool is_racy = mj_entry_field(entry, MJ_FIELD_MTIME) >= (uint32_t)trust->before;
  return is_racy || is_smudged(entry) || was_touched(entry, info, trust) ? MJ_ENTRY_SUSPECT
                                                                         : MJ_ENTRY_CLEAN;
}
