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

---Whether two values are equal, or are tables whose fields are the same in turn.
---@param a any
---@param b any
---@return boolean
function lists.is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  ---@cast a table<any, any>
  ---@cast b table<any, any>
  for key, value in pairs(a) do
    if not lists.is_same(value, b[key]) then
      return false
    end
  end
  return lists.count_keys(a) == lists.count_keys(b)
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

---The first item that passes `is_wanted`.
---@generic T
---@param list T[]
---@param is_wanted fun(item: T): any
---@return T?
function lists.find(list, is_wanted)
  for i = 1, #list do
    if is_wanted(list[i]) then
      return list[i]
    end
  end
  return nil
end

---@generic T, U
---@param list T[]
---@param convert fun(item: T): U
---@return U[]
function lists.map(list, convert)
  local converted = {} ---@type any[]
  for i = 1, #list do
    converted[i] = convert(list[i])
  end
  return converted
end

---One field of each item.
---@param list table[]
---@param field string
---@return any[]
function lists.pluck(list, field)
  return lists.map(list, function(item)
    return item[field]
  end)
end

---Adds an item to the list under a key, which it makes if there is none.
---@param groups table<any, any[]>
---@param key any
---@param item any
function lists.add_under(groups, key, item)
  local group = groups[key] or {}
  groups[key], group[#group + 1] = group, item
end

---The items that have each key, in their order.
---@generic T
---@param list T[]
---@param key_of fun(item: T): string
---@return table<string, T[]>
function lists.group(list, key_of)
  local groups = {} ---@type table<string, any[]>
  for i = 1, #list do
    lists.add_under(groups, key_of(list[i]), list[i])
  end
  return groups
end

---Adds the items of `more` to the end of `list`.
---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function lists.append(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---A copy of the items from `first` to `last`, or to the end if that comes sooner.
---@generic T
---@param list T[]
---@param first integer
---@param last integer?
---@return T[]
function lists.slice(list, first, last)
  return table.move(list, first, math.min(last or #list, #list), 1, {})
end

---@generic T
---@param list T[]
---@return T[]
function lists.reversed(list)
  local reversed = {} ---@type any[]
  for i = 1, #list do
    reversed[i] = list[#list + 1 - i]
  end
  return reversed
end

---Each item once, in the order in which they first come.
---@generic T
---@param list T[]
---@return T[]
function lists.distinct(list)
  local seen, items = {}, {} ---@type table<any, true>, any[]
  for i = 1, #list do
    if not seen[list[i]] then
      seen[list[i]], items[#items + 1] = true, list[i]
    end
  end
  return items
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
