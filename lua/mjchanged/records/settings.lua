--- What Majordomus's own files say about a record: the policy, and the active task.
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local settings = {}

---A file that cannot be read is a warning, and says nothing.
---@param snapshot mjchanged.Snapshot
---@param file string?
---@return fun(key: string): any, integer? look_up Gives a key's value and its line.
local function open(snapshot, file)
  local content, cause, code ---@type string?, string?, mjchanged.Code?
  if file then
    content, cause, code = snapshot:read_named(file)
  end
  if cause and code ~= "missing" then
    snapshot.warnings:add { file = file, line = 1, message = cause .. "; the file is skipped" }
  end
  ---@param key string
  ---@return any, integer?
  return function(key)
    if not (file and content) then
      return nil
    end
    local value, warnings, line = internal.text.yaml(content, file, key)
    snapshot.warnings:add_all(warnings)
    return value, line
  end
end

---@generic T
---@param snapshot mjchanged.Snapshot
---@param key string
---@param expected string What `convert` accepts, in words.
---@param convert fun(value: any): T?
---@return T?
local function from_policy(snapshot, key, expected, convert)
  local file = snapshot:layout().policy.path
  local value, line = open(snapshot, file)(key)
  local converted = value and convert(value)
  if value and not converted then
    snapshot.warnings:add {
      file = file,
      line = line,
      message = ("'%s' should be %s; it is not applied"):format(key, expected),
    }
  end
  return converted
end

---@param value any
---@return integer?
local function as_count(value)
  return type(value) == "string" and value:find("^%d+$") and math.tointeger(value) or nil
end

---@param value any
---@return string[]?
local function as_titles(value)
  local titles = type(value) == "string" and { value } or value ---@type any
  return lists.is_list(titles, lists.is_string) and titles or nil
end

---@param snapshot mjchanged.Snapshot
---@return integer?
function settings.max_body_lines(snapshot)
  return from_policy(snapshot, "checkpoint.max_body_lines", "a whole number", as_count)
end

---@param snapshot mjchanged.Snapshot
---@return string[]
function settings.required_sections(snapshot)
  return from_policy(snapshot, "handover.required_sections", "a list of headings", as_titles) or {}
end

---@param snapshot mjchanged.Snapshot
---@return { id: string?, profile: string?, owner: string?, title: string? }
function settings.task(snapshot)
  local layout = snapshot:layout()
  local look_up = open(snapshot, layout.state.path and layout.state.path .. "/" .. layout.active_task)
  local task = {} ---@type table<string, string>
  for _, key in ipairs { "id", "profile", "owner", "title" } do
    task[key] = text.given((look_up(key)))
  end
  return task
end

return settings
