--- Sorts the work into a few directories, for a reviewer to see at a glance where it is.
local group = require("mjchanged.report.group")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local MOST, DEEPEST = 10, 12

---@class mjchanged.ReviewDirectory: mjchanged.ReviewGroup
---@field path string? With its final slash, or a file's. Absent for the last, if it stands for all the smaller ones.

---@param files mjchanged.ReviewFile[]
---@param depth integer? With none, each file has a row.
---@return mjchanged.ReviewDirectory[] rows The one with most files first, or else with most lines.
local function rows_at(files, depth)
  local rows = {} ---@type mjchanged.ReviewDirectory[]
  local by_directory = lists.group(files, function(file)
    local length = depth and 0 or #file.path
    for _ = 1, depth or 0 do
      length = file.path:find("/", length + 1, true) or length
    end
    return length == 0 and "./" or file.path:sub(1, length)
  end)
  for path, inside in pairs(by_directory) do
    rows[#rows + 1] = group.of(inside, { path = path })
  end
  table.sort(rows, function(a, b)
    local lead = a.count ~= b.count and a.count - b.count or (a.added or 0) - (b.added or 0)
    return lead > 0 or lead == 0 and text.before(a.path, b.path)
  end)
  return rows
end

---Goes deeper while the rows fit, and while one of them has nearly all the files.
---@param files mjchanged.ReviewFile[] At least one.
---@return mjchanged.ReviewDirectory[]
return function(files)
  local rows = rows_at(files, 1)
  for depth = 2, DEEPEST do
    local deeper = rows_at(files, depth)
    if #deeper > MOST and rows[1].count < 0.8 * #files then
      break
    end
    rows = deeper
  end
  rows = rows[2] and rows or rows_at(files)
  if #rows > MOST then
    local others = {} ---@type mjchanged.ReviewFile[]
    while rows[MOST] do
      lists.append(others, table.remove(rows).files)
    end
    rows[MOST] = group.of(others)
  end
  return rows
end
