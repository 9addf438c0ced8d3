--- Runs the extensions' sources, and gathers their rules and their kinds' stores for the classifier.
local Registry = require("mjchanged.extensions.registry")
local basic_context = require("mjchanged.extensions.context.basic")
local internal = require("mjchanged")._internal
local limits = require("mjchanged.extensions.limits")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

---The fields of a source's result, and the lists that the classifier takes them in.
---@type table<string, string>
local LISTS = { files = "files", paths = "paths", names = "names", attribute = "attributes" }

---Checks a source's result, and takes its rules from those that the extensions have left.
---@param registry mjchanged.Registry
---@param result any
---@return string? fault
local function admit(registry, result)
  if type(result) ~= "table" then
    return ("returned a %s, not a table"):format(type(result))
  end
  ---@cast result table<any, any>
  local count = 0
  for key, value in pairs(result) do
    if type(key) == "number" then
      return "returned a bare list: write { files = { ... } }"
    elseif not LISTS[key] then
      return ("returned the field '%s', which is none of files, paths, names and attribute"):format(key)
    elseif type(value) ~= "string" and not lists.is_list(value) then
      return ("returned a '%s' that is neither a string nor a list"):format(key)
    end
    count = count + (type(value) == "string" and 1 or #value)
  end
  if count > registry.rules_left then
    return ("goes past the limit of %d rules"):format(limits.rules)
  end
  registry.rules_left = registry.rules_left - count
  return nil
end

---@param call mjchanged.Call
---@param entry mjchanged.Entry
---@return mjchanged.SourceRules?
local function rules_of_source(call, entry)
  local warnings = call.snapshot.warnings
  local ctx, reads = basic_context(call, entry)
  local ok, result = Registry.call(entry, nil, ctx)
  local wrong = ok and result ~= nil and admit(call.registry, result)
  if not ok or wrong then
    local fault = wrong and Registry.fault(entry, wrong) or result ---@type mjchanged.Warning
    if not ok and reads.failure and not fault.message:find(reads.failure, 1, true) then
      fault.message = ("%s (after %s)"):format(fault.message, reads.failure)
    end
    fault.message = fault.message .. "; it is skipped"
    warnings:add(fault)
    return nil
  end
  local rules = { name = entry.name, file = entry.file, line = entry.line, read_from = text.sorted_keys(reads.files) }
  for _, key in ipairs(text.sorted_keys(result or {})) do
    local items = type(result[key]) == "string" and { result[key] } or result[key] ---@type any[]
    for _, item in ipairs(items) do
      if type(item) ~= "string" then
        warnings:add(Registry.fault(entry, ("has a %s among its '%s'; that gives no rule"):format(type(item), key)))
      end
    end
    rules[LISTS[key]] = lists.filter(items, lists.is_string) ---@type string[]
  end
  return rules
end

---@param snapshot mjchanged.Snapshot
---@param path string
---@return boolean
local function has_link(snapshot, path)
  for stop in (path .. "/"):gmatch("()/") do
    if internal.files.kind(snapshot:absolute(path:sub(1, stop - 1))) == "link" then
      return true
    end
  end
  return false
end

---@param call mjchanged.Call
---@param entry mjchanged.Entry
---@return mjchanged.SourceRules?
local function rules_of_store(call, entry)
  local place = Registry.store_of(call.snapshot, entry)
  if not place.path then
    call.snapshot.warnings:add { file = entry.file, line = entry.line, message = place.refusal .. "; it is not used" }
    return nil
  end
  local is_linked = has_link(call.snapshot, entry.value.store)
  return { name = "record-store", file = entry.file, line = entry.line, stores = { place.path }, is_linked = is_linked }
end

---@param call mjchanged.Call
---@return mjchanged.SourceRules[]
return function(call)
  local registry = call.registry
  local sources = {} ---@type mjchanged.SourceRules[]
  for _, entry in ipairs(registry.writers) do
    if not entry.origin.is_builtin then
      sources[#sources + 1] = rules_of_store(call, entry)
    end
  end
  local timed = {} ---@type mjchanged.Entry[] The repository's, which come after a host's.
  for _, entry in ipairs(registry.sources) do
    if entry.file then
      timed[#timed + 1] = entry
    else
      sources[#sources + 1] = rules_of_source(call, entry)
    end
  end
  registry:while_time_lasts(call.snapshot.warnings, "source", lists.pluck(timed, "name"), function(place)
    sources[#sources + 1] = rules_of_source(call, timed[place])
  end)
  return sources
end
