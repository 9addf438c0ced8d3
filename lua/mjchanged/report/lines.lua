--- Has git say what happened in each file: its status, its counts of lines, and its patch.
local diff = require("mjchanged.patch.diff")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local new_reader = require("mjchanged.patch.reader")

local LONGEST_PATCH = 200000 -- bytes of one file's
local RENAME_LIMIT = "4000" -- git's default is 1,000; the search takes time with its square

---@param snapshot mjchanged.Snapshot
---@param ends { base: string?, to: string? }
---@param files mjchanged.ReviewFile[]
---@param flags string[]
---@param with_text boolean?
local function read(snapshot, ends, files, flags, with_text)
  local by_path, changes = {}, {} ---@type table<string, mjchanged.ReviewFile>, mjchanged.Change[]
  for i, file in ipairs(files) do
    by_path[file.path], changes[i] = file, { path = file.path, from = file.from, status = file.status or "modified" }
  end
  local take, patches = new_reader(with_text and LONGEST_PATCH or 0, function(path, number)
    local author = by_path[path] and by_path[path].authors and by_path[path].authors[number]
    return author and author.session
  end)
  local limit = snapshot.git:setting("diff.renamelimit") or RENAME_LIMIT
  local context = with_text and "-U3" or "-U1" -- with none, git may choose other lines
  local options = { flags = lists.append({ "--submodule=short", "-l" .. limit, context }, flags), take = take }
  options.sealed = snapshot.backend == "native"
  local made, cause = failure.catch(diff, snapshot, { base = ends.base, to = ends.to, changes = changes }, options)
  if not made then
    snapshot.warnings:say("no lines are counted: %s", cause)
  end
  for _, patch in ipairs(made and patches or {}) do
    local file = by_path[patch.path] or {}
    file.status, file.from = patch.from and "renamed" or file.status or patch.status, patch.from or file.from
    file.patch, file.binary = patch, patch.binary
    if not patch.binary then
      file.added, file.removed = patch.added, patch.removed
    end
  end
end

---@param file mjchanged.ReviewFile
---@return string
local function old_name(file)
  return file.from or ""
end

---Where git cannot be run, the files keep their status and there is a warning.
---@param snapshot mjchanged.Snapshot
---@param changed mjchanged.Result For its `base` and `to`.
---@param files mjchanged.ReviewFile[]
---@param flags string[] For `git diff`.
---@param with_text boolean? Keep each patch's hunks up to the cut, and past it the lines that a session wrote.
---@return mjchanged.ReviewFile[] files Without the old name of each rename.
return function(snapshot, changed, files, flags, with_text)
  -- A new file under a rename's old name would hide that rename from git, so it is compared by itself, with nothing.
  local usual, reusing, by_old_name = {}, {}, lists.group(files, old_name)
  for _, file in ipairs(files) do
    table.insert(by_old_name[file.path] and reusing or usual, file)
  end
  read(snapshot, changed, usual, flags, with_text)
  read(snapshot, { base = "NONE", to = changed.to }, reusing, flags, with_text)
  by_old_name = lists.group(files, old_name)
  return lists.filter(files, function(file)
    return not (by_old_name[file.path] and file.status == "deleted")
  end)
end
