--- Writes a followed session's record from the journal. The record waits in the git directory.
local calls = require("mjchanged.follow.calls")
local find_changed = require("mjchanged.follow.changed")
local find_work = require("mjchanged.follow.work")
local look = require("mjchanged.follow.look")
local moment_of = require("mjchanged.records.moment")
local session_fields = require("mjchanged.sessions.fields")
local time = require("mjchanged.util.time")
local tree_state = require("mjchanged.follow.tree_state")
local waiting = require("mjchanged.records.waiting")
local write = require("mjchanged.records.write")

local close = {}

---@class mjchanged.FollowedClosing
---@field outcome "closed"|"interrupted"|nil
---@field worker string?
---@field body string? In place of the last handover.
---@field since string?

---Whether the session changed anything outside the record stores.
---@param done mjchanged.SessionWork
---@param changed mjchanged.FollowedResult
---@return boolean
local function has_changed_files(done, changed)
  for _, exclusion in ipairs(changed.excluded) do
    for _, tree in pairs(done.trees) do
      if tree.paths[exclusion.path] and exclusion.source ~= "record-store" then
        return true
      end
    end
  end
  return changed.files[1] ~= nil
end

---What the session left at each path. Where two trees have one, it is what the home tree has.
---@param done mjchanged.SessionWork
---@param home string?
---@return table<string, mjchanged.Holding>
local function find_left(done, home)
  local left = {} ---@type table<string, mjchanged.Holding>
  for id, tree in pairs(done.trees) do
    for path, trail in pairs(tree.paths) do
      left[path] = id ~= home and left[path] or trail.after
    end
  end
  return left
end

---The record is of the session's home tree, as that was last seen.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param changed mjchanged.Result
---@return mjchanged.Moment
local function find_moment(journal, session, changed)
  local last = session.home and journal:read_tree(session.home, "look") ---@type mjchanged.Look?
  local home = last and look.open(journal, session.home)
  local moment = moment_of(home or journal.snapshot, changed)
  if last and home ~= journal.snapshot then
    moment.root, moment.head, moment.branch = last.root, last.state.head or "NONE", last.state.branch or "DETACHED"
    moment.working_tree = next(last.state.held) and "dirty" or "clean"
  end
  return moment
end

---The session is marked first, so that a close that dies leaves either the session or its record.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param closing "end"|"renew"
---@param options mjchanged.FollowedClosing
---@return mjchanged.Written
local function write_record(journal, session, closing, options)
  local snapshot, done = journal.snapshot, find_work(journal, session)
  local changed = find_changed(journal, session, done, { since = options.since })
  local body = options.body ~= "" and options.body or done.handover
  local path ---@type string?
  session.closing = closing
  if body or has_changed_files(done, changed) then
    journal:save(session)
    local found = session.trees[session.home] or {}
    path = write(snapshot, waiting.directory(snapshot), {
      changed = changed,
      left = find_left(done, session.home),
      body = body or "",
      label = session.id,
      moment = find_moment(journal, session, changed),
      fields = function(moment)
        return session_fields(moment, {
          session_id = session.id,
          started_at = time.format(session.started),
          outcome = options.outcome,
          worker = options.worker or session.worker,
          start_head = found.head,
          start_working_tree = session.start_working_tree,
          commits = done.commits,
        })
      end,
    })
  end
  journal:finish(session, path and path:match("[^/]*$"))
  journal:save()
  journal:sweep()
  return { path = path, changed = changed, warnings = snapshot.warnings.list }
end

---Ends a session. One that changed nothing and wrote no handover leaves no record.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param options mjchanged.FollowedClosing
---@return mjchanged.Written
function close.session(journal, session, options)
  calls.stop_all(journal, session)
  return write_record(journal, session, "end", options)
end

---Closes the work so far. The key goes on under a new id, with its running calls.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
function close.so_far(journal, session)
  local recent = journal:read_log(session, session.log_size)
  write_record(journal, session, "renew", {})
  for _, entry in ipairs(recent) do -- a call whose before-event was lost may still claim these
    journal:log(session, { tree = entry.tree, missed = entry.missed })
  end
  for tree, found in pairs(session.trees) do
    local last = journal:read_tree(tree, "look") ---@type mjchanged.Look?
    session.trees[tree] = last and tree_state.clean(last.state) or found
  end
  session.start_working_tree = "dirty"
  journal:touch(session)
end

return close
