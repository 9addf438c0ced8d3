--- The directories that hold records, and the records in them.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")

local stores = { LARGEST_RECORD = 64 << 20 }

---The directory of one kind's records.
---@class mjchanged.Store: mjchanged.Place
---@field kind string
---@field file string? With `line`, where an extension declares it.
---@field line integer?
---@field waiting true? It is where records wait, and its path is absolute.

---Where the record of a followed session's uncommitted work waits. All work trees share the place.
---@param snapshot mjchanged.Snapshot
---@return string directory Absolute. It need not exist.
function stores.waiting_directory(snapshot)
  return snapshot.common_dir .. "/mjchanged/waiting"
end

---The path of a place that is about to be written to.
---@param place mjchanged.Place
---@return string
function stores.writable(place)
  return failure.check(place.path, place.refusal, "refused")
end

---@param snapshot mjchanged.Snapshot
---@param path string From the root, or absolute.
---@return string
function stores.absolute(snapshot, path)
  return path:sub(1, 1) == "/" and path or snapshot:absolute(path)
end

---@param name string
---@return boolean
local function is_record_name(name)
  return name:sub(-3) == ".md" and name ~= "README.md" and not name:find("^%.tmp%.")
end

---The names of the records in a store, which need not exist.
---@param snapshot mjchanged.Snapshot
---@param store string
---@return string[]? names
---@return string? cause
function stores.names_in(snapshot, store)
  local directory = stores.absolute(snapshot, store)
  local all, cause, code = internal.files.list(directory)
  if code == "missing" then
    local kind = internal.files.kind(directory) -- a writer may have made the directory just now
    if kind and kind ~= "directory" then
      return nil, "is not a directory"
    end
    return {}
  elseif not all then
    return nil, cause
  end
  return lists.filter(all, is_record_name)
end

---Leaves out a store that was refused a path, and one whose path an earlier store has.
---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@return mjchanged.Store[]
function stores.distinct(snapshot, all)
  local distinct, kind_in = {}, {} ---@type mjchanged.Store[], table<string, string>
  for _, store in ipairs(all) do
    local path = store.path
    if path and kind_in[path] then
      local message = "the kind '%s' shares its store with '%s', so its records are read as that kind"
      snapshot.warnings:add { file = store.file, line = store.line, message = message:format(store.kind, kind_in[path]) }
    elseif path then
      kind_in[path], distinct[#distinct + 1] = store.kind, store
    end
  end
  return distinct
end

---The stores that a search reads: those of one kind, or all.
---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param kind string?
---@return mjchanged.Store[]
function stores.of_kind(snapshot, all, kind)
  local kinds = lists.pluck(all, "kind")
  if kind and not lists.set(kinds)[kind] then
    failure.raise("invalid", "unknown kind '%s'; the kinds are %s", kind, table.concat(kinds, ", "))
  end
  local readable = stores.distinct(snapshot, all)
  readable[#readable + 1] = { kind = "session", path = stores.waiting_directory(snapshot), waiting = true }
  return lists.filter(readable, function(store)
    return store.kind == (kind or store.kind)
  end)
end

---The store in which `path` would be a record.
---@param among mjchanged.Store[]
---@param path string
---@return mjchanged.Store?
function stores.holding(among, path)
  local directory, name = path:match("^(.*)/([^/]*)$") ---@type string?, string
  return lists.find(among, function(store)
    return store.path == directory and is_record_name(name)
  end)
end

---@type fun(store: table): table
local paths_seen_in = once(function()
  return {}
end)

---Parses what a read gave, or passes its failure on.
---@param store { kind: string, waiting: true? }
---@param path string
---@param bytes string?
---@param cause string?
---@param code mjchanged.Code?
---@return mjchanged.Record?, string?, mjchanged.Code?
function stores.record_from(store, path, bytes, cause, code)
  if not bytes then
    return nil, cause, code
  end
  local record, fault = require("mjchanged.records.parse")(bytes, paths_seen_in(store))
  if not record then
    return nil, fault, fault and "invalid"
  end
  record.path, record.kind, record.waiting = path, store.kind, store.waiting or record.waiting
  return record
end

---Gives neither a record nor a cause for a file that says it is no record.
---@param snapshot mjchanged.Snapshot
---@param store { kind: string, waiting: true? }
---@param path string
---@param side mjchanged.Side? Read this version of the file, which git has.
---@return mjchanged.Record? record
---@return string? cause
---@return mjchanged.Code? code
function stores.read(snapshot, store, path, side)
  if side then
    return stores.record_from(store, path, snapshot.git:blob(side:match("%x+$"), stores.LARGEST_RECORD))
  end
  return stores.record_from(store, path, internal.files.read(stores.absolute(snapshot, path), stores.LARGEST_RECORD))
end

---@param path string
---@param cause string Why it cannot be read.
---@return mjchanged.Warning
function stores.skipped(path, cause)
  return { file = path, message = cause .. "; the record is skipped" }
end

---The order of records: by `created_at`, and within a second by the digits that end their names.
---@param a { path: string, seconds: number }
---@param b { path: string, seconds: number }
---@return boolean
function stores.is_older(a, b)
  return internal.records.is_older(a.seconds, a.path, b.seconds, b.path)
end

---The records that wait, oldest first. One that cannot be read gives a warning.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.Record[]
function stores.waiting(snapshot)
  local directory, records = stores.waiting_directory(snapshot), {} ---@type string, mjchanged.Record[]
  for _, name in ipairs(failure.about(directory, stores.names_in(snapshot, directory))) do
    local record, cause = stores.read(snapshot, { kind = "session", waiting = true }, directory .. "/" .. name)
    if record then
      records[#records + 1] = record
    elseif cause then
      snapshot.warnings:add(stores.skipped(directory .. "/" .. name, cause))
    end
  end
  return records
end

return stores
