--- Closes a session. Its record is written first and its files go last, so a close that dies can be
--- run again.
local baseline = require("mjchanged.sessions.baseline")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local open_sessions = require("mjchanged.sessions.open_sessions")
local find_changed = require("mjchanged.sessions.changed")
local session_fields = require("mjchanged.sessions.fields")
local write = require("mjchanged.records.write")

---What is known of any record before its list is made.
---@class mjchanged.Draft
---@field store string
---@field body string
---@field listing mjchanged.ChangedOptions

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.WriteOptions
---@param session mjchanged.OpenSession
---@param moment mjchanged.Moment
---@return mjchanged.Field[] before
---@return mjchanged.Field[] after
local function fields_of(snapshot, options, session, moment)
  local worker = options.worker or session.worker ---@type string?
  local commits = snapshot:commits_since(session.start_head)
  if not commits and session.branch and session.branch ~= moment.branch then
    local message = "the session started on the branch %s, but closes on %s, which lacks the commit that it started at"
    snapshot.warnings:say(message .. "; so its record cannot list its commits", session.branch, moment.branch)
  end
  if session.worker and session.worker ~= worker then
    snapshot.warnings:say("the session was started by the worker '%s', but is closed by '%s'", session.worker, worker)
  end
  local closing = { outcome = options.outcome, worker = worker, commits = commits }
  return session_fields(moment, setmetatable(closing, { __index = session }) --[[@as mjchanged.SessionFacts]])
end

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
local function warn_of_others(snapshot, session)
  local others = lists.filter(open_sessions.all(snapshot), function(other)
    return other.session_id ~= session.session_id
  end)
  if others[1] then
    local message = "another session is open in this work tree (%s), and its edits cannot be told from this one's"
    snapshot.warnings:say(message, table.concat(lists.pluck(others, "key"), ", "))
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
---@param session mjchanged.OpenSession Chosen before the lock is taken, so that a close that had to wait still knows which it meant.
---@param options mjchanged.WriteOptions
---@param draft mjchanged.Draft
---@return mjchanged.Written
return function(snapshot, session, options, draft)
  local _ <close> = open_sessions.lock(snapshot, options)

  local path = open_sessions.record_of(snapshot, session.session_id)
  local existing = path and true
  if existing then
    snapshot.warnings:say("the session already has its record, so the body given now was not recorded")
    session.baseline = false -- it may have gone with the first close
  end
  local changed = find_changed(snapshot, session, draft.listing)
  if not existing then
    warn_of_others(snapshot, session)
    path = write.record(snapshot, draft.store, {
      changed = changed,
      body = draft.body,
      label = session.session_id,
      fields = function(moment)
        return fields_of(snapshot, options, session, moment)
      end,
    })
  end
  local _, cause = failure.catch(remove, snapshot, session)
  if cause then
    snapshot.warnings:say("the session has ended, but its files are not cleared away: %s", cause)
  end
  return { path = path, changed = changed, warnings = snapshot.warnings.list, existing = existing }
end
