--- Sorts the work into a few directories, for a reviewer to see at a glance where it is.
local size = require("mjchanged.report.size")
local text = require("mjchanged.util.text")

local MOST, DEEPEST = 10, 6

---@class mjchanged.ReviewDirectory: mjchanged.ReviewSize
---@field path string? With its final slash. Absent for the last, if it stands for all the smaller ones.
---@field by_session table<integer, integer> How many of its files each session names, by its number. 0 is for no session.

---@param path string
---@param depth integer
---@return string
local function directory_of(path, depth)
  local length = 0
  for _ = 1, depth do
    length = path:find("/", length + 1, true) or length
  end
  return length == 0 and "./" or path:sub(1, length)
end

---@param files mjchanged.ReviewFile[]
---@param depth integer
---@return string[] directories The one with most files first.
local function directories_at(files, depth)
  local counts = {} ---@type table<string, integer>
  for _, file in ipairs(files) do
    local directory = directory_of(file.path, depth)
    counts[directory] = (counts[directory] or 0) + 1
  end
  local names = text.sorted_keys(counts)
  table.sort(names, function(a, b)
    return counts[a] > counts[b] or counts[a] == counts[b] and text.before(a, b)
  end)
  return names
end

---@param report mjchanged.Review
---@return mjchanged.ReviewDirectory[]
return function(report)
  local files, depth = report.work.files, 1
  while depth < DEEPEST and #directories_at(files, depth + 1) <= MOST do
    depth = depth + 1
  end
  local names = directories_at(files, depth)
  local rows, by_name = {}, {} ---@type mjchanged.ReviewDirectory[], table<string, mjchanged.ReviewDirectory>
  for i, name in ipairs(names) do
    rows[math.min(i, MOST)] = rows[math.min(i, MOST)] or { count = 0, by_session = {}, path = name }
    by_name[name] = rows[#rows]
  end
  if #names > MOST then
    rows[MOST].path = nil
  end
  for _, file in ipairs(files) do
    local row = by_name[directory_of(file.path, depth)]
    size.add(row, file)
    for _, number in ipairs(file.sessions[1] and file.sessions or { 0 }) do
      row.by_session[number] = (row.by_session[number] or 0) + 1
    end
  end
  return rows
end
