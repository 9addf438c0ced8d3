--- What was changed by hand in one move of HEAD: all that merging would not have given.
local commits = require("mjchanged.sessions.commits")
local contents = require("mjchanged.sessions.contents")
local reflog = require("mjchanged.sessions.reflog")

---Four commits: the base, ours, theirs and the result. A rebase is a merge of the old tip with what
---it was put onto. A reset is one with the commit that it went to.
---@alias mjchanged.Merge { [1]: string?, [2]: string?, [3]: string?, [4]: string? }

---@param snapshot mjchanged.Snapshot
---@param merge mjchanged.Merge
---@param paths string[] The file's name in each of the four commits.
---@return mjchanged.Work? edit Nil where the result holds what merging gives.
local function edit_of(snapshot, merge, paths)
  local versions, held = {}, {} ---@type mjchanged.Version[], mjchanged.Holding[]
  for i, path in ipairs(paths) do
    versions[i], held[i] = { commit = merge[i], path = path }, commits.holding(snapshot, merge[i], path)
  end
  local base, ours, theirs, result = table.unpack(held)
  local is_merged ---@type boolean
  if theirs == base or theirs == ours then
    is_merged = result == ours
  elseif ours == base then
    is_merged = result == theirs
  else
    is_merged = ours ~= "" and theirs ~= "" and contents.is_clean_merge(snapshot, versions)
  end
  if is_merged or (not merge[1] and result == ours) then -- unrelated histories have no merge to go by
    return nil
  end
  return { before = (theirs == base or result == theirs) and ours or theirs, after = result }
end

---Where one side renamed a file that the other changed, both names look edited until they are paired.
---@param snapshot mjchanged.Snapshot
---@param merge mjchanged.Merge
---@param edits table<string, mjchanged.Work>
---@param side 2|3 The one that may have renamed.
local function remove_renamed(snapshot, merge, edits, side)
  local gone = {} ---@type mjchanged.Version[]
  for path, edit in pairs(edits) do
    local was_there = edit.after == "" and commits.holding(snapshot, merge[1], path) ~= ""
    if was_there and commits.holding(snapshot, merge[side], path) == "" then
      gone[#gone + 1] = { commit = merge[1], path = path }
    end
  end
  for old, new in pairs(contents.renames(snapshot, gone, merge[1], merge[side])) do
    local paths = { old, old, old, new }
    paths[side] = new
    if not edit_of(snapshot, merge, paths) then
      edits[old], edits[new] = nil, nil
    end
  end
end

---@param snapshot mjchanged.Snapshot
---@param merge mjchanged.Merge
---@return table<string, mjchanged.Work>
local function of_merge(snapshot, merge)
  local edits = commits.diff(snapshot, merge[1], merge[2])
  for path, change in pairs(commits.diff(snapshot, merge[3], merge[4])) do
    edits[path] = change
  end
  for path in pairs(edits) do
    edits[path] = edit_of(snapshot, merge, { path, path, path, path })
  end
  remove_renamed(snapshot, merge, edits, 2)
  remove_renamed(snapshot, merge, edits, 3)
  return edits
end

---@param snapshot mjchanged.Snapshot
---@param ours string?
---@param theirs string?
---@param result string?
---@return table<string, mjchanged.Work>
local function beyond_merging(snapshot, ours, theirs, result)
  local edits = of_merge(snapshot, { commits.base(snapshot, ours, theirs), ours, theirs, result })
  -- If `theirs` came by a forced update, what that update took out of the branch was not dropped here.
  for _, fetch in ipairs(next(edits) and reflog.fetches(snapshot) or {}) do
    if fetch.to == theirs and fetch.message:find("forced%-update$") then
      return of_merge(snapshot, { commits.base(snapshot, ours, fetch.from), ours, theirs, result })
    end
  end
  return edits
end

---@param snapshot mjchanged.Snapshot
---@param move mjchanged.Move
---@return table<string, mjchanged.Work> by_path
return function(snapshot, move)
  if move.how == "switched" or move.how == "fetched" then
    return {}
  elseif not move.onto then
    return commits.diff(snapshot, move.from, move.to)
  end
  local edits = beyond_merging(snapshot, move.original, move.onto[1], move.to)
  for i = 2, #move.onto do
    local beside_this_parent = beyond_merging(snapshot, move.original, move.onto[i], move.to)
    for path in pairs(edits) do
      edits[path] = beside_this_parent[path] and edits[path]
    end
  end
  -- In an unfinished rebase, the commits that are still to be replayed have not been dropped.
  local in_this_step = move.is_partial and commits.diff(snapshot, move.from, move.to) or edits
  for path in pairs(edits) do
    edits[path] = in_this_step[path] and edits[path]
  end
  return edits
end
