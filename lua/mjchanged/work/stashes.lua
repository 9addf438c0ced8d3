--- The stash, which all the work trees of a repository share.
local commits = require("mjchanged.work.commits")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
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
      found[n] = snapshot.git:resolve(("refs/stash@{%d}"):format(n - 1))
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
  local parents = git:parents(stash) or {}
  local held = git:side(stash, path) or git:side(parents[3], path)
  if parents[1] and held ~= git:side(parents[1], path) then
    return held or ""
  end
  return nil
end

---Git does not say in which work tree a stash was made, but it names the commit and the branch, and
---a branch is checked out in one work tree at a time.
---@param evidence mjchanged.Evidence
---@param made string[]
---@return string[] made_here Those that may have been.
local function made_here(evidence, made)
  local snapshot, before, now = evidence.snapshot, evidence.before, evidence.now
  local DETACHED, log = "(no branch)", reflog.read(snapshot)
  local visited = lists.set { before.head or "", now.head or "", before.branch or DETACHED, now.branch or DETACHED }
  for i = (reflog.place_of(log, before) or 0) + 1, #log do
    visited[log[i].to or ""], visited[DETACHED] = true, true
    for word in log[i].message:gmatch("%S+") do
      visited[word:gsub("^refs/heads/", "")] = true
    end
  end
  local branches = {} ---@type table<string, string>
  for _, entry in ipairs(reflog.read(snapshot, "refs/stash")) do
    branches[entry.to or ""] = entry.message:match("^WIP on ([^:]+):") or entry.message:match("^On ([^:]+):")
  end
  return lists.filter(made, function(stash)
    return visited[commits.parents(snapshot, stash)[1]] and (not branches[stash] or visited[branches[stash]])
  end)
end

---The stashes that were made in this work tree during a step, newest first. Where the start did not
---note its stashes, their times decide.
---@param evidence mjchanged.Evidence
---@return string[]
local function made_during(evidence)
  local snapshot, before = evidence.snapshot, evidence.before
  local made, was_there = {}, lists.set(before.stashes or {}) ---@type string[], table<string, true>
  for _, stash in ipairs(evidence.now.stashes or {}) do
    if was_there[stash] or (not before.stashes and commits.time(snapshot, stash) < before.time) then
      break
    end
    made[#made + 1] = stash
  end
  return made[1] and internal.files.kind(snapshot.common_dir .. "/worktrees") and made_here(evidence, made) or made
end

---What went into the stashes of a step: from the work tree, from the index, and the untracked files.
---@param evidence mjchanged.Evidence
---@return table<string, mjchanged.Work[]> by_path The newest first.
function stashes.taken(evidence)
  local snapshot, taken = evidence.snapshot, {} ---@type mjchanged.Snapshot, table<string, mjchanged.Work[]>
  for _, stash in ipairs(made_during(evidence)) do
    local head, index, untracked = table.unpack(commits.parents(snapshot, stash))
    local new_files = commits.diff(snapshot, nil, untracked)
    for path in pairs(new_files) do
      if snapshot.git:is_ignored(path) then -- as `git stash --all` takes
        new_files[path] = nil
      end
    end
    for _, changes in ipairs {
      commits.diff(snapshot, head, stash),
      commits.diff(snapshot, head, index or head),
      new_files,
    } do
      for path, change in pairs(changes) do
        lists.add_under(taken, path, change)
      end
    end
  end
  return taken
end

return stashes
