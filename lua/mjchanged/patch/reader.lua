--- Reads git's diff as it comes. It counts every line, but holds only the start of each file's text.
local quoting = require("mjchanged.util.quoting")

local LONGEST_LINE = 50000 -- in bytes; a header with two quoted paths fits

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
    patch = { status = "modified", added = 0, removed = 0, runs = {}, modes = {}, hunks = {}, cut = 0 }
    patches[#patches + 1], patch.path = patch, (quoting.unquote(name) or name):sub(#"b/" + 1)
  elseif words == "rename from" or words == "rename to" then
    patch.status, patch[words == "rename to" and "path" or "from"] = "renamed", quoting.unquote(rest) or rest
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

---@param patch mjchanged.Patch
---@param number integer Of an added line.
local function count_added(patch, number)
  local run = patch.runs[#patch.runs]
  if not (run and run.first + run.count == number) then
    run = { first = number, count = 0 }
    table.insert(patch.runs, run)
  end
  patch.added, run.count = patch.added + 1, run.count + 1
end

---@param budget integer How many bytes of each file's lines to hold.
---@param is_wanted fun(path: string, number: integer): any Whether to hold an added line even past that.
---@return fun(piece: string) take Reads the next bytes of the diff.
---@return mjchanged.Patch[] patches What it has read.
return function(budget, is_wanted)
  local patches, pending, room = {}, "", 0 ---@type mjchanged.Patch[], string, integer
  local old, new, heading, hunk ---@type integer, integer, string?, table? There is no heading in a file's header.

  ---@param line string
  local function read_line(line)
    local patch, mark = patches[#patches], line:sub(1, 1)
    if mark == "@" then
      local from, to, words = line:match("^@@ %-([0-9]+)[^ ]* %+([0-9]+)[^ ]* @@(.*)") ---@type string, string, string
      old, new, heading, hunk = tonumber(from, 10), tonumber(to, 10), words, nil
      return
    elseif mark == "d" or not heading then
      heading, room = nil, budget
      return read_header(patches, line)
    elseif room > 0 or budget > 0 and mark == "+" and is_wanted(patch.path, new) then
      if not hunk then
        hunk = { old = old, new = new, heading = heading }
        table.insert(patch.hunks, hunk)
      end
      if #line > LONGEST_LINE then
        line, patch.cut = line:sub(1, LONGEST_LINE) .. "…", patch.cut + 1
      end
      hunk[#hunk + 1], room = line == "" and " " or line, room - #line - 1 -- as under diff.suppressBlankEmpty
    else
      hunk, patch.cut = nil, patch.cut + 1
    end
    if mark == "+" then
      count_added(patch, new)
      new = new + 1
    elseif mark == "-" then
      patch.removed, old = patch.removed + 1, old + 1
    elseif mark ~= "\\" then
      old, new = old + 1, new + 1
    end
  end

  ---@param piece string
  local function take(piece)
    local at = 1
    repeat
      local stop = piece:find("\n", at, true)
      pending = #pending > LONGEST_LINE and pending or pending .. piece:sub(at, stop and stop - 1)
      if stop then
        read_line(pending)
        at, pending = stop + 1, ""
      end
    until not stop
  end
  return take, patches
end
