--- Closes a session. Its record is written first and its files go last, so a close that dies can be
--- run again.
local baseline = require("mjchanged.sessions.baseline")
local choose = require("mjchanged.sessions.choose")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local open_sessions = require("mjchanged.sessions.open_sessions")
local find = require("mjchanged.records.find")
local find_changed = require("mjchanged.sessions.changed")
local write = require("mjchanged.records.write")

---What is known of any record before its list is made.
---@class mjchanged.Draft
---@field store string
---@field body string
---@field listing mjchanged.ChangedOptions
---@field followed mjchanged.OpenSession? The followed session that the caller means.

---@class mjchanged.Closing: mjchanged.Draft
---@field stores mjchanged.Store[] Where its earlier records may be.
---@field fields fun(session: mjchanged.OpenSession, moment: mjchanged.Moment): mjchanged.Field[], mjchanged.Field[]

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
local function warn_of_others(snapshot, session)
  local others = lists.filter(open_sessions.all(snapshot), function(other)
    return other.session_id ~= session.session_id
  end)
  if others[1] then
    local message = "another session is open in this work tree (%s), and its edits cannot be told from this one's"
    snapshot.warnings:say(message, choose.keys_of(others))
  end
end

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
local function remove(snapshot, session)
  for _, stored in ipairs(open_sessions.stored(snapshot)) do
    if stored.session_id == session.session_id then -- its key may have a new session by now
      open_sessions.remove(snapshot, stored)
    end
  end
  baseline.remove_unused(snapshot)
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.WriteOptions
---@param closing mjchanged.Closing
---@return mjchanged.Written
return function(snapshot, options, closing)
  local if_none = failure.one_of("if_none", options.if_none, "fail", "ignore")
  local if_empty = failure.one_of("if_empty", options.if_empty, "record", "discard")
  -- Chosen before the lock is taken, so that a close that had to wait still knows which it meant.
  local session, message, code = failure.catch(choose.session, snapshot, options, true)
  if code == "missing" and if_none == "ignore" then
    return { warnings = snapshot.warnings.list }
  end
  ---@cast session mjchanged.OpenSession
  failure.check(session, message, code)
  local _ <close> = open_sessions.lock(snapshot, options)

  local path = open_sessions.record_of(snapshot, session.session_id)
  local existing ---@type true?
  if path then
    existing = true
    snapshot.warnings:say("the session already has its record, so the body given now was not recorded")
    session.baseline = false -- it may have gone with the first close
  end
  local changed = find_changed(snapshot, session, closing.listing)
  local is_discarded = if_empty == "discard"
    and not changed.files[1]
    and closing.body == ""
    and not find.records(snapshot, closing.stores, { session_id = session.session_id, limit = 1 })() -- a checkpoint, say
  if not (existing or is_discarded) then
    warn_of_others(snapshot, session)
    path = write(snapshot, closing.store, {
      changed = changed,
      body = closing.body,
      label = session.session_id,
      fields = function(moment)
        return closing.fields(session, moment)
      end,
    })
  end
  local _, cause = failure.catch(remove, snapshot, session)
  if cause then
    snapshot.warnings:say("the session has ended, but its files are not cleared away: %s", cause)
  end
  return { path = path, changed = changed, warnings = snapshot.warnings.list, existing = existing }
end
