--- What was changed by hand in one move of HEAD: all that merging would not have given.
local commits = require("mjchanged.work.commits")
local contents = require("mjchanged.work.contents")
local reflog = require("mjchanged.work.reflog")

---Four commits: the base, ours, theirs and the result. A rebase is a merge of the old tip with what
---it was put onto. A reset is one with the commit that it went to.
---@alias mjchanged.Merge { [1]: string?, [2]: string?, [3]: string?, [4]: string? }
local BASE, OURS, THEIRS, RESULT = 1, 2, 3, 4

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
  local merged = contents.merge_whole(held)
  local needs_lines = not merged and ours ~= "" and theirs ~= ""
  if result == merged or (needs_lines and contents.is_clean_merge(snapshot, versions)) then
    return nil
  elseif not merge[BASE] and result == ours then -- unrelated histories have no merge to go by
    return nil
  end
  local overruled = (theirs == base or result == theirs) and ours or theirs -- the side whose version was not kept
  return { before = overruled, after = result }
end

---Where one side renamed a file that the other changed, both names look edited until they are paired.
---@param snapshot mjchanged.Snapshot
---@param merge mjchanged.Merge
---@param edits table<string, mjchanged.Work>
---@param side integer OURS or THEIRS: the one that may have renamed.
local function remove_renamed(snapshot, merge, edits, side)
  local gone = {} ---@type mjchanged.Version[]
  for path, edit in pairs(edits) do
    local was_there = edit.after == "" and commits.holding(snapshot, merge[BASE], path) ~= ""
    if was_there and commits.holding(snapshot, merge[side], path) == "" then
      gone[#gone + 1] = { commit = merge[BASE], path = path }
    end
  end
  for old, new in pairs(contents.renames(snapshot, gone, merge[BASE], merge[side])) do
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
  -- Where ours changed nothing and the result is theirs, there is no edit. Any other path may have one.
  local edits = commits.diff(snapshot, merge[BASE], merge[OURS])
  for path, change in pairs(commits.diff(snapshot, merge[THEIRS], merge[RESULT])) do
    edits[path] = change
  end
  for path in pairs(edits) do
    edits[path] = edit_of(snapshot, merge, { path, path, path, path })
  end
  remove_renamed(snapshot, merge, edits, OURS)
  remove_renamed(snapshot, merge, edits, THEIRS)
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
  local edits, parents_with = {}, {} ---@type table<string, mjchanged.Work>, table<string, integer>
  for _, parent in ipairs(move.onto) do
    for path, edit in pairs(beyond_merging(snapshot, move.original, parent, move.to)) do
      edits[path], parents_with[path] = edits[path] or edit, (parents_with[path] or 0) + 1
    end
  end
  local in_this_step = move.is_partial and commits.diff(snapshot, move.from, move.to)
  for path, edit in pairs(edits) do
    -- In an octopus merge, what one parent brought looks like an edit beside each of the others.
    local was_brought = parents_with[path] < #move.onto and edit.after ~= commits.holding(snapshot, move.original, path)
    local is_still_to_be_replayed = in_this_step and not in_this_step[path]
    if was_brought or is_still_to_be_replayed then
      edits[path] = nil
    end
  end
  return edits
end
