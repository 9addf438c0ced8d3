--- The two questions that need the lines of committed files: what became of a file that has gone,
--- and whether a file is just what merging two others gives.
local commits = require("mjchanged.work.commits")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local text = require("mjchanged.util.text")

local contents = {}

local LONGEST, LINE = 4 << 20, "[^\n]*\n"

---A file in a commit.
---@alias mjchanged.Version { commit: string?, path: string }

---A link, a submodule and a file that is too long each have one line, which is their id.
---@param snapshot mjchanged.Snapshot
---@param version mjchanged.Version
---@return string
local function text_of(snapshot, version)
  local content = snapshot.git:read(version.commit, version.path, LONGEST)
  if not content or #content == LONGEST then
    content = commits.holding(snapshot, version.commit, version.path)
  end
  return content .. "\n"
end

---@param values string[] The base, ours and theirs.
---@return string? merged Nil where the two sides changed it in different ways.
function contents.merge_whole(values)
  local base, ours, theirs = table.unpack(values)
  if theirs == base or theirs == ours then
    return ours
  end
  return ours == base and theirs or nil
end

---The middle one of the lines that each text has just once.
---@param texts string[]
---@return string?
local function dividing_line(texts)
  local lines = text.words(texts[1], LINE)
  for _, content in ipairs(texts) do
    local counts = {} ---@type table<string, integer>
    for line in content:gmatch(LINE) do
      counts[line] = (counts[line] or 0) + 1
    end
    lines = lists.filter(lines, function(line)
      return counts[line] == 1
    end)
  end
  return lines[#lines // 2 + 1]
end

---Git merges two edits only if an unchanged line parts them. So the texts are cut at such lines until
---each piece was changed by one side alone. A piece that cannot be cut was a conflict.
---@param texts string[] The base, ours, theirs and the result.
---@return boolean
local function is_merge(texts)
  local merged = contents.merge_whole(texts)
  local line = not merged and dividing_line(texts)
  if not line then
    return merged == texts[4]
  end
  local above, below = {}, {} ---@type string[], string[]
  for i, content in ipairs(texts) do
    local first, last = assert(("\n" .. content):find("\n" .. line, 1, true))
    above[i], below[i] = content:sub(1, first - 1), content:sub(last)
  end
  return is_merge(above) and is_merge(below)
end

---@param snapshot mjchanged.Snapshot
---@param versions mjchanged.Version[] The base, ours, theirs and the result.
---@return boolean
function contents.is_clean_merge(snapshot, versions)
  local modes, texts = {}, {} ---@type string[], string[]
  for i, version in ipairs(versions) do
    modes[i], texts[i] = commits.holding(snapshot, version.commit, version.path):sub(1, 6), text_of(snapshot, version)
  end
  return is_merge(modes) and is_merge(texts)
end

---A file with no lines, or only blank ones, is like none but its copies.
---@param snapshot mjchanged.Snapshot
---@param holding mjchanged.Holding
---@return string prints
local function likeness_of(snapshot, holding)
  local all = prints.of_holding(snapshot, holding)
  return all and next(prints.distinct(all)) and all or internal.lines.fingerprints(holding:match("%x*$")) or ""
end

---For each file that has gone, the file added between two commits that is most like it.
---@param snapshot mjchanged.Snapshot
---@param gone mjchanged.Version[]
---@param from string?
---@param to string?
---@return table<string, string> new_names By the old.
function contents.renames(snapshot, gone, from, to)
  local added, new_names = {}, {} ---@type table<string, string>, table<string, string>
  for path, change in pairs(gone[1] and commits.diff(snapshot, from, to) or {}) do
    added[path] = change.before == "" and likeness_of(snapshot, change.after) or nil
  end
  local likest = prints.likest(added)
  for _, old in ipairs(next(added) and gone or {}) do
    new_names[old.path] = likest(likeness_of(snapshot, commits.holding(snapshot, old.commit, old.path)), old.path)
  end
  return new_names
end

return contents
