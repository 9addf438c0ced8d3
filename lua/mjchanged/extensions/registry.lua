--- Sources, record kinds and checks by name. Built-ins, a host's extensions and a repository's all
--- come in through `add`, in that order, and the first to take a name keeps it.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local limits = require("mjchanged.extensions.limits")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

---@class mjchanged.SourceResult
---@field files string[]|string|nil Literal paths.
---@field paths string[]|string|nil Scope globs.
---@field names string[]|string|nil Globs on the file name.
---@field attribute string? "name=value", or a name that must be set or "true".

---@alias mjchanged.Source fun(ctx: mjchanged.BasicContext): mjchanged.SourceResult?
---@alias mjchanged.Check fun(ctx: mjchanged.Context, report: mjchanged.Report)

---@class mjchanged.Writer
---@field store string A directory, relative to the root. For a built-in, a place of the layout.
---@field validate? fun(body: string, ctx: mjchanged.Context): boolean, string?
---@field fields? fun(ctx: mjchanged.Context): table<string, mjchanged.FieldValue>?
---@field options table<string, boolean>? For a built-in only: those that it takes besides the usual.
---@field write? fun(call: mjchanged.Call, draft: mjchanged.Draft): mjchanged.Written For a built-in only.

---@class mjchanged.Extension
---@field sources table<string, mjchanged.Source>?
---@field writers table<string, mjchanged.Writer>?
---@field checks table<string, mjchanged.Check>?

---Where an extension came from. A host's has none.
---@class mjchanged.ExtensionOrigin
---@field is_builtin boolean?
---@field file string?
---@field line_of? fun(name: any, value: any): integer
---@field call? fun(keys: string[], ...: any): boolean, any, any

---@class mjchanged.Entry
---@field name string
---@field section "sources"|"writers"|"checks"
---@field value any The source, writer or check.
---@field origin mjchanged.ExtensionOrigin
---@field file string?
---@field line integer?

---One call to a workspace: what it sees, the extensions in force, and what the caller asked for.
---@class mjchanged.Call
---@field snapshot mjchanged.Snapshot
---@field registry mjchanged.Registry
---@field options table<string, any>

---@class mjchanged.Registry
---@field sources mjchanged.Entry[]
---@field writers mjchanged.Entry[]
---@field checks mjchanged.Entry[]
---@field seconds_left number What the repository's extensions still have, to load and to run their sources.
---@field rules_left integer How many more the sources may give.
---@field private taken table<string, boolean>
local Registry = {}
Registry.__index = Registry

---The five declarations, which the C module reads, by the names of their sources.
Registry.DECLARATIONS = {
  "scope-generated",
  "scope-generated-name",
  "scope-never-read",
  "policy-projection",
  "gitattributes-derived",
  "record-store",
}

---@type table<any, string>
local NOUNS = { sources = "source", writers = "kind", checks = "check" }

---@type table<any, type>
local WRITER_FIELDS = { store = "string", validate = "function", fields = "function" }

local MOST_ENTRIES = 100
local LONGEST_NAME = 100
local MOST_NAMED = 30

---@param extension table<any, any>
---@return integer
local function count_entries(extension)
  local count = 0
  for _, entries in pairs(extension) do
    count = count + (type(entries) == "table" and math.max(1, lists.count_keys(entries)) or 1)
  end
  return count
end

---@param writer table<any, any>
---@return string? fault
local function check_writer(writer)
  for key, value in pairs(writer) do
    local expected = WRITER_FIELDS[key]
    if not expected then
      return ("has the unknown field '%s'"):format(key)
    elseif type(value) ~= expected then
      return ("has a '%s' that is no %s"):format(key, expected)
    end
  end
  return not writer.store and "has no 'store'" or nil
end

---@private
---@param section string
---@param name string
---@param value any
---@return string? fault
function Registry:check_entry(section, name, value)
  if not name:find("^[a-z][a-z0-9-]*$") or #name > LONGEST_NAME then
    return ("needs a name that matches [a-z][a-z0-9-]*, of at most %d bytes"):format(LONGEST_NAME)
  elseif self.taken[name] or self.taken[section .. " " .. name] then
    return "has a name that is taken"
  end
  local expected = section == "writers" and "table" or "function"
  if type(value) ~= expected then
    return ("is a %s, not a %s"):format(type(value), expected)
  end
  return section == "writers" and check_writer(value) or nil
end

