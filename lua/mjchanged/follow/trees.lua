--- The work trees of one repository. A tree's id comes from its git directory, so it outlasts a move.
local commits = require("mjchanged.work.commits")
local internal = require("mjchanged")._internal
local once = require("mjchanged.util.once")
local text = require("mjchanged.util.text")

local trees = {}

---@class mjchanged.Tree
---@field id string
---@field root string

---@param snapshot mjchanged.Snapshot
---@param git_dir string
---@return string? id Nil for another repository's.
local function id_of(snapshot, git_dir)
  if git_dir == snapshot.common_dir then
    return "main"
  end
  local parent, name = git_dir:match("^(.*)/worktrees/([^/]+)$") ---@type string?, string
  return parent == snapshot.common_dir and text.digest(name) or nil
end

---The tree that a snapshot is of.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.Tree
function trees.own(snapshot)
  return { id = id_of(snapshot, snapshot.git_dir) or "main", root = snapshot.root }
end

---The tree whose root is `directory`, if it is one of this repository's.
---@param snapshot mjchanged.Snapshot
---@param directory string Absolute, with its links followed.
---@return mjchanged.Tree?
function trees.at(snapshot, directory)
  if directory == snapshot.root then
    return trees.own(snapshot)
  end
  local named = (internal.files.read(directory .. "/.git") or ""):match("^gitdir: ([^\r\n]+)") or ".git" ---@type string
  local git_dir = internal.files.resolve(named:find("^/") and named or directory .. "/" .. named)
  local id = git_dir and internal.files.kind(git_dir) and id_of(snapshot, git_dir)
  return id and { id = id, root = directory } or nil
end

---The innermost tree that holds a path. A submodule is part of the tree around it.
---@param snapshot mjchanged.Snapshot
---@param path string Absolute, with its links followed.
---@return mjchanged.Tree?
function trees.holding(snapshot, path)
  local parent = path:match("^(/.*)/") ---@type string?
  return trees.at(snapshot, path) or parent and trees.holding(snapshot, parent)
end

---A snapshot of a tree, unless it is no longer at `root`.
---@param snapshot mjchanged.Snapshot
---@param id string
---@param root string? Where it last was.
---@return mjchanged.Snapshot?
function trees.open(snapshot, id, root)
  if id == trees.own(snapshot).id then
    return snapshot
  end
  local found = root and trees.at(snapshot, root)
  return found and found.id == id and snapshot.beside(found.root) or nil
end

---The commits at the tips of the branches and tags, each once, newest first.
---@type fun(snapshot: mjchanged.Snapshot): string[]
trees.newest_tips = once(function(snapshot)
  local tips, times = {}, {} ---@type string[], table<string, integer>
  for _, tip in ipairs(commits.tips(snapshot)) do
    if not times[tip] then
      tips[#tips + 1], times[tip] = tip, snapshot.git:commit_time(tip) or 0
    end
  end
  table.sort(tips, function(a, b)
    return times[a] > times[b]
  end)
  return tips
end)

return trees
