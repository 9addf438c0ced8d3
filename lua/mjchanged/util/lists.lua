--- Small helpers for lists and sets.
local lists = {}

---@param map table<any, any>
---@return integer
function lists.count_keys(map)
  local count = 0
  for _ in pairs(map) do
    count = count + 1
  end
  return count
end

---Whether it is a table with the keys 1 to n alone, whose items all pass `accepts`.
---@param value any
---@param accepts (fun(item: any): boolean)?
---@return boolean
function lists.is_list(value, accepts)
  if type(value) ~= "table" then
    return false
  end
  for i = 1, lists.count_keys(value) do
    if value[i] == nil or (accepts and not accepts(value[i])) then
      return false
    end
  end
  return true
end

---@param value any
---@return boolean
function lists.is_string(value)
  return type(value) == "string"
end

---The items that pass `keep`, in their order.
---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[]
function lists.filter(list, keep)
  local kept = {} ---@type any[]
  for i = 1, #list do
    if keep(list[i]) then
      kept[#kept + 1] = list[i]
    end
  end
  return kept
end

---Adds the items of `more` to the end of `list`.
---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function lists.append(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---@param list string[]
---@return table<string, true>
function lists.set(list)
  local set = {} ---@type table<string, true>
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

return lists