---Adds all of an extension that is sound.
---@param extension any
---@param origin mjchanged.ExtensionOrigin?
---@return mjchanged.Warning[] faults
function Registry:add(extension, origin)
  origin = origin or {}
  local faults = {} ---@type mjchanged.Warning[]
  ---@param name any
  ---@param message string
  local function fault(name, message)
    local line = origin.line_of and origin.line_of(name and name:sub(1, LONGEST_NAME))
    faults[#faults + 1] = { file = origin.file, line = line, message = message }
  end

  if type(extension) ~= "table" then
    fault(nil, ("an extension must be a table, not %s"):format(type(extension)))
    return faults
  elseif count_entries(extension) > MOST_ENTRIES then
    fault(nil, ("an extension can have at most %d entries"):format(MOST_ENTRIES))
    return faults
  end
  ---@cast extension table<any, table<any, any>>
  for _, section in ipairs(text.sorted_keys(extension)) do
    local entries = extension[section]
    if not NOUNS[section] or type(entries) ~= "table" then
      fault(section, ("'%s' is not a table called sources, writers or checks"):format(section))
      entries = {}
    end
    for _, name in ipairs(text.sorted_keys(entries)) do
      local value = entries[name]
      local wrong = not origin.is_builtin and self:check_entry(section, name, value)
      if wrong then
        fault(name, ("the %s '%s' %s"):format(NOUNS[section], name, wrong))
      else
        local line = origin.line_of and origin.line_of(name, value)
        self.taken[origin.is_builtin and name or section .. " " .. name] = true -- a built-in takes it in all sections
        table.insert(
          self[section],
          { name = name, section = section, value = value, origin = origin, file = origin.file, line = line }
        )
      end
    end
  end
  return faults
end

---@param builtin mjchanged.Extension
---@param host_extensions mjchanged.Extension[]
---@return mjchanged.Registry
function Registry.new(builtin, host_extensions)
  -- The stamp uses the first name, and a session counts paths under the next three.
  local taken = lists.set { "excluded", "merged-in", "baseline", "others", table.unpack(Registry.DECLARATIONS) }
  local registry = setmetatable({ sources = {}, writers = {}, checks = {}, taken = taken }, Registry)
  registry.seconds_left, registry.rules_left = limits.seconds_together, limits.rules
  registry:add(builtin, { is_builtin = true })
  for _, extension in ipairs(host_extensions) do
    registry:add(extension)
  end
  return registry
end

---Calls `action` with the place of each of `names` while there are seconds left, and warns of the rest.
---@param warnings mjchanged.Warnings
---@param noun string What the names are of.
---@param names string[]
---@param action fun(place: integer)
function Registry:while_time_lasts(warnings, noun, names, action)
  for place = 1, #names do
    if self.seconds_left <= 0 then
      local skipped = lists.slice(names, place)
      local count = text.count(#skipped, noun) .. (skipped[2] and " are" or " is")
      local message = "the repository's extensions have used the %g s that they have together, so %s skipped: %s"
      warnings:say(message, limits.seconds_together, count, table.concat(text.cut(skipped, MOST_NAMED), ", "))
      return
    end
    local start = internal.system.microseconds()
    action(place)
    self.seconds_left = self.seconds_left - math.max(internal.system.microseconds() - start, 0) / 1e6
  end
end

---Where a kind's records go.
---@param snapshot mjchanged.Snapshot
---@param kind mjchanged.Entry
---@return mjchanged.Store
function Registry.store_of(snapshot, kind)
  local store = { kind = kind.name, file = kind.file, line = kind.line } ---@type mjchanged.Store
  local named = kind.value.store ---@type string
  if kind.origin.is_builtin then
    local place = snapshot:layout()[named] ---@type mjchanged.Place
    store.path, store.refusal = place.path, place.refusal
  else
    local path, cause = snapshot:confine(named, true)
    store.path = path
    store.refusal = cause and ("the store %s of the kind '%s' %s"):format(quoting.path(named), kind.name, cause)
  end
  return store
end

---@param snapshot mjchanged.Snapshot
---@return mjchanged.Store[] stores One for each kind.
function Registry:stores(snapshot)
  return lists.map(self.writers, function(kind)
    return Registry.store_of(snapshot, kind)
  end)
end

---A warning about an entry.
---@param entry mjchanged.Entry
---@param message string
---@return mjchanged.Warning
function Registry.fault(entry, message)
  message = ("the %s '%s' %s"):format(NOUNS[entry.section], entry.name, message)
  return { file = entry.file, line = entry.line, message = message }
end

---Calls a source or a check, or with `method` that function of a writer.
---@param entry mjchanged.Entry
---@param method string?
---@param ... any
---@return boolean ok
---@return any first Its first result, or else a warning.
---@return any second
function Registry.call(entry, method, ...)
  local ok, first, second ---@type boolean, any, any
  if entry.origin.call then
    ok, first, second = entry.origin.call({ entry.section, entry.name, method }, ...) ---@type boolean, any, any
  else
    ok, first, second = pcall(method and entry.value[method] or entry.value, ...) ---@type boolean, any, any
  end
  if ok then
    return true, first, second
  end
  local fault = Registry.fault(entry, "failed: " .. tostring(first))
  fault.line = second or fault.line -- the sandbox gives the line
  if not entry.file and not failure.is(first) then
    local file, at = tostring(first):match("^(.-):(%d+): ") ---@type string?, string?
    fault.file, fault.line = file, math.tointeger(at)
  end
  return false, fault
end

return Registry
