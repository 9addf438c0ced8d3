--- The functions of `ctx` that are about records and sessions. A failure is raised.
local guards = require("mjchanged.extensions.context.guards")
local limits = require("mjchanged.extensions.limits")
local linked = require("mjchanged.links.linked")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local query = require("mjchanged.records.query")
local stores = require("mjchanged.records.stores")

local records = {}

---@class mjchanged.ListedStore
---@field path string
---@field kind string
---@field files string[] Those that should be records, in name order.
---@field cause string? Why it cannot be listed.
---@field former true? A default place for sessions that is not the store now, so nothing else reads it.

---@type fun(call: mjchanged.Call): { list: mjchanged.ListedStore[], by_path: table<string, mjchanged.ListedStore> }
local listing_of = once(function(call)
  local snapshot = call.snapshot ---@type mjchanged.Snapshot
  local list, by_path = {}, {} ---@type mjchanged.ListedStore[], table<string, mjchanged.ListedStore>
  ---@param path string
  ---@param kind string
  ---@param former true?
  local function add(path, kind, former)
    local names, cause = stores.names_in(snapshot, path)
    local files = {} ---@type string[]
    for i, name in ipairs(names or {}) do
      files[i] = path .. "/" .. name
    end
    by_path[path] = { path = path, kind = kind, files = files, cause = not names and cause or nil, former = former }
    list[#list + 1] = by_path[path]
  end
  for _, store in ipairs(stores.distinct(snapshot, call.registry:stores(snapshot))) do
    add(store.path, store.kind)
  end
  for _, default in ipairs(snapshot:layout().default_sessions) do
    local path = snapshot:confine(default, true)
    if path and not by_path[path] then
      add(path, "session", true)
    end
  end
  return { list = list, by_path = by_path }
end)

---Until it has ended, an iterator holds the names of all records in the host's memory.
---@param access mjchanged.Access
---@param iterator fun(): mjchanged.Record?
---@return fun(): mjchanged.Record?
local function counted(access, iterator)
  local count = 1
  for _, store in ipairs(listing_of(access.call).list) do
    count = count + #store.files
  end
  if access.records_in_loops > limits.records_in_loops then
    error(("past the limit of %d records in unfinished loops"):format(limits.records_in_loops), 0)
  end
  access.records_in_loops = access.records_in_loops + count
  local unfinished = iterator ---@type (fun(): mjchanged.Record?)?
  return function()
    local record = unfinished and unfinished()
    if unfinished and not record then
      unfinished, access.records_in_loops = nil, access.records_in_loops - count
    end
    return record
  end
end

---@param access mjchanged.Access
---@param filters any
---@return fun(): mjchanged.Record?
function records.records(access, filters)
  filters = type(filters) == "table" and filters or {}
  local fault = query.fault(filters)
  local paths = not fault and access.entry.file and filters.paths or {} ---@type string[]
  if fault or #paths > limits.filter_paths then
    error("ctx.records: " .. (fault or ("past the limit of %d 'paths'"):format(limits.filter_paths)), 0)
  end
  for _, path in ipairs(paths) do
    guards.path("ctx.records", path)
  end
  local iterator = guards.must(linked.records, access.snapshot, access.call.registry:stores(access.snapshot), filters)
  return access.entry.file and counted(access, iterator) or iterator
end

---@param access mjchanged.Access
---@return mjchanged.ListedStore[]
function records.stores(access)
  return guards.share(access.entry, listing_of(access.call).list)
end

---A store is known to be inside the work tree, and a record is never read through a link.
---@param access mjchanged.Access
---@param path string
---@return mjchanged.Record|false|nil record False for a file that says it is no record.
---@return string? cause
---@return mjchanged.Code? code
function records.record(access, path)
  local store = listing_of(access.call).by_path[guards.path("ctx.record", path):match("^([^\0]*)/[^/\0]*%.md$")]
  if not store then
    return nil, "not a file of a store"
  end
  local record, cause, code = stores.read(access.snapshot, store, path)
  if not (record or cause) then
    return false
  elseif cause and access.entry.file and guards.is_ignored(access.snapshot, path) then
    return nil, "not a readable record", code -- the cause may quote the file
  end
  return record, cause, code
end

---@param access mjchanged.Access
---@return mjchanged.Record[]
function records.waiting(access)
  return stores.waiting(access.snapshot)
end

---@param access mjchanged.Access
---@return mjchanged.OpenSession[]
function records.sessions(access)
  return lists.filter(require("mjchanged.sessions.open_sessions").all(access.snapshot), function(session)
    return not access.entry.file or access.snapshot:confine(session.path) -- a link may lead out of the work tree
  end)
end

return records
