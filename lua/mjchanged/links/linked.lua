--- Finds records from commits. A record speaks of the commit that adds it, or else of the commits that
--- it names, and a late note speaks of the same commits as the records that it explains.
local Journal = require("mjchanged.follow.journal")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local find = require("mjchanged.records.find")
local followed = require("mjchanged.records.followed")
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local query = require("mjchanged.records.query")
local ranges = require("mjchanged.links.range")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")

local linked = {}

local SHORTEST_ID = 7

-- Stands for the commit of what is not committed yet.
linked.UNCOMMITTED = ""

---A range, arranged so that judging a record takes a time that grows with its own lists alone.
---@class mjchanged.RangeIndex
---@field snapshot mjchanged.Snapshot
---@field tip string?
---@field commits table<string, mjchanged.Commit[]> By the first digits of their ids.
---@field changes table<string, { commit: string, side: mjchanged.Side? }[]> By path.
---@field words string[] A record that is linked has one of these, unless a commit adds it.

---@param snapshot mjchanged.Snapshot
---@param range mjchanged.Range
---@return mjchanged.RangeIndex
local function index_of(snapshot, range)
  local index = { snapshot = snapshot, tip = range.tip, commits = {}, changes = {}, words = { "none" } } ---@type mjchanged.RangeIndex
  for _, commit in ipairs(range.commits) do
    local short = commit.id:sub(1, SHORTEST_ID)
    lists.add_under(index.commits, short, commit)
    table.insert(index.words, short)
    for _, change in ipairs(commit.changes) do
      local made = { commit = commit.id, side = change.after }
      lists.add_under(index.changes, change.path, made)
      lists.append(index.words, { change.path, change.after and left.word(change.after):sub(1, SHORTEST_ID) })
    end
  end
  return index
end

