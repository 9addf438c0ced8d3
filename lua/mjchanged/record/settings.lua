--- What Majordomus's own files say about a record: the policy, and the active task.
local internal = require("mjchanged")._internal

local settings = {}

---A faulty file is a warning, and says nothing.
---@param view mjchanged.View
---@param file string?
---@param key string
---@return any value
---@return integer? line
local function look_up(view, file, key)
  if not file then
    return nil
  end
  local content, cause, code = view:read_named(file)
  if not content then
    if code ~= "missing" then
      view:warn { file = file, line = 1, message = cause .. "; the file is skipped" }
    end
    return nil
  end
  local value, warnings, line = internal.yaml(content, file, key)
  view:warn_all(warnings)
  return value, line
end

---@generic T
---@param view mjchanged.View
---@param key string
---@param expected string What `convert` accepts, in words.
---@param convert fun(value: any): T?
---@return T?
function settings.policy(view, key, expected, convert)
  local file = view:layout().policy.path
  local value, line = look_up(view, file, key)
  local converted = value and convert(value)
  if value and not converted then
    view:warn { file = file, line = line, message = ("'%s' should be %s; it is not applied"):format(key, expected) }
  end
  return converted
end

---@param view mjchanged.View
---@return { id: string?, profile: string?, owner: string?, title: string? }
function settings.task(view)
  local layout = view:layout()
  local task = {} ---@type table<string, string>
  for _, key in ipairs { "id", "profile", "owner", "title" } do
    local value = look_up(view, layout.state.path and layout.state.path .. "/" .. layout.active_task, key)
    task[key] = type(value) == "string" and value ~= "" and value or nil
  end
  return task
end

return settings
