--- The stash, which all the work trees of a repository share.
local internal = require("mjchanged")._internal
local reflog = require("mjchanged.work.reflog")

local stashes = {}

-- Older stashes are seldom popped, and each one costs a look-up for every changed path.
local MOST = 20

---@param snapshot mjchanged.Snapshot
---@return string[] commits The newest stashes, newest first.
function stashes.list(snapshot)
  local found = {} ---@type string[]
  if internal.files.kind(snapshot.common_dir .. "/reftable") then -- its logs are no plain files
    for n = 1, MOST do
      found[n] = internal.history.resolve(snapshot.git, ("refs/stash@{%d}"):format(n - 1))
      if not found[n] then
        break
      end
    end
    return found
  end
  local log = reflog.read(snapshot, "refs/stash")
  for i = #log, math.max(#log - MOST + 1, 1), -1 do
    found[#found + 1] = log[i].to
  end
  return found
end

---What a stash has at a path: its work tree's version, or else an untracked file's.
---@param snapshot mjchanged.Snapshot
---@param stash string
---@param path string
---@return mjchanged.Holding? holding Nil where the stash does not change the path, or has gone.
function stashes.holding(snapshot, stash, path)
  local git = snapshot.git
  local parents = internal.history.parents(git, stash) or {}
  local held = internal.history.side(git, stash, path) or internal.history.side(git, parents[3], path)
  if parents[1] and held ~= internal.history.side(git, parents[1], path) then
    return held or ""
  end
  return nil
end

return stashes
