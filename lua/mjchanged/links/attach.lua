--- `ws:attach`: finds the records that belong in the commit that is being made.
local Journal = require("mjchanged.follow.journal")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local identity = require("mjchanged.records.identity")
local internal = require("mjchanged")._internal
local left = require("mjchanged.records.left")
local stores = require("mjchanged.records.stores")
local transfer = require("mjchanged.links.transfer")
local trees = require("mjchanged.follow.trees")
local waiting = require("mjchanged.records.waiting")

---@class mjchanged.AttachOptions: mjchanged.Locking
---@field all boolean? Take every waiting record.

---@class mjchanged.Attached
---@field records string[] Their paths in the store, from the root.
---@field warnings mjchanged.Warning[]

---What the index holds at each staged path.
---@alias mjchanged.Staged table<string, mjchanged.Holding>

---@param directory string
---@return boolean
local function has_files(directory)
  return (internal.files.list(directory) or {})[1] ~= nil
end

---`git commit PATH` gives its hooks a temporary index. A record that was staged there would be
---committed, and then show as deleted.
---@return boolean
local function is_commit_of_paths()
  return (os.getenv("GIT_INDEX_FILE") or ""):find("next%-index%-%d+%.lock$") ~= nil
end

---Closes the work so far of each open session that has a staged path in this tree.
---@param journal mjchanged.Journal
---@param staged mjchanged.Staged
local function close_staged_work(journal, staged)
  local here = trees.own(journal.snapshot).id
  require("mjchanged.follow.look").at_staged(journal, staged)
  for _, session in ipairs(journal:all()) do
    local done = require("mjchanged.follow.work")(journal, session).trees[here]
    for path in pairs(done and done.paths or {}) do
      if staged[path] then
        require("mjchanged.follow.close").so_far(journal, session)
        break
      end
    end
  end
end

---Whether HEAD has some of the record's work already, as after a commit that ran no hook.
---@param snapshot mjchanged.Snapshot
---@param record mjchanged.Record
---@return boolean
local function is_committed(snapshot, record)
  local start = tostring(record.fields.start_head):match("^[0-9a-f]+$") ---@type string?
  local head = snapshot:facts().head
  for _, path in ipairs(record.changed_files) do
    local side = internal.history.side(snapshot.git, head, path)
    if left.matches(record, path, side) and side ~= internal.history.side(snapshot.git, start, path) then
      if not start then
        return record.fields.start_head == "NONE"
      end
      -- History is walked last, as a record of work that was thrown away is judged at every commit.
      return internal.history.commits(snapshot.git, start) ~= nil
    end
  end
  return false
end

---@param snapshot mjchanged.Snapshot
---@param record mjchanged.Record
---@param staged mjchanged.Staged
---@return boolean
local function belongs(snapshot, record, staged)
  local is_from_here = record.fields.worktree_id == identity.worktree_id(snapshot.root)
  for _, path in ipairs(record.changed_files) do
    if staged[path] and (is_from_here or left.matches(record, path, staged[path])) then
      return true
    end
  end
  for _, id in ipairs(require("mjchanged.links.linked").own_commits(record)) do
    if internal.history.commits(snapshot.git, id) then -- HEAD descends from it
      return true
    end
  end
  if record.changed_files[1] then
    return is_committed(snapshot, record)
  end
  return record.fields.branch == (snapshot:facts().branch or "DETACHED")
end

---@param snapshot mjchanged.Snapshot
---@param store string
---@param staged mjchanged.Staged
---@param all boolean?
---@return string[] paths
local function attach_waiting(snapshot, store, staged, all)
  transfer.settle(snapshot, store)
  local names, chosen = {}, {} ---@type string[], string[]
  for i, record in ipairs(stores.waiting(snapshot)) do
    names[i] = record.path:match("[^/]*$")
    if all or staged[store .. "/" .. names[i]] or belongs(snapshot, record, staged) then
      chosen[#chosen + 1] = names[i]
    end
  end
  local paths, message = failure.catch(transfer.attach, snapshot, store, chosen)
  if message then
    snapshot.warnings:say("the records cannot be attached, so they go on waiting: %s", message)
  end
  for _, name in ipairs(names) do
    if not staged[store .. "/" .. name] then
      transfer.withdraw(snapshot, store, name)
    end
  end
  return paths or {}
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.AttachOptions
---@return mjchanged.Attached
return function(snapshot, options)
  local attached = { records = {}, warnings = snapshot.warnings.list }
  local has_records = has_files(waiting.directory(snapshot)) or has_files(transfer.spares(snapshot))
  if is_commit_of_paths() or not (has_records or has_files(Journal.directory_of(snapshot))) then
    return attached
  end
  local journal = Journal.open(snapshot, options)
  local staged = holdings.staged(snapshot)
  if next(staged) and next(journal.sessions) then
    local _, message = failure.catch(close_staged_work, journal, staged)
    if message then
      snapshot.warnings:say("the work of the open sessions cannot be recorded now: %s", message)
    end
  end
  journal:save() -- a close that died is known to have ended only while its record waits
  attached.records = attach_waiting(snapshot, stores.writable(snapshot:layout().sessions), staged, options.all)
  return attached
end
