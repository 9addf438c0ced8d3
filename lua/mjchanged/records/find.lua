--- Finds stored records, in the order of their `created_at`. C skims every file for its time, and
--- drops those that cannot match. The rest are read one at a time, so one list is held at a time.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local query = require("mjchanged.records.query")
local quoting = require("mjchanged.util.quoting")
local stores = require("mjchanged.records.stores")

local find = {}

---The records that HEAD has, but that a sparse checkout leaves out of the work tree. They are read at once,
---as the snapshot may be closed before they are wanted.
---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@param paths string[] Those in the work tree. It gets the others, and `homes` their stores.
---@param homes mjchanged.Store[]
---@return table<string, string> texts By path.
local function add_sparse(snapshot, chosen, paths, homes)
  local texts, setting = {}, snapshot.git:setting("core.sparsecheckout") ---@type table<string, string>, string?
  if setting and setting ~= "false" then
    local is_there, head = lists.set(paths), snapshot:facts().head
    for _, path in ipairs(snapshot:tracked()) do
      local store = not is_there[path] and stores.holding(chosen, path) or nil
      texts[path] = store and snapshot.git:read(head, path, stores.LARGEST_RECORD) or nil
      if texts[path] then
        paths[#paths + 1], homes[#homes + 1] = path, store
      end
    end
  end
  return texts
end

---A record that waits and is in the store too, as after an attach that was cut short, counts as stored.
---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@return string[] paths
---@return mjchanged.Store[] homes The store of each.
local function files_in(snapshot, chosen)
  local paths, homes = {}, {} ---@type string[], mjchanged.Store[]
  local stored_sessions = {} ---@type string[]
  for _, store in ipairs(chosen) do
    local names = failure.about(quoting.path(store.path), stores.names_in(snapshot, store.path))
    if store.waiting and names[1] then
      local is_stored = lists.set(stored_sessions)
      names = lists.filter(names, function(name)
        return not is_stored[name]
      end)
    elseif store.kind == "session" then
      stored_sessions = names
    end
    local directory, count = store.path .. "/", #paths
    for i, name in ipairs(names) do
      paths[count + i], homes[count + i] = directory .. name, store
    end
  end
  return paths, homes
end

---The records of the chosen stores that match. The iterator may outlive the snapshot.
---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@param given mjchanged.Query One in which `query.fault` finds nothing.
---@param words string[]? It may pass over a record that has none of these: see `mjchanged.Wanted`.
---@return fun(): mjchanged.Record?
function find.in_stores(snapshot, chosen, given, words)
  local paths, homes = files_in(snapshot, chosen)
  local sparse = add_sparse(snapshot, chosen, paths, homes)
  local warn, matches = given.on_warning, query.matcher(given)

  ---@param position integer
  ---@param brief string? The record's text with no list, where the skim has kept that.
  ---@param count integer? The length of that list.
  ---@return mjchanged.Record?
  local function read(position, brief, count)
    local path, store = paths[position], homes[position]
    local record, cause ---@type mjchanged.Record?, string?
    if brief or sparse[path] then
      record, cause = stores.record_from(store, path, brief or sparse[path])
    else
      record, cause = stores.read(snapshot, store, path)
    end
    if record and brief then
      record.changed_count, record.changed_files, record.fields.changed_files = count, nil, nil
    elseif cause and warn then
      warn(stores.skipped(path, cause))
    end
    return record
  end

  local wanted = { ---@type mjchanged.Wanted
    branch = given.branch,
    values = lists.append({ given.worker }, { given.session_id }),
    paths = query.paths(given),
    words = words or {},
    brief = given.brief and not given.limit, -- with a limit, few of the kept texts would be used
    limit = stores.LARGEST_RECORD,
  }
  local skimmed = failure.check(internal.records.skim(snapshot.root, paths, wanted, function(position)
    return (read(position) or {}).seconds
  end))
  local at, step, remaining = 0, 1, given.limit or #skimmed
  if given.newest_first then
    at, step = #skimmed + 1, -1
  end
  return function()
    while remaining > 0 and skimmed[at + step] do
      at = at + step
      local record = read(table.unpack(skimmed[at]))
      if record and matches(record) then
        remaining = remaining - 1
        return record
      end
    end
    return nil
  end
end

---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param given mjchanged.Query
---@return fun(): mjchanged.Record?
function find.records(snapshot, all, given)
  return find.in_stores(snapshot, stores.of_kind(snapshot, all, given.kind), given)
end

---A record, and where HEAD is now, seen from the commit at which it was written.
---@class mjchanged.Located: mjchanged.Record
---@field relation "exact"|"advanced"|"diverged"|"unknown"
---@field commits_since integer? How many commits HEAD has gained, unless it is "diverged" or "unknown".

---@param snapshot mjchanged.Snapshot
---@param record mjchanged.Record
---@return mjchanged.Located record The same table.
local function locate(snapshot, record)
  ---@cast record mjchanged.Located
  local head = record.fields.head ---@type any
  record.relation = "unknown"
  if head == (snapshot:facts().head or "NONE") then
    record.relation, record.commits_since = "exact", 0
  elseif head == "NONE" or (type(head) == "string" and #head >= 7) then
    local since, is_known = snapshot:commits_since(head)
    if since then -- with none, `head` is HEAD's id cut short
      record.relation, record.commits_since = since[1] and "advanced" or "exact", #since
    elseif is_known then
      record.relation = "diverged"
    end
  end
  return record
end

---The newest record on HEAD's branch, or of one session or commit on any branch.
---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param given mjchanged.Query
---@param search function `find.records`, or its like for a query that names a commit.
---@return mjchanged.Located
function find.latest(snapshot, all, given, search)
  local branch = given.branch
    or not (given.session_id or given.commit) and (snapshot:facts().branch or "DETACHED")
    or nil
  local newest = setmetatable({ newest_first = true, limit = 1, branch = branch }, { __index = given })
  local record = search(snapshot, all, newest)() ---@type mjchanged.Record?
  return record and locate(snapshot, record)
    or failure.raise(
      "missing",
      "there is no %s%s%s%s%s",
      given.kind and given.kind .. " record" or "record",
      given.session_id and " of the session " .. given.session_id or "",
      given.commit and " linked to " .. given.commit or "",
      branch and " on the branch " .. branch or "",
      given.paths and given.paths[1] and " that lists " .. table.concat(given.paths, " or ") or ""
    )
end

---The record in one file of a store.
---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param path string From the root, or absolute for a record that waits.
---@return mjchanged.Located
function find.at(snapshot, all, path)
  local directory, name = path:match("^(.*)/([^/]*)$") ---@type string?, string
  if directory and directory:sub(1, 1) == "/" then
    directory = internal.files.resolve(directory)
  else
    directory = directory and snapshot:confine(directory)
  end
  local real = directory and directory .. "/" .. name or path
  local store = stores.holding(stores.of_kind(snapshot, all), real)
  if store then
    local record, cause, code = stores.read(snapshot, store, real)
    local sparse = code == "missing" and add_sparse(snapshot, { store }, {}, {})[real]
    if sparse then
      record, cause, code = stores.record_from(store, real, sparse)
    end
    if record or cause then
      return locate(snapshot, failure.about(quoting.path(path), record, cause, code))
    end
  end
  return failure.raise("missing", "%s is not a record in one of the stores", quoting.path(path))
end

return find
