--- The fingerprints of a file's lines, as one string with four characters for each line.
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local prints = { WIDTH = 4, EDGE = "....", BLANK = assert(internal.lines.fingerprints("\n")), LARGEST = 4 << 20 }

local WIDTH, EDGE, LARGEST = prints.WIDTH, prints.EDGE, prints.LARGEST

---Lines that were written together, between two others. `EDGE` stands for the file's start and its end.
---@class mjchanged.Run
---@field before string
---@field lines string
---@field after string
---@field at integer The number that its first line had.

---@alias mjchanged.Hunk { old_first: integer, old_count: integer, first: integer, count: integer }

---@param all string
---@param number integer
---@return string
function prints.at(all, number)
  return number >= 1 and number * WIDTH <= #all and all:sub((number - 1) * WIDTH + 1, number * WIDTH) or EDGE
end

---@param all string
---@param first integer
---@param count integer
---@return mjchanged.Run
function prints.run(all, first, count)
  local lines = all:sub((first - 1) * WIDTH + 1, (first - 1 + count) * WIDTH)
  return { before = prints.at(all, first - 1), lines = lines, after = prints.at(all, first + count), at = first }
end

---How many lines have each fingerprint.
---@param all string
---@return table<string, integer>
function prints.counts(all)
  local counts = {} ---@type table<string, integer>
  for print in all:gmatch("....") do
    counts[print] = (counts[print] or 0) + 1
  end
  return counts
end

---@param snapshot mjchanged.Snapshot
---@param holding mjchanged.Holding
---@return string? prints Empty for a path that is absent. Nil unless git has it, and it is a text of up to 4 MiB.
function prints.of_holding(snapshot, holding)
  local id = holding:match("^100%d+ (%x+)$") ---@type string?
  local content = holding == "" and "" or id and snapshot.git:blob(id, LARGEST)
  return content and internal.lines.fingerprints(content)
end

---@param snapshot mjchanged.Snapshot
---@param commit string?
---@param path string
---@return string? prints As above.
function prints.in_commit(snapshot, commit, path)
  return prints.of_holding(snapshot, snapshot.git:side(commit, path) or "")
end

---@param snapshot mjchanged.Snapshot
---@param path string
---@return string? prints As above, for a file of the work tree.
function prints.of_file(snapshot, path)
  local content, _, code = internal.files.read(snapshot:absolute(path), LARGEST)
  return code == "missing" and "" or content and internal.lines.fingerprints(content)
end

---@param snapshot mjchanged.Snapshot
---@param path string Of a file with a conflict.
---@return string? prints Those of the lines with which git has marked it.
function prints.of_markers(snapshot, path)
  local markers = lists.filter(
    text.words(internal.files.read(snapshot:absolute(path), LARGEST) or "", "[^\n]*\n"),
    function(line)
      return line:find("^([<|=>])%1%1%1%1%1%1")
    end
  )
  return internal.lines.fingerprints(table.concat(markers))
end

---Cuts changes down to what is a change from one more version too.
---@param changes mjchanged.Hunk[]
---@param hunks mjchanged.Hunk[] The diff from that version.
---@param keeps_deletions boolean? That version only tells of added lines.
---@return mjchanged.Hunk[]
function prints.narrow(changes, hunks, keeps_deletions)
  local kept, at = {}, 1 ---@type mjchanged.Hunk[], integer
  for _, change in ipairs(changes) do
    while hunks[at] and hunks[at].first + hunks[at].count < change.first do
      at = at + 1
    end
    if keeps_deletions and change.count == 0 then
      kept[#kept + 1] = change
    else
      for i = at, #hunks do
        local first = math.max(change.first, hunks[i].first)
        local count = math.min(change.first + change.count, hunks[i].first + hunks[i].count) - first
        local old_count = math.min(change.old_count, hunks[i].old_count)
        if count < 0 then
          break
        elseif count > 0 or old_count > 0 then
          kept[#kept + 1] = { first = first, count = count, old_first = change.old_first, old_count = old_count }
        end
      end
    end
  end
  return kept
end

---@param hunks mjchanged.Hunk[]
---@return integer lines
function prints.added(hunks)
  local count = 0
  for _, hunk in ipairs(hunks) do
    count = count + hunk.count
  end
  return count
end

---@param all string
---@return table<string, integer> counts Less that of a blank line.
function prints.distinct(all)
  local counts = prints.counts(all)
  counts[prints.BLANK] = nil
  return counts
end

---Finds renames. As for git, two files must share half of their lines, and of two as alike the one with the same name wins.
---@param files table<string, string> Fingerprints, by path.
---@return fun(all: string, other: string?): string? likest Gives the path of the one that is most like a file.
function prints.likest(files)
  local sizes, holders = {}, {} ---@type table<string, integer>, table<string, string[]>
  for path, all in pairs(files) do
    for print in pairs(prints.distinct(all)) do
      sizes[path], holders[print] = (sizes[path] or 0) + 1, holders[print] or {}
      table.insert(holders[print], path)
    end
  end
  return function(all, other)
    local size, shared = 0, {} ---@type integer, table<string, integer>
    for print in pairs(prints.distinct(next(sizes) and all or "")) do
      size = size + 1
      for _, path in ipairs(holders[print] or {}) do
        shared[path] = (shared[path] or 0) + 1
      end
    end
    local best, found, name = 0.0, nil, other and text.name(other) ---@type number, string?, string?
    for path, count in pairs(shared) do
      local likeness = count / math.max(size, sizes[path]) ---@type number
      local score = likeness + (name and text.name(path) == name and 0.01 or 0) ---@type number
      if likeness >= 0.5 and (score > best or (score == best and text.before(path, found or ""))) then
        best, found = score, path
      end
    end
    return found
  end
end

return prints
