--- What paths of the work tree hold, in a form that can be compared with what they held before.
local Snapshot = require("mjchanged.snapshot")
local failure = require("mjchanged.util.failure")
local mjchanged = require("mjchanged")
local text = require("mjchanged.util.text")

local internal = mjchanged._internal

local holdings = {}

---What a path holds: "<mode> <id>", or "" where it is absent. A repository with uncommitted changes
---has "+" and a digest of them after its id.
---@alias mjchanged.Holding string

---For a path that was not read, or could not be. It never counts as unchanged.
holdings.UNKNOWN = "?"

local SUBMODULE = "160000 " -- its mode

---A repository's commit says nothing of the edits inside it. `git status` looks into a submodule but
---not into an untracked repository, whose config may name any program, so git is not run in one.
---@param outer mjchanged.Snapshot
---@param path string It ends in "/" where the repository is untracked.
---@param side mjchanged.Side?
---@return mjchanged.Holding?
local function of_repository(outer, path, side)
  local root, is_untracked = outer:absolute((path:gsub("/$", ""))), path:sub(-1) == "/"
  if not internal.files.kind(root .. "/.git") then
    return side or "" -- a submodule that is not checked out, or a repository that has gone
  end
  local repo <close> = failure.check(mjchanged.open(root, { backend = is_untracked and "native" or "auto" }))
  local inner <close> = Snapshot.open(repo)
  local paths = {} ---@type string[]
  for _, change in ipairs(inner:status { untracked = "all" }) do
    paths[#paths + 1] = change.path
    paths[#paths + 1] = change.from
  end
  if inner.root ~= root or inner.git_dir == outer.git_dir then
    return nil -- its .git is not valid, or GIT_DIR overrules it
  end
  local held, entries = holdings.now(inner, paths), {} ---@type table<string, mjchanged.Holding>, string[]
  for i, inside in ipairs(paths) do
    if not held[inside] then
      return nil
    end
    entries[i] = held[inside] .. "\t" .. inside
  end
  table.sort(entries)
  local digest = entries[1] and "+" .. internal.text.sha256(table.concat(entries, "\0")) or ""
  return SUBMODULE .. (inner:facts().head or "") .. digest
end

---A path is left out where what it holds cannot be read.
---@param snapshot mjchanged.Snapshot
---@param paths string[]
---@return table<string, mjchanged.Holding>
function holdings.now(snapshot, paths)
  local sides = paths[1] and failure.check(snapshot.git:hash(paths)) or {}
  local held = {} ---@type table<string, mjchanged.Holding>
  for _, path in ipairs(paths) do
    local side = sides[path]
    if path:sub(-1) == "/" or holdings.is_submodule(side) then
      held[path] = failure.catch(of_repository, snapshot, path, side ~= holdings.UNKNOWN and side or nil)
    elseif side ~= holdings.UNKNOWN then
      held[path] = side or ""
    end
  end
  return held
end

---@param holding mjchanged.Holding?
---@return boolean
function holdings.is_submodule(holding)
  return text.starts(holding or "", SUBMODULE)
end

---What the index holds at each path where it differs from HEAD.
---@param snapshot mjchanged.Snapshot
---@param changes mjchanged.SidedChange[]? The staged ones, if they have been read.
---@return table<string, mjchanged.Holding>
function holdings.staged(snapshot, changes)
  local staged = {} ---@type table<string, mjchanged.Holding>
  for _, change in ipairs(changes or snapshot:status { staged = true }) do
    if change.from then
      local from = change.from ---@type string
      staged[from] = staged[from] or ""
    end
    staged[change.path] = change.status == "conflicted" and holdings.UNKNOWN or change.after or ""
  end
  return staged
end

---@param holding mjchanged.Holding?
---@return mjchanged.Side? side Nil where the holding names no object.
function holdings.side(holding)
  return holding and holding:match("^[0-7]+ [0-9a-f]+")
end

return holdings
