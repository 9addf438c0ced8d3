--- What became of each path that was changed in a commit here, as HEAD went on to move.
local commits = require("mjchanged.work.commits")
local edits_of = require("mjchanged.work.edits")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local trails = {}

---A commit that was made here, with the paths that were edited in it.
---@alias mjchanged.MadeCommit { id: string, paths: string[] }

---@alias mjchanged.TrailState
---| "in-head" HEAD has the edits, until it holds what was found again.
---| "mixed" Others' changes lie between the edits. To go back would undo those too, so it is work for good.
---| "undone" HEAD went back to what was found.

---@class mjchanged.PathTrail
---@field found mjchanged.Holding What the first edit replaced.
---@field last mjchanged.Holding What the last edit left.
---@field commit string? Where it left that.
---@field earlier table<mjchanged.Holding, true>? What the other edits left.
---@field state mjchanged.TrailState
---@field may_return boolean A pull or a merge may bring undone edits back. Not so where a reset only took older
---commits apart and a new commit put them together again, for that made nothing.

---@param move mjchanged.Move
---@return boolean
local function is_reset(move)
  return move.how == "rewritten" and move.to == move.onto[1]
end

---@param trail mjchanged.PathTrail
---@param edit mjchanged.Work
---@param move mjchanged.Move
local function add_edit(trail, edit, move)
  local as_left = trail.state == "undone" and trail.found or trail.last
  local is_mixed = trail.state == "mixed" or move.how == "unexplained" or edit.before ~= as_left
  trail.state = is_mixed and "mixed" or "in-head"
  if trail.last then
    trail.earlier = trail.earlier or {}
    trail.earlier[trail.last] = true
  end
  trail.last, trail.commit = edit.after, move.to
  trail.may_return = trail.may_return or (edit.after ~= trail.found and not is_reset(move))
end

---Notes which trails a move has taken out of HEAD.
---@param by_path table<string, mjchanged.PathTrail>
---@param changes table<string, mjchanged.Work> All that the move changed, by hand or not.
---@param move mjchanged.Move
local function note_undone(by_path, changes, move)
  for path, change in pairs(changes) do
    local trail = by_path[path]
    if trail and trail.state == "in-head" and change.after == trail.found then
      trail.state, trail.may_return = "undone", trail.may_return or move.how ~= "made"
    end
  end
end

---@param snapshot mjchanged.Snapshot
---@param route mjchanged.Route
---@param start string?
---@return table<string, mjchanged.PathTrail> by_path
---@return mjchanged.MadeCommit[]
function trails.follow(snapshot, route, start)
  local by_path, made = {}, {} ---@type table<string, mjchanged.PathTrail>, mjchanged.MadeCommit[]
  local arrived = start -- the commit at which HEAD came to its branch
  for _, move in ipairs(route.moves) do
    local edits = edits_of(snapshot, move)
    for path, edit in pairs(edits) do
      local only_undoes_a_pull = move.how == "rewritten"
        and not by_path[path]
        and edit.before == commits.holding(snapshot, move.from, path)
        and edit.after == commits.holding(snapshot, arrived, path)
      if not only_undoes_a_pull then
        by_path[path] = by_path[path] or { found = edit.before, state = "undone", may_return = false }
        add_edit(by_path[path], edit, move)
      end
    end
    if move.how == "made" and not move.onto then
      note_undone(by_path, edits, move)
    elseif next(by_path) then
      note_undone(by_path, commits.diff(snapshot, move.from, move.to), move)
    end
    if move.how == "switched" then
      arrived = move.to
    elseif move.how == "made" or (move.how == "rewritten" and next(edits) and not is_reset(move)) then
      made[#made + 1] = { id = move.to, paths = text.sorted_keys(edits) }
    end
  end
  return by_path, made
end

---What the branches, remote branches and tags hold at some of those paths, where they have changed
---it since they parted from HEAD. A branch counts if its commit is new, for it may have been rebased
---elsewhere, or if it holds just what an edit left.
---@param snapshot mjchanged.Snapshot
---@param route mjchanged.Route
---@param wanted table<string, mjchanged.PathTrail>
---@return table<string, mjchanged.Holding[]>
function trails.on_branches(snapshot, route, wanted)
  local head, found = snapshot:facts().head, {} ---@type string?, table<string, mjchanged.Holding[]>
  for _, tip in ipairs(next(wanted) and commits.tips(snapshot) or {}) do
    local is_new = not route.earlier[tip] and commits.time(snapshot, tip) >= route.began
    local changes ---@type table<string, mjchanged.Work>?
    for path, trail in pairs(tip ~= head and wanted or {}) do
      local held = commits.holding(snapshot, tip, path)
      local was_left = held ~= "" and (held == trail.last or trail.earlier and trail.earlier[held])
      if held ~= trail.found and (is_new or was_left) then
        changes = changes or commits.beside_head(snapshot, tip)
        if changes[path] then
          lists.add_under(found, path, held)
        end
      end
    end
  end
  return found
end

return trails
