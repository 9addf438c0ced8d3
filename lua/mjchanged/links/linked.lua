--- Finds records from commits. A commit is linked to a followed session's record if it is one of the
--- record's own commits, changes a listed path to what the record left there, or adds the record and
--- changes a listed path. It is linked to any other record that it adds.
local failure = require("mjchanged.util.failure")
local find = require("mjchanged.records.find")
local history = require("mjchanged")._internal.history
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local order = require("mjchanged.records.order")
local query = require("mjchanged.records.query")
local ranges = require("mjchanged.links.range")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")

local linked = {}

local SHORTEST_ID = 7

---A range, arranged so that judging a record takes a time that grows with its own lists alone.
---@class mjchanged.RangeIndex
---@field commits table<string, mjchanged.Commit[]> By the first digits of their ids.
---@field changes table<string, { commit: string, side: mjchanged.Side? }[]> By path.
---@field words string[] A record that is linked has one of these, unless a commit adds it.

---@param range mjchanged.Range
---@return mjchanged.RangeIndex
local function index_of(range)
  local index = { commits = {}, changes = {}, words = { range.tip } } ---@type mjchanged.RangeIndex
  for _, commit in ipairs(range.commits) do
    local short = commit.id:sub(1, SHORTEST_ID)
    index.commits[short] = lists.append(index.commits[short] or {}, { commit })
    table.insert(index.words, short)
    for _, change in ipairs(commit.changes) do
      local made = { commit = commit.id, side = change.after }
      index.changes[change.path] = lists.append(index.changes[change.path] or {}, { made })
      table.insert(index.words, change.after and left.word(change.after):sub(1, SHORTEST_ID) or change.path)
    end
  end
  return index
end

---@param record mjchanged.Record
---@return string[] ids Cut short, as the record has them.
function linked.own_commits(record)
  return lists.is_list(record.fields.commits, lists.is_string) and record.fields.commits or {}
end

---Whether a commit of the range is the session's own, or changes a path to what the session left there.
---@param snapshot mjchanged.Snapshot
---@param record mjchanged.Record A followed session's.
---@param index mjchanged.RangeIndex
---@return boolean
local function had_a_part(snapshot, record, index)
  for _, own in ipairs(linked.own_commits(record)) do
    for _, commit in ipairs(index.commits[own:sub(1, SHORTEST_ID)] or {}) do
      if text.starts(commit.id, own) then
        return true
      end
    end
  end
  local start = tostring(record.fields.start_head):match("^[0-9a-f]+$") ---@type string?
  for _, path in ipairs(record.changed_files) do
    for _, made in ipairs(index.changes[path] or {}) do
      -- A session that puts back old content had no part in the commit that first brought it.
      if
        left.matches(record, path, made.side)
        and not (start and history.merge_base(snapshot.git, made.commit, start) == made.commit)
      then
        return true
      end
    end
  end
  return false
end

---Reads the records that some changes add.
---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@param changes mjchanged.SidedChange[]
---@param commit string? The one that has them. The default is the work tree.
---@return mjchanged.Record[]
local function added_by(snapshot, chosen, changes, commit)
  local records = {} ---@type mjchanged.Record[]
  for _, change in ipairs(changes) do
    local store = (change.status == "added" or change.status == "untracked") and stores.holding(chosen, change.path)
    if store then
      local record, cause = stores.read(snapshot, store, change.path, commit)
      if record then
        records[#records + 1] = record
      elseif cause then
        snapshot.warnings:add(stores.skipped(change.path, cause))
      end
    end
  end
  return records
end

---The records that no commit has yet: the new ones in a store, and those that wait on this branch.
---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@return mjchanged.Record[]
local function uncommitted(snapshot, chosen)
  local records = added_by(snapshot, chosen, snapshot:status { untracked = "all" })
  local queue = lists.filter(chosen, function(store)
    return store.waiting
  end)
  for record in find.in_stores(snapshot, queue, { branch = snapshot:facts().branch or "DETACHED" }) do
    records[#records + 1] = record
  end
  return records
end

---The records that are linked to a range or added by it, oldest first. Warnings go to the snapshot.
---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param range mjchanged.Range
---@param given { kind: string?, since: string?, to: string? } With `since` alone, the uncommitted records too.
---@return mjchanged.Record[]
function linked.to_range(snapshot, all, range, given)
  local index, chosen = index_of(range), stores.of_kind(snapshot, all, given.kind)
  local found, is_found = {}, {} ---@type mjchanged.Record[], table<string, boolean>
  ---@param record mjchanged.Record
  ---@param is_wanted any Even if it has no own commit in the range, and left none of its changes.
  local function consider(record, is_wanted)
    local name = record.kind .. record.path:match("/[^/]*$") ---@type string
    if not is_found[name] and (is_wanted or record.followed and had_a_part(snapshot, record, index)) then
      found[#found + 1], is_found[name] = record, true
    end
  end

  for _, commit in ipairs(range.commits) do
    for _, record in ipairs(added_by(snapshot, chosen, commit.changes, commit.id)) do
      local lists_a_change = lists.find(record.changed_files, function(path)
        return index.changes[path]
      end)
      consider(record, range.base or not record.followed or lists_a_change)
    end
  end
  -- Where the range is on another branch, the work tree lacks some of its records.
  local beyond_head = failure.check(history.diff(snapshot.git, snapshot:facts().head, range.tip))
  for _, record in ipairs(added_by(snapshot, chosen, beyond_head, range.tip)) do
    consider(record, false)
  end
  for _, record in ipairs(given.since and not given.to and uncommitted(snapshot, chosen) or {}) do
    consider(record, true)
  end
  ---@param warning mjchanged.Warning
  local function on_warning(warning)
    snapshot.warnings:add(warning)
  end
  for record in find.in_stores(snapshot, chosen, { on_warning = on_warning }, index.words) do
    consider(record, false)
  end
  table.sort(found, order.is_older)
  return found
end

---As `find.records`, for a query that may name commits too.
---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param given mjchanged.Query
---@return fun(): mjchanged.Record?
function linked.records(snapshot, all, given)
  if given.commit and (given.since or given.to) then
    failure.raise("invalid", "'commit' cannot be used with 'since' or 'to'")
  elseif given.to and not given.since then
    failure.raise("invalid", "'to' needs 'since'")
  elseif not (given.commit or given.since) then
    return find.records(snapshot, all, given)
  end
  local told = #snapshot.warnings.list
  local range = given.since and ranges.between(snapshot, given.since, given.to)
    or ranges.of_commit(snapshot, given.commit)
  local found = lists.filter(linked.to_range(snapshot, all, range, given), query.matcher(given))
  for i = told + 1, given.on_warning and #snapshot.warnings.list or 0 do
    given.on_warning(snapshot.warnings.list[i])
  end
  local count = 0
  return function()
    count = count + 1
    return count <= (given.limit or #found) and found[given.newest_first and #found + 1 - count or count] or nil
  end
end

return linked
