--- Runs the extensions' sources, and gathers their rules and their kinds' stores for the classifier.
local Registry = require("mjchanged.extensions.registry")
local context = require("mjchanged.extensions.context")
local text = require("mjchanged.text")

---The fields of a source's result, and the lists that the classifier takes them in.
---@type table<string, string>
local LISTS = { files = "files", paths = "paths", names = "names", attribute = "attributes" }

---@param view mjchanged.View
---@param entry mjchanged.Entry
---@param key string
---@param value string|any[]
---@return string[]
local function strings_of(view, entry, key, value)
  if type(value) == "string" then
    return { value }
  end
  local strings = {} ---@type string[]
  for i = 1, #value do
    if type(value[i]) == "string" then
      strings[#strings + 1] = value[i]
    else
      view:warn(Registry.fault(entry, ("has a %s among its '%s'; that gives no rule"):format(type(value[i]), key)))
    end
  end
  return strings
end

---@param value any
---@return boolean
local function is_list(value)
  local count = 0
  for _ in
    pairs(value --[[@as table<any, any>]])
  do
    count = count + 1
  end
  return count == #value
end

---@param result any
---@return string? fault
local function check_shape(result)
  if type(result) ~= "table" then
    return ("returned a %s, not a table"):format(type(result))
  end
  for _, key in ipairs(text.sorted_keys(result)) do
    local value = result[key] ---@type any
    if not LISTS[key] then
      return ("returned the field '%s', which is none of files, paths, names and attribute"):format(key)
    elseif type(value) ~= "string" and not (type(value) == "table" and is_list(value)) then
      return ("returned a '%s' that is neither a string nor a list"):format(key)
    end
  end
  return nil
end

---@param view mjchanged.View
---@param entry mjchanged.Entry
---@return mjchanged.SourceRules?
local function rules_of_source(view, entry)
  local ctx, files = context.basic(view, entry)
  local ok, result = Registry.call(entry, nil, ctx)
  local wrong = ok and result ~= nil and check_shape(result)
  if not ok or wrong then
    local fault = wrong and Registry.fault(entry, wrong) or result ---@type mjchanged.Warning
    fault.message = fault.message .. "; it is skipped"
    view:warn(fault)
    return nil
  end
  local rules = { name = entry.name, file = entry.file, line = entry.line, read_from = text.sorted_keys(files) }
  for _, key in ipairs(text.sorted_keys(result or {})) do
    rules[LISTS[key]] = strings_of(view, entry, key, result[key]) ---@type string[]
  end
  return rules
end

---@param view mjchanged.View
---@param entry mjchanged.Entry
---@return mjchanged.SourceRules?
local function rules_of_store(view, entry)
  local place = require("mjchanged.record.stores").place_of(view, entry)
  if not place.path then
    view:warn { file = entry.file, line = entry.line, message = place.refusal .. "; it is not used" }
    return nil
  end
  return { name = "record-store", file = entry.file, line = entry.line, stores = { place.path } }
end

---@param view mjchanged.View
---@return mjchanged.SourceRules[]
return function(view)
  local registry = view:registry()
  local sources = {} ---@type mjchanged.SourceRules[]
  for _, entry in ipairs(registry.writers) do
    if not entry.origin.is_builtin then
      sources[#sources + 1] = rules_of_store(view, entry)
    end
  end
  for _, entry in ipairs(registry.sources) do
    sources[#sources + 1] = rules_of_source(view, entry)
  end
  return sources
end
