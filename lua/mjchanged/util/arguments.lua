--- Checks the types of what a caller passes.
local arguments = {}

---A type is Lua's, or "integer", or "list of strings". With a "!" after it, the value cannot be nil.
---@param given any
---@param types table<string, string> By name.
---@return string? fault
function arguments.fault(given, types)
  if given ~= nil and type(given) ~= "table" then
    return ("'options' must be a table, not a %s"):format(type(given))
  end
  for name, expected in pairs(types) do
    local value, wanted = given and given[name], expected:match("[^!]*") ---@type any, string
    local is_right = type(value) == wanted
      or math.type(value or false) == wanted
      or (value == nil and wanted == expected)
    if wanted == "list of strings" and type(value) == "table" then
      local lists = require("mjchanged.util.lists")
      is_right = lists.is_list(value, lists.is_string)
    end
    if not is_right then
      local fault = ("'%s' must be %s %s"):format(name, wanted == "integer" and "an" or "a", wanted)
      return type(value) == "table" and fault or ("%s, not a %s"):format(fault, type(value))
    end
  end
  return nil
end

return arguments
