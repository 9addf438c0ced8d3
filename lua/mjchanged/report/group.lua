--- Some files of a report: how much they have changed, and who wrote their lines.
local lists = require("mjchanged.util.lists")

local group = {}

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

---@param file mjchanged.ReviewFile
---@return mjchanged.ReviewHunk[] hunks Those that a session wrote.
function group.written(file)
  return lists.filter(file.hunks, function(hunk)
    return hunk.session
  end)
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

return group
