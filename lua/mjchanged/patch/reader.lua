--- Reads git's diff as it comes. It counts every line, but holds only the start of each file's text.
local quoting = require("mjchanged.util.quoting")

local LONGEST_LINE = 50000 -- in bytes; a header with two quoted paths fits
local KEPT, ADDED, REMOVED, REMARK, HUNK, FILE = (" +-\\@d"):byte(1, -1)

---@class mjchanged.Patch
---@field path string
---@field status mjchanged.Status
---@field from string?
---@field binary true?
---@field added integer
---@field removed integer
---@field runs { first: integer, count: integer }[] The added lines.
---@field modes string[] git's words on any mode but the usual one.
---@field hunks { old: integer, new: integer, heading: string, [integer]: string }[] Each line has git's mark.
---@field cut integer How many lines the hunks lack, in whole or in part.

---@param patches mjchanged.Patch[]
---@param line string
local function read_header(patches, line)
  local patch, previous = patches[#patches], patches[#patches - 1]
  local words, rest = line:match("^([^ ]* [^ ]*) (.*)") ---@type string?, string
  if words == "diff --git" then -- "a/NAME b/NAME"; a rename's names come again on lines of their own
    local name = rest:sub(#rest // 2 + 2)
    local path = (quoting.unquote(name) or name):sub(#"b/" + 1)
    patch = { path = path, status = "modified", added = 0, removed = 0, runs = {}, modes = {}, hunks = {}, cut = 0 }
    table.insert(patches, patch)
  elseif words == "rename from" then
    patch.status, patch.from = "renamed", quoting.unquote(rest) or rest
  elseif words == "rename to" then
    patch.path = quoting.unquote(rest) or rest
  elseif words == "Binary files" then
    patch.binary = true
  elseif words == "new file" and previous and previous.path == patch.path then -- a change of type comes in two parts
    patches[#patches], patch, previous.status = nil, previous, "typechange"
  elseif words == "new file" or words == "deleted file" then
    patch.status = words == "new file" and "added" or "deleted"
  end
  if line:find("^[a-z ]+ mode [0-9]+$") and not line:find("file mode 100644") then
    table.insert(patch.modes, line)
  end
end

---@param budget integer How many bytes of each file's lines to hold.
---@param is_wanted fun(path: string, number: integer): any Whether to hold an added line even past that.
---@return fun(piece: string) take Reads the next bytes of the diff.
---@return mjchanged.Patch[] patches What it has read.
return function(budget, is_wanted)
  local patches, pending, room = {}, "", 0 ---@type mjchanged.Patch[], string, integer
  local old, new, heading, hunk ---@type integer, integer, string?, string[]? There is no heading in a file's header.

  ---@param patch mjchanged.Patch
  ---@param mark integer?
  local function count(patch, mark)
    if mark == ADDED then
      local run = patch.runs[#patch.runs]
      if not (run and run.first + run.count == new) then
        run = { first = new, count = 0 }
        table.insert(patch.runs, run)
      end
      patch.added, run.count, new = patch.added + 1, run.count + 1, new + 1
    elseif mark == REMOVED then
      patch.removed, old = patch.removed + 1, old + 1
    elseif mark ~= REMARK then
      old, new = old + 1, new + 1
    end
  end

  ---@param line string
  local function read_line(line)
    local patch, mark = patches[#patches], line:byte()
    if mark == HUNK then
      local from, to, words = line:match("^@@ %-([0-9]+)[^ ]* %+([0-9]+)[^ ]* @@(.*)") ---@type string, string, string
      old, new, heading, hunk = tonumber(from, 10), tonumber(to, 10), words, nil
    elseif mark == FILE or not heading then
      heading, room = nil, budget
      read_header(patches, line)
    elseif room > 0 or budget > 0 and mark == ADDED and is_wanted(patch.path, new) then
      if not hunk then
        hunk = { old = old, new = new, heading = heading }
        table.insert(patch.hunks, hunk)
      end
      if #line > LONGEST_LINE then
        line, patch.cut = line:sub(1, LONGEST_LINE) .. "…", patch.cut + 1
      end
      hunk[#hunk + 1], room = mark and line or " ", room - #line - 1 -- see diff.suppressBlankEmpty
      count(patch, mark)
    else
      hunk, patch.cut = nil, patch.cut + 1
      count(patch, mark)
    end
  end

  ---@param piece string
  local function take(piece)
    local at, stop = 1, piece:find("\n", 1, true)
    while stop do
      local mark = budget == 0 and pending == "" and piece:byte(at) or nil
      if mark == KEPT or heading and (mark == ADDED or mark == REMOVED) then
        count(patches[#patches], mark) -- much sooner than a string of the line is made
      else
        read_line(#pending > LONGEST_LINE and pending or pending .. piece:sub(at, stop - 1))
      end
      at, pending, stop = stop + 1, "", piece:find("\n", stop + 1, true)
    end
    pending = #pending > LONGEST_LINE and pending or pending .. piece:sub(at)
  end
  return take, patches
end
