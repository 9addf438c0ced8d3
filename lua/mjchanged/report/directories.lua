--- Sorts the work into a few directories, for a reviewer to see at a glance where it is.
local group_of = require("mjchanged.report.group")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local MOST, DEEPEST = 10, 6

---@class mjchanged.ReviewDirectory: mjchanged.ReviewGroup
---@field path string? With its final slash. Absent for the last, if it stands for all the smaller ones.

---@param files mjchanged.ReviewFile[]
---@param depth integer
---@return table<string, mjchanged.ReviewFile[]>
local function by_directory(files, depth)
  return lists.group(files, function(file)
    local length = 0
    for _ = 1, depth do
      length = file.path:find("/", length + 1, true) or length
    end
    return length == 0 and "./" or file.path:sub(1, length)
  end)
end

---@param files mjchanged.ReviewFile[]
---@return mjchanged.ReviewDirectory[] directories The one with most files first.
return function(files)
  local depth = 1
  while depth < DEEPEST and lists.count_keys(by_directory(files, depth + 1)) <= MOST do
    depth = depth + 1
  end
  local rows = {} ---@type mjchanged.ReviewDirectory[]
  for path, inside in pairs(by_directory(files, depth)) do
    rows[#rows + 1] = group_of(inside, { path = path })
  end
  table.sort(rows, function(a, b)
    return a.count > b.count or a.count == b.count and text.before(a.path, b.path)
  end)
  if #rows > MOST then
    local others = {} ---@type mjchanged.ReviewFile[]
    while rows[MOST] do
      lists.append(others, table.remove(rows).files)
    end
    rows[MOST] = group_of(others)
  end
  return rows
end
