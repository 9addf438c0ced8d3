--- Ends a followed session. Its account stays in the journal, and the record of what no commit has yet
--- waits in the git directory.
local accounts = require("mjchanged.follow.accounts")
local attached = require("mjchanged.follow.attached")
local calls = require("mjchanged.follow.calls")
local find_changed = require("mjchanged.follow.changed")
local find_work = require("mjchanged.follow.work")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local stores = require("mjchanged.records.stores")
local tree_state = require("mjchanged.follow.tree_state")
local write = require("mjchanged.records.write")

---@class mjchanged.FollowedClosing
---@field outcome "closed"|"interrupted"|nil
---@field worker string?
---@field body string? One more handover.
---@field since string?
---@field files_only boolean?

---The record is of the session's home tree, as that was last seen.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param changed mjchanged.Result
---@return mjchanged.Moment
local function find_moment(journal, session, changed)
  local last = session.home and journal:last_look(session.home)
  local home = last and look.open(journal, session.home)
  local moment = write.moment(home or journal.snapshot, changed)
  if last and home ~= journal.snapshot then
    moment.root, moment.head, moment.branch = last.root, last.state.head or "NONE", last.state.branch or "DETACHED"
    moment.working_tree = tree_state.condition(last)
  end
  return moment
end

---Nothing will come of a path that a commit has with no change of the session's, as after a pick.
---@param done mjchanged.SessionWork
---@param files string[]
---@return string[]
local function without_picked(done, files)
  return lists.filter(files, function(path)
    local is_picked = false
    for _, tree in pairs(done.trees) do
      local trail = tree.paths[path]
      if trail and (trail.has_changes or not trail.is_committed) then
        return true
      end
      is_picked = is_picked or trail ~= nil
    end
    return not is_picked
  end)
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param options mjchanged.FollowedClosing
---@return mjchanged.Account
---@return mjchanged.Result
local function sum_up(journal, session, options)
  local done = find_work(journal, session)
  local changed = find_changed(journal, session, done, { since = options.since, files_only = options.files_only })
  local account, moment = accounts.of_open(journal, session, done), find_moment(journal, session, changed)
  local listed = { uncertain = changed.uncertain, hand_edited = changed.hand_edited, counts = changed.counts }
  listed.files = without_picked(done, changed.files)
  account.key, account.outcome, account.worker = nil, options.outcome, options.worker or account.worker
  account.ending = { name = write.name(moment, session.id), moment = moment, listed = listed }
  return account, changed
end

---The session's file goes last, so a close that dies can be run again. It then replaces its record.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param options mjchanged.FollowedClosing
---@return mjchanged.Written
return function(journal, session, options)
  local snapshot = journal.snapshot
  calls.stop_all(journal, session)
  if (options.body or "") ~= "" then
    journal:log(
      session,
      { id = journal:next_order(), handover = require("mjchanged.notes.clean").for_record(snapshot, options.body) }
    )
  end
  local account, changed = sum_up(journal, session, options)
  local directory, records = stores.waiting_directory(snapshot), attached.read(journal)
  for _, name in ipairs(internal.files.list(directory) or {}) do
    if name:find("--" .. session.id .. "--", 1, true) then
      os.remove(directory .. "/" .. name)
    end
  end
  journal:write(session.id .. ".ended", { account })
  local path = accounts.refresh(journal, account, attached.by_session(records)[session.id] or {})
  journal.sessions[session.key] = nil
  journal:touch(session)
  accounts.sweep(journal, accounts.all(journal, account), records)
  return { path = path, changed = changed, warnings = snapshot.warnings.list }
end
