--- The directories that hold records, and the records in them.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal

local stores = { LARGEST_RECORD = 64 << 20 }

---The directory of one kind's records.
---@class mjchanged.Store: mjchanged.Place
---@field kind string
---@field file string? With `line`, where an extension declares it.
---@field line integer?

---The path of a place that is about to be written to.
---@param place mjchanged.Place
---@return string
function stores.writable(place)
  return failure.check(place.path, place.refusal, "refused")
end

---@param name string
---@return boolean
function stores.is_record_name(name)
  return name:sub(-3) == ".md" and name ~= "README.md" and not name:find("^%.tmp%.")
end

---The names of the records in a store, which need not exist.
---@param snapshot mjchanged.Snapshot
---@param store string
---@return string[]? names
---@return string? cause
function stores.names_in(snapshot, store)
  local all, cause, code = internal.files.list(snapshot:absolute(store))
  if code == "missing" and internal.files.kind(snapshot:absolute(store)) then
    return nil, "is not a directory"
  elseif not all then
    return code == "missing" and {} or nil, cause
  end
  local names = {} ---@type string[]
  for _, name in ipairs(all) do
    if stores.is_record_name(name) then
      names[#names + 1] = name
    end
  end
  return names
end

---The stores that can be read, each once.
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

---@param snapshot mjchanged.Snapshot
---@param file { path: string, kind: string }
---@return mjchanged.Record|false|nil record False for a file that says it is no record.
---@return string? cause
---@return mjchanged.Code? code
function stores.read(snapshot, file)
  local bytes, cause, code = internal.files.read(snapshot:absolute(file.path), stores.LARGEST_RECORD)
  if not bytes then
    return nil, cause, code
  end
  local record
  record, cause = require("mjchanged.records.parse")(bytes)
  if record then
    record.path, record.kind = file.path, file.kind
  end
  return record, cause, cause and "invalid"
end

return stores
