--- Opens a session.
local baseline = require("mjchanged.sessions.baseline")
local failure = require("mjchanged.util.failure")
local keys = require("mjchanged.sessions.keys")
local open_sessions = require("mjchanged.sessions.open_sessions")
local quoting = require("mjchanged.util.quoting")
local reflog = require("mjchanged.work.reflog")
local stashes = require("mjchanged.work.stashes")
local state = require("mjchanged.work.state")
local text = require("mjchanged.util.text")
local write = require("mjchanged.records.write")

---@class mjchanged.StartOptions: mjchanged.Locking
---@field worker string?
---@field baseline boolean? Note what is dirty now, so that it does not count as the session's. The default is true.
---@field session_key string?
---@field if_open "refuse"|"keep"|nil

---Gives the key's session if that is to be kept. Clears away the file of one that is closed, or another checkout's.
---@param snapshot mjchanged.Snapshot
---@param key string
---@param if_open string?
---@return mjchanged.OpenSession? kept
local function keep_or_clear(snapshot, key, if_open)
  local stored = open_sessions.among(open_sessions.stored(snapshot), key)
  if not stored then
    return nil
  elseif open_sessions.record_of(snapshot, stored.session_id) then
    open_sessions.remove(snapshot, stored)
  elseif open_sessions.is_elsewhere(snapshot, stored) then
    snapshot.warnings:say("the session that was open here belongs to %s; this checkout gets its own", stored.worktree)
    open_sessions.remove(snapshot, stored)
  elseif if_open == "keep" then
    return stored.fault and failure.raise("invalid", "%s", stored.fault) or stored
  else
    failure.raise(
      "refused",
      "%s is already open (%s); close it with 'mjchanged session close%s', or start another with --key",
      stored.session_id and "session " .. stored.session_id or "a session",
      quoting.path(stored.path),
      key == keys.DEFAULT and "" or " --key " .. key
    )
  end
  return nil
end

---The baseline is written first, so a start that dies leaves a whole session or none.
---@param snapshot mjchanged.Snapshot
---@param options mjchanged.StartOptions
---@param key string?
---@return mjchanged.OpenSession
local function open_new(snapshot, options, key)
  local has_baseline = options.baseline ~= false
  local changed = snapshot:changed { for_record = true, untracked = has_baseline and "all" or nil }
  local moment = write.moment(snapshot, changed)
  local id = open_sessions.new_id(snapshot, moment.time)
  ---@type mjchanged.OpenSession
  local session = {
    key = key or keys.DEFAULT,
    path = "",
    session_id = id,
    started_at = moment.time,
    owner = moment.task.owner or "",
    worker = options.worker or "",
    provider_session = key,
    repository_id = moment.common_dir,
    worktree = snapshot.root,
    branch = moment.branch,
    start_head = moment.head,
    start_working_tree = moment.working_tree,
    baseline = has_baseline,
    reflog = reflog.mark(snapshot),
    stashes = text.given(table.concat(stashes.list(snapshot), " ")) or "none",
  }
  baseline.remove_unused(snapshot)
  if session.baseline then
    local taken = state.take(snapshot, { status = changed.changes, settles = true })
    baseline.write(snapshot, id, taken)
    session.clock = table.concat(taken.clock, " ")
  end
  open_sessions.add(snapshot, session)
  return session
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.StartOptions
---@return mjchanged.OpenSession
return function(snapshot, options)
  local if_open = failure.one_of("if_open", options.if_open, "refuse", "keep")
  local key = keys.choose(options.session_key)
  local _ <close> = open_sessions.lock(snapshot, options)
  local session = keep_or_clear(snapshot, key or keys.DEFAULT, if_open) or open_new(snapshot, options, key)
  session.warnings = snapshot.warnings.list
  return session
end
