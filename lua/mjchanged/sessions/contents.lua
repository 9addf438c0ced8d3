--- The two questions that need the lines of committed files: what became of a file that has gone,
--- and whether a file is just what merging two others gives.
local commits = require("mjchanged.sessions.commits")
local history = require("mjchanged")._internal.history
local text = require("mjchanged.util.text")

local contents = {}

local LONGEST = 4 << 20

---A file in a commit.
---@alias mjchanged.Version { commit: string?, path: string }

---A link, a submodule and a file that is too long each have one line, which is their id.
---@param snapshot mjchanged.Snapshot
---@param version mjchanged.Version
---@return fun(): string? next_line
local function lines_of(snapshot, version)
  local content = history.read(snapshot.git, version.commit, version.path, LONGEST)
  if not content or #content == LONGEST then
    content = commits.holding(snapshot, version.commit, version.path)
  end
  return (content .. "\n"):gmatch("[^\n]*\n")
end

---How often each line follows each other. The file's mode stands before the first line.
---@param snapshot mjchanged.Snapshot
---@param version mjchanged.Version
---@return table<string, integer>
local function count_pairs(snapshot, version)
  local counts = { [commits.holding(snapshot, version.commit, version.path):sub(1, 6)] = 1 }
  local previous = ""
  for line in lines_of(snapshot, version) do
    counts[previous .. line] = (counts[previous .. line] or 0) + 1
    previous = line
  end
  counts[previous .. "\0"] = 1
  return counts
end

---Git merges two edits only if an unchanged line parts them. Each pair of adjacent lines is then
---gained or lost in the result just as it is in the two sides. An edit by hand upsets that count,
---and so does any way of settling a conflict.
---@param snapshot mjchanged.Snapshot
---@param versions mjchanged.Version[] The base, ours, theirs and the result.
---@return boolean
function contents.is_clean_merge(snapshot, versions)
  local counts = {} ---@type table<string, integer>[]
  for i, version in ipairs(versions) do
    counts[i] = count_pairs(snapshot, version)
  end
  for _, in_version in ipairs(counts) do
    for pair in pairs(in_version) do
      local base, ours = counts[1][pair] or 0, counts[2][pair] or 0
      local theirs, result = counts[3][pair] or 0, counts[4][pair] or 0
      local is_same_edit = ours == theirs and result == ours
      if result ~= ours + theirs - base and not is_same_edit then
        return false
      end
    end
  end
  return true
end

---@param snapshot mjchanged.Snapshot
---@param version mjchanged.Version
---@return string[] lines Each once.
local function distinct_lines(snapshot, version)
  local lines, seen = {}, { ["\n"] = true } ---@type string[], table<string, boolean>
  for line in lines_of(snapshot, version) do
    if not seen[line] then
      lines[#lines + 1], seen[line] = line, true
    end
  end
  return lines[1] and lines or { "" }
end

---For each file that has gone, the file added between two commits that is most like it. As for git,
---they must share half of their lines. Of two that are as alike, the one with the same name wins.
---@param snapshot mjchanged.Snapshot
---@param gone mjchanged.Version[]
---@param from string?
---@param to string?
---@return table<string, string> new_names By the old.
function contents.renames(snapshot, gone, from, to)
  local changes = gone[1] and commits.diff(snapshot, from, to) or {}
  local sizes, holders = {}, {} ---@type table<string, integer>, table<string, string[]>
  for path, change in pairs(changes) do
    for _, line in ipairs(change.before == "" and distinct_lines(snapshot, { commit = to, path = path }) or {}) do
      sizes[path], holders[line] = (sizes[path] or 0) + 1, holders[line] or {}
      table.insert(holders[line], path)
    end
  end
  local new_names = {} ---@type table<string, string>
  for _, old in ipairs(next(sizes) and gone or {}) do
    local lines, shared = distinct_lines(snapshot, old), {} ---@type string[], table<string, integer>
    for _, line in ipairs(lines) do
      for _, path in ipairs(holders[line] or {}) do
        shared[path] = (shared[path] or 0) + 1
      end
    end
    local best = 0.0
    for _, path in ipairs(text.sorted_keys(shared)) do
      local likeness = shared[path] / math.max(#lines, sizes[path])
      local score = likeness + (path:match("[^/]*$") == old.path:match("[^/]*$") and 0.01 or 0)
      if likeness >= 0.5 and score > best then
        best, new_names[old.path] = score, path
      end
    end
  end
  return new_names
end

return contents
