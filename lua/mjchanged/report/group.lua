--- Some files of a report: how much they have changed, who wrote their lines, and where they are.
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local group = {}

local MOST_ROWS, DEEPEST = 10, 12

---@class mjchanged.ReviewGroup
---@field files mjchanged.ReviewFile[]
---@field count integer
---@field added integer? Lines. Absent where no file's were counted.
---@field removed integer?
---@field lines integer? Of a session, or of no session: how many of the work's added lines are its own.

---@param files mjchanged.ReviewFile[]
---@param fields table? Its other fields.
---@return any group With the files and their totals.
function group.of(files, fields)
  fields = fields or {} ---@type table<string, any>
  fields.files, fields.count = files, #files
  for _, file in ipairs(files) do
    if file.added then
      fields.added, fields.removed = (fields.added or 0) + file.added, (fields.removed or 0) + file.removed
    end
  end
  return fields
end

---@param files { hunks: mjchanged.ReviewHunk[] }[]
---@return table<integer, integer> lines By the number of the session that wrote them, with 0 for no session.
function group.lines_by_session(files)
  local lines = {} ---@type table<integer, integer>
  for _, file in ipairs(files) do
    for _, hunk in ipairs(file.hunks) do
      lines[hunk.session or 0] = (lines[hunk.session or 0] or 0) + hunk.last - hunk.first + 1
    end
  end
  return lines
end

---@param report mjchanged.Review
---@return mjchanged.ReviewFile[] files Those that no session names, or that have a line which no session wrote.
function group.of_no_session(report)
  return lists.filter(report.work.files, function(file)
    return not file.sessions[1] or group.lines_by_session({ file })[0]
  end)
end

---The added lines of one worker with one model, or of no session.
---@alias mjchanged.ReviewShare { worker: string?, model: string?, lines: integer, uncertain: integer?, hunks: mjchanged.ReviewHunk[] }

---@param report mjchanged.Review
---@return mjchanged.ReviewShare[] shares The largest first, and that of no session last.
function group.shares(report)
  local nobody = { lines = 0, hunks = {} } ---@type mjchanged.ReviewShare
  local shares, by_key = {}, {} ---@type mjchanged.ReviewShare[], table<string, mjchanged.ReviewShare>
  for _, file in ipairs(report.work.files) do
    for _, hunk in ipairs(file.hunks) do
      local worker = hunk.session and (report.sessions[hunk.session].worker or "")
      local key = worker and worker .. "\0" .. (hunk.model or "")
      if key and not by_key[key] then
        by_key[key] = { worker = worker, model = hunk.model, lines = 0, hunks = {} }
        table.insert(shares, by_key[key])
      end
      local share = by_key[key] or nobody
      share.lines = share.lines + hunk.last - hunk.first + 1
      share.uncertain = hunk.uncertain and (share.uncertain or 0) + hunk.last - hunk.first + 1 or share.uncertain
      table.insert(share.hunks, hunk)
    end
  end
  table.sort(shares, function(a, b)
    return a.lines > b.lines
  end)
  return lists.append(shares, { nobody })
end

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

---Sorts the work into a few directories. It goes deeper while the rows fit, and while one of them has nearly all the files.
---@param files mjchanged.ReviewFile[] At least one.
---@return mjchanged.ReviewDirectory[]
function group.directories(files)
  local rows = rows_at(files, 1)
  for depth = 2, DEEPEST do
    local deeper = rows_at(files, depth)
    if #deeper > MOST_ROWS and rows[1].count < 0.8 * #files then
      break
    end
    rows = deeper
  end
  rows = rows[2] and rows or rows_at(files)
  if #rows > MOST_ROWS then
    local others = {} ---@type mjchanged.ReviewFile[]
    while rows[MOST_ROWS] do
      lists.append(others, table.remove(rows).files)
    end
    rows[MOST_ROWS] = group.of(others)
  end
  return rows
end

return group
