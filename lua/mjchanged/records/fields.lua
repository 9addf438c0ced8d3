--- The fields of a checkpoint, a handover, or a record of an extension's kind.
local body = require("mjchanged.records.body")
local emit = require("mjchanged.records.emit")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local fields = {}

---An extension may not set these, any more than the computed keys: they come from the task, or change how a record is read.
---@type table<string, boolean>
local RESERVED = { profile = true, owner = true, schema = true, changed_files_excluded = true }

---@param snapshot mjchanged.Snapshot
---@param moment mjchanged.Moment
---@return mjchanged.Field[]
function fields.usual(snapshot, moment)
  return {
    { "schema_version", 1 },
    { "created_at", moment.time, style = "plain" },
    { "task_id", moment.task.id or "none" },
    { "profile", moment.task.profile or "none" },
    { "owner", moment.task.owner or "" },
    { "repository_id", moment.common_dir },
    { "worktree", snapshot.root },
    { "branch", moment.branch },
    { "head", moment.head },
    { "working_tree", moment.working_tree },
  }
end

---@param value any
---@return boolean
local function is_scalar(value)
  return type(value) == "string" or type(value) == "boolean" or (type(value) == "number" and value - value == 0) -- finite
end

---Checks what a kind's `fields` returned, and puts it in name order.
---@param given any
---@return mjchanged.Field[]? fields
---@return string? fault
function fields.of_extension(given)
  if given ~= nil and type(given) ~= "table" then
    return nil, ("gave a %s as its fields, not a table"):format(type(given))
  end
  local list = {} ---@type mjchanged.Field[]
  for i, key in ipairs(text.sorted_keys(given or {})) do
    if body.computed_keys[text.lower(key)] or RESERVED[text.lower(key)] then
      return nil, ("cannot set the computed field '%s'"):format(key)
    elseif not key:find("^[A-Za-z_][A-Za-z0-9_-]*$") or not emit.reads_back_plain(key) then
      return nil,
        ("gave the field '%s', but a name is a word of letters, digits, '_' and '-', and no YAML keyword"):format(key)
    elseif not is_scalar(given[key]) and not lists.is_list(given[key], is_scalar) then
      return nil, ("gave a '%s' that is not a string, a number, a boolean or a list of those"):format(key)
    end
    list[i] = { key, given[key] }
  end
  return list
end

return fields