---The commits of the range that change a path of a record, and pass a test.
---@param index mjchanged.RangeIndex
---@param record mjchanged.Record
---@param passes fun(commit: string, path: string, side: mjchanged.Side?): any
---@return string[]
local function changing(index, record, passes)
  local found = {} ---@type string[]
  for _, paths in ipairs { record.changed_files, record.hand_edited } do
    for _, path in ipairs(paths) do
      for _, made in ipairs(index.changes[path] or {}) do
        if passes(made.commit, path, made.side) then
          found[#found + 1] = made.commit
        end
      end
    end
  end
  return found
end

---The commits of the range that a followed session's record names. One that has been rewritten is known by its
---author's time. A record with no conversation names those that leave a path as its session did, too.
---@param index mjchanged.RangeIndex
---@param record mjchanged.Record
---@return string[]
local function named_by(index, record)
  local snapshot, found = index.snapshot, {} ---@type mjchanged.Snapshot, string[]
  local is_own = (record.named or not record.conversation) and lists.is_list(record.fields.commits, lists.is_string)
  local listed = is_own and record.fields.commits or {} ---@type string[]
  for _, own in ipairs(listed) do
    for _, commit in ipairs(index.commits[own:sub(1, SHORTEST_ID)] or {}) do
      if text.starts(commit.id, own) then
        found[#found + 1] = commit.id
      end
    end
  end
  for _, named in ipairs(record.named or {}) do
    lists.append(
      found,
      changing(index, record, function(commit)
        return snapshot.git:commit_time(commit, true) == named.author_time
          and not failure.catch(commits.has, snapshot, index.tip, named.id)
      end)
    )
  end
  local start = tostring(record.fields.start_head):match("^[0-9a-f]+$") ---@type string?
  return lists.append(found, record.left and changing(index, record, function(commit, path, side)
    -- A session that puts back old content had no part in the commit that first brought it.
    return left.matches(record, path, side) and not (start and snapshot.git:merge_base(commit, start) == commit)
  end) or {})
end

---A late record's own commit says nothing of its work, unless a squash has made the two one. A squash or
---a rebase may also have renamed every file that a record has lines in.
---@param index mjchanged.RangeIndex
---@param record mjchanged.Record
---@param commit mjchanged.Commit
---@return any
local function speaks_of_adder(index, record, commit)
  local snapshot, id = index.snapshot, commit.id
  local is_for_earlier = lists.find(record.named or {}, function(named)
    return failure.catch(commits.has, snapshot, id, named.id)
  end)
  if record.explains or is_for_earlier then
    return false
  end
  local is_for_generated = record.conversation and not (record.changed_files[1] or record.named)
  local may_be_renamed = record.prints
    and lists.find(commit.changes, function(change)
      return (change.status == "added" or not record.named) and text.parent(change.path) ~= text.parent(record.path)
    end)
  return not record.followed
    or is_for_generated
    or changing(index, record, function(changer)
      return changer == id
    end)[1]
    or may_be_renamed
      and lists.find(record.changed_files, function(path)
        return not snapshot.git:side(id, path)
      end)
end

---Reads the records that some changes add.
---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@param changes mjchanged.SidedChange[]
---@param are_committed boolean? Otherwise they are the work tree's.
---@return mjchanged.Record[]
local function added_by(snapshot, chosen, changes, are_committed)
  local records = {} ---@type mjchanged.Record[]
  for _, change in ipairs(changes) do
    local store = (change.status == "added" or change.status == "untracked") and stores.holding(chosen, change.path)
    if store then
      local record, cause = stores.read(snapshot, store, change.path, are_committed and change.after or nil)
      if record then
        records[#records + 1] = record
      elseif cause then
        snapshot.warnings:add(stores.skipped(change.path, cause))
      end
    end
  end
  return records
end

---@param snapshot mjchanged.Snapshot
---@param tip string?
---@param with_uncommitted boolean?
---@return mjchanged.Record[]
local function from_journal(snapshot, tip, with_uncommitted)
  local journal, tree = Journal.open(snapshot), trees.own(snapshot)
  if not journal:stems("look")[1] then
    return {}
  elseif journal:last_look(tree.id) then
    require("mjchanged.follow.look").at(journal, tree)
  end
  local now = with_uncommitted and journal:last_look(tree.id)
  return require("mjchanged.links.pending")(journal, tip, now and now.state.held or nil)
end

---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@param range mjchanged.Range
---@param given { uncommitted: boolean?, paths: string[]? } A search may pass over a record that has none of the paths.
---@return mjchanged.Record[] records All that are linked to a commit or added by the range, oldest first.
---@return table<string, mjchanged.Record[]> by_commit Likewise.
function linked.find(snapshot, chosen, range, given)
  local index = index_of(snapshot, range)
  local met, commits_of = {}, {} ---@type mjchanged.Record[], table<mjchanged.Record, table<string, true>>
  local by_name = {} ---@type table<string, mjchanged.Record>
  ---@param record mjchanged.Record
  ---@param ids string[]? With none, but not nil, it is in the range with no commit.
  local function meet(record, ids)
    local name = record.waiting and record.conversation and tostring(record) or text.name(record.path) ---@type string
    if not by_name[name] then
      met[#met + 1], by_name[name] = record, record
      local named = record.followed and named_by(index, record) or {}
      commits_of[record] = named[1] and lists.set(named) or nil
    end
    record = by_name[name]
    commits_of[record] = commits_of[record] or ids and {}
    for _, id in ipairs(ids or {}) do
      commits_of[record][id] = true
    end
  end

  for _, commit in ipairs(range.commits) do
    for _, record in ipairs(added_by(snapshot, chosen, commit.changes, true)) do
      local is_in_range = range.base and not (record.named or record.explains)
      meet(record, speaks_of_adder(index, record, commit) and { commit.id } or is_in_range and {} or nil)
    end
  end
  -- Where the range is on another branch, the work tree lacks some of its records.
  local beyond_head = failure.check(snapshot.git:diff(snapshot:facts().head, range.tip))
  lists.map(added_by(snapshot, chosen, beyond_head, true), meet)
  local has_sessions = lists.set(lists.pluck(chosen, "kind")).session
  for _, record in ipairs(has_sessions and from_journal(snapshot, range.tip, given.uncommitted) or {}) do
    meet(record, not (record.named or record.explains) and { linked.UNCOMMITTED } or nil)
  end
  if given.uncommitted and range.base then
    for _, record in ipairs(added_by(snapshot, chosen, snapshot:status { untracked = "all" })) do
      meet(record, not (record.named or record.explains) and {} or nil)
    end
    local queue = lists.filter(chosen, function(store)
      return store.waiting
    end)
    for record in find.in_stores(snapshot, queue, { branch = snapshot:facts().branch or "DETACHED" }) do
      meet(record, not record.conversation and {} or nil) -- the journal has answered for any other
    end
  end
  ---@param warning mjchanged.Warning
  local function on_warning(warning)
    snapshot.warnings:add(warning)
  end
  for record in find.in_stores(snapshot, chosen, { on_warning = on_warning, paths = given.paths }, index.words) do
    meet(record)
  end

  for _, record in ipairs(met) do
    for _, name in ipairs(record.explains or {}) do
      local ids = commits_of[by_name[name] or false]
      meet(record, ids and text.sorted_keys(ids))
    end
  end
  local records = lists.filter(met, function(record)
    return commits_of[record]
  end)
  table.sort(records, stores.is_older)
  local by_commit = {} ---@type table<string, mjchanged.Record[]>
  for _, record in ipairs(records) do
    for id in pairs(commits_of[record]) do
      lists.add_under(by_commit, id, record)
    end
    if record.prints and not followed.runs(record) then
      snapshot.warnings:add { file = record.path, message = "its fingerprints are broken, so its lines go to no one" }
    end
  end
  return records, by_commit
end

---The records that are linked to a range or added by it, oldest first. Warnings go to the snapshot.
---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param range mjchanged.Range
---@param given { kind: string?, since: string?, to: string? } With `since` alone, the uncommitted records too.
---@return mjchanged.Record[]
function linked.to_range(snapshot, all, range, given)
  local chosen = stores.of_kind(snapshot, all, given.kind)
  return (linked.find(snapshot, chosen, range, { uncommitted = given.since ~= nil and not given.to }))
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
