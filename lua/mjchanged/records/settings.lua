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

---The keys of the policy that are read. `convert` gives nil for a value that is not as `expected`.
---@type table<any, { expected: string, convert: fun(value: any): any }>
settings.POLICY = {
  ["checkpoint.max_body_lines"] = {
    expected = "a whole number",
    convert = function(value)
      return type(value) == "string" and value:find("^%d+$") and math.tointeger(value) or nil
    end,
  },
  ["handover.required_sections"] = {
    expected = "a list of headings",
    convert = function(value)
      local titles = type(value) == "string" and { value } or value or {} ---@type any
      return lists.is_list(titles, lists.is_string) and titles or nil
    end,
  },
}

---A value that is not as expected is a warning, and counts as absent.
---@param snapshot mjchanged.Snapshot
---@param key string One of `POLICY`.
---@return any
function settings.policy(snapshot, key)
  local file, setting = snapshot:layout().policy.path, settings.POLICY[key]
  local value, line = open(snapshot, file)(key)
  local converted = setting.convert(value)
  if value and not converted then
    local message = ("'%s' should be %s; it is not applied"):format(key, setting.expected)
    snapshot.warnings:add { file = file, line = line, message = message }
  end
  return converted or setting.convert(nil)
end

---@param snapshot mjchanged.Snapshot
---@return { id: string?, profile: string?, owner: string?, title: string? }
function settings.task(snapshot)
  local state = snapshot:layout().state.path
  local look_up = open(snapshot, state and state .. "/current.yaml")
  local task = {} ---@type table<string, string>
  for _, key in ipairs { "id", "profile", "owner", "title" } do
    task[key] = text.given((look_up(key)))
  end
  return task
end

return settings
