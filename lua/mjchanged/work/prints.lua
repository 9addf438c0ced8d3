--- The fingerprints of a file's lines, as one string with four characters for each line.
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local prints = { WIDTH = 4 }

local WIDTH, EDGE, LARGEST = prints.WIDTH, "....", 4 << 20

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
  local content = holding == "" and "" or id and internal.history.blob(snapshot.git, id, LARGEST)
  return content and internal.lines.fingerprints(content)
end

---@param snapshot mjchanged.Snapshot
---@param path string
---@return string? prints As above, for a file of the work tree.
function prints.of_file(snapshot, path)
  local content, _, code = internal.files.read(snapshot:absolute(path), LARGEST)
  return code == "missing" and "" or content and internal.lines.fingerprints(content)
end

---@param all string
---@return string[] prints Each once, less that of a blank line.
local function distinct(all)
  local counts, found = prints.counts(all), {} ---@type table<string, integer>, string[]
  counts[internal.lines.fingerprints("\n") or ""] = nil
  for print in pairs(counts) do
    found[#found + 1] = print
  end
  return found
end

---Finds renames. As for git, two files must share half of their lines.
---@param files table<string, string> Fingerprints, by path.
---@return fun(all: string): string? likest Gives the path of the one that is most like a file.
function prints.likest(files)
  local sizes, holders = {}, {} ---@type table<string, integer>, table<string, string[]>
  for path, all in pairs(files) do
    for _, print in ipairs(distinct(all)) do
      sizes[path], holders[print] = (sizes[path] or 0) + 1, holders[print] or {}
      table.insert(holders[print], path)
    end
  end
  return function(all)
    local lines, shared = next(sizes) and distinct(all) or {}, {} ---@type string[], table<string, integer>
    for _, print in ipairs(lines) do
      for _, path in ipairs(holders[print] or {}) do
        shared[path] = (shared[path] or 0) + 1
      end
    end
    local best, found = 0.5, nil ---@type number, string?
    for path, count in pairs(shared) do
      local likeness = count / math.max(#lines, sizes[path])
      if likeness > best or (likeness == best and (not found or text.before(path, found))) then
        best, found = likeness, path
      end
    end
    return found
  end
end

return prints
