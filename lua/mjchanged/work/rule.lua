--- The rule for what was done in a work tree between two moments. A path is work if something new
--- was left at it: in the work tree, in the index, in HEAD, on a branch or in a stash.
local commits = require("mjchanged.work.commits")
local contents = require("mjchanged.work.contents")
local failure = require("mjchanged.util.failure")
local find_route = require("mjchanged.work.moves")
local holdings = require("mjchanged.work.holdings")
local ignored = require("mjchanged.work.ignored")
local lists = require("mjchanged.util.lists")
local reflog = require("mjchanged.work.reflog")
local stashes = require("mjchanged.work.stashes")
local text = require("mjchanged.util.text")
local trails = require("mjchanged.work.trails")

local work = {}

---@class mjchanged.Work
---@field before mjchanged.Holding What was found.
---@field after mjchanged.Holding? What was left, if that was looked at.

---@class mjchanged.Step
---@field paths table<string, mjchanged.Work> The work, generated files included.
---@field stashed table<string, true> The paths whose uncommitted content went into a stash.
---@field commits mjchanged.MadeCommit[] Those made in this work tree, oldest first.
---@field others string[] The paths that changed, but are not work.
---@field is_exact boolean False where `paths` may have others' work too, as after a gap in the reflog.
---@field moved table<string, mjchanged.Work> All that differs between the two HEADs.
---@field edited table<string, mjchanged.PathTrail> The paths that were edited in commits, whether or not that is work.
---@field renamed fun(paths: string[]): table<string, string> The new names that fetched commits gave to any of `paths`.

---@class mjchanged.Evidence
---@field snapshot mjchanged.Snapshot
---@field before mjchanged.TreeState
---@field now mjchanged.TreeState
---@field route mjchanged.Route
---@field trails table<string, mjchanged.PathTrail>
---@field made mjchanged.MadeCommit[]
---@field moved table<string, mjchanged.Work>

---How many of HEAD's last commits are searched for the one that a submodule was left behind at.
local RECENT = 100

---Whether it is other than what somebody had left uncommitted at the start.
---@param evidence mjchanged.Evidence
---@param path string
---@param holding mjchanged.Holding
---@return boolean
local function is_new(evidence, path, holding)
  return holding ~= evidence.before.held[path] and holding ~= evidence.before.staged[path]
end

---A pull moves a submodule in HEAD but not in the work tree. So it looks changed until it is updated,
---and the update looks like a discarded edit. Neither is work: it only ever held what HEAD had.
---@param evidence mjchanged.Evidence
---@param path string
---@return boolean
local function is_lagging_submodule(evidence, path)
  local snapshot, was, is = evidence.snapshot, evidence.before.held[path], evidence.now.held[path]
  if not holdings.is_submodule(is or was) then
    return false
  end
  local recorded = { [commits.holding(snapshot, evidence.before.head, path)] = true }
  for _, move in ipairs(evidence.route.moves) do
    recorded[commits.holding(snapshot, move.to, path)] = true
  end
  if is and not recorded[is] then
    return false
  end
  -- If it lagged at the start, the pull that left it behind came before the route.
  local log = was and reflog.read(snapshot) or {}
  for i = math.max(#log - RECENT, 1), #log do
    recorded[failure.catch(commits.holding, snapshot, log[i].to, path) or ""] = true
  end
  return not was or recorded[was] == true
end

---What the work tree holds at a path, and how it came to. A path that was clean at the start
---is compared with HEAD as it is now, so that what a pull brought is no change.
---@param evidence mjchanged.Evidence
---@param path string
---@return mjchanged.Holding
---@return "untouched"|"edited"|"by-git" how It is "by-git" where the start's edit was committed, and HEAD then moved on.
local function in_work_tree(evidence, path)
  local snapshot, now, was = evidence.snapshot, evidence.now, evidence.before.held[path]
  local is = now.held[path] or commits.holding(snapshot, now.head, path)
  if was and is == "" and not now.held[path] then -- git may ignore it by now
    is = holdings.now(snapshot, { path })[path] or holdings.UNKNOWN
  end
  local if_untouched = was or now.committed[path] or is
  if (is == if_untouched and is ~= holdings.UNKNOWN) or is_lagging_submodule(evidence, path) then
    return is, "untouched"
  end
  local trail = evidence.trails[path]
  return is, trail and trail.last == was and not now.held[path] and "by-git" or "edited"
end

---@param evidence mjchanged.Evidence
---@param path string
---@return boolean
local function is_in_index(evidence, path)
  local staged = evidence.now.staged[path]
  return staged ~= nil and is_new(evidence, path, staged)
end

---Whether HEAD has an edit of the path that was made here. One that was undone may have come back, if HEAD
---no longer holds what was found.
---@param evidence mjchanged.Evidence
---@param path string
---@return boolean
local function is_in_head(evidence, path)
  local trail = evidence.trails[path]
  if not trail or not is_new(evidence, path, trail.last) then
    return false
  end
  return trail.state ~= "undone"
    or (trail.may_return and commits.holding(evidence.snapshot, evidence.now.head, path) ~= trail.found)
end

---The two sides of the work that the work tree, the index or HEAD has at a path.
---@param evidence mjchanged.Evidence
---@param path string
---@param held mjchanged.Holding What the work tree holds.
---@return mjchanged.Work
local function left_here(evidence, path, held)
  local now, trail, was = evidence.now, evidence.trails[path], evidence.before.held[path]
  local found = was or (trail and trail.found) or now.committed[path]
  if held == holdings.UNKNOWN then
    return { before = found }
  end
  -- What was left is in the first of the work tree, the index and the last commit that has a change.
  for _, left in ipairs { held, now.staged[path] or held, trail and trail.last } do
    if left ~= found then
      return { before = found, after = left }
    end
  end
  return { before = holdings.UNKNOWN, after = held } -- it undid what others did meanwhile
end

---Follows the reflog. Where a commit that it names has gone, the whole way is unexplained.
---@param evidence mjchanged.Evidence It gets its `route`, `trails` and `made`.
local function follow(evidence)
  local snapshot, before = evidence.snapshot, evidence.before
  local _, message, code = failure.catch(function()
    evidence.route = find_route(snapshot, before)
    evidence.trails, evidence.made = trails.follow(snapshot, evidence.route, before.head)
  end)
  if code == "bad-revision" then
    local route = evidence.route
    route.is_whole, route.moves = false, { { how = "unexplained", from = before.head, to = evidence.now.head } }
    evidence.trails, evidence.made = trails.follow(snapshot, route, before.head)
  elseif code then
    failure.raise(code, "%s", message)
  end
end

---Where the reflog has a gap, any new commit on any branch may have been made here.
---@param evidence mjchanged.Evidence
---@param paths table<string, mjchanged.Work>
local function add_new_branches(evidence, paths)
  local snapshot = evidence.snapshot
  snapshot.warnings:say(
    "HEAD's reflog is off, expired or cut, and does not account for the whole session; others' work may be named too"
  )
  for _, tip in ipairs(commits.tips(snapshot)) do
    if commits.time(snapshot, tip) >= evidence.before.time then
      for path, change in pairs(commits.beside_head(snapshot, tip)) do
        if not paths[path] and is_new(evidence, path, change.after) then
          paths[path] = change
        end
      end
    end
  end
end

---Adds the new names that others gave to files that were edited here.
---@param evidence mjchanged.Evidence
---@param paths table<string, mjchanged.Work>
local function add_new_names(evidence, paths)
  local snapshot, head = evidence.snapshot, evidence.now.head
  local gone = {} ---@type mjchanged.Version[]
  for path, trail in pairs(evidence.trails) do
    local was_edited = (trail.state ~= "undone" or trail.last ~= trail.found) and is_new(evidence, path, trail.last)
    if was_edited and trail.last ~= "" and commits.holding(snapshot, head, path) == "" then
      gone[#gone + 1] = { commit = trail.commit, path = path }
    end
  end
  for _, new in pairs(contents.renames(snapshot, gone, evidence.before.head, head)) do
    paths[new] = paths[new] or { before = "", after = commits.holding(snapshot, head, new) }
  end
end

---Takes out the untracked files that are there only because git has stopped ignoring them.
---@param evidence mjchanged.Evidence
---@param paths table<string, mjchanged.Work>
local function remove_revealed(evidence, paths)
  local was, staged = evidence.before.held, evidence.now.staged
  local appeared = {} ---@type string[]
  for path, change in pairs(paths) do
    if change.before == "" and not (was[path] or staged[path] or evidence.trails[path]) then
      appeared[#appeared + 1] = path
    end
  end
  for _, path in ipairs(ignored.revealed(evidence, appeared)) do
    paths[path] = nil
  end
end

---Whether the work tree, the index or a commit may have work at a path, apart from what a stash took out.
---@param evidence mjchanged.Evidence
---@param path string
---@return boolean
local function has_unstashed_work(evidence, path)
  local held, trail = evidence.now.held[path], evidence.trails[path]
  local is_dirty = held ~= nil and held ~= evidence.before.staged[path] -- --keep-index leaves what was staged
  local is_committed = trail ~= nil and is_new(evidence, path, trail.last)
  return is_dirty or is_committed or is_in_index(evidence, path) or not evidence.route.is_whole
end

---Adds the work that is now in a stash alone, and takes out what was there at the start and was only stashed.
---@param evidence mjchanged.Evidence
---@param paths table<string, mjchanged.Work>
---@return table<string, true> stashed
local function add_stashed(evidence, paths)
  local stashed = {} ---@type table<string, true>
  for path, versions in pairs(stashes.taken(evidence)) do
    local was = evidence.before.held[path]
    local own = lists.find(versions, function(version)
      return is_new(evidence, path, version.after)
    end)
    local is_only_in_stash = not (paths[path] and has_unstashed_work(evidence, path))
    if is_only_in_stash and own then
      paths[path] = { before = was or own.before, after = own.after }
    elseif is_only_in_stash and paths[path] and lists.set(lists.pluck(versions, "after"))[was] then
      paths[path] = nil
    end
    stashed[path] = true
  end
  return stashed
end

---@param evidence mjchanged.Evidence
---@return table<string, mjchanged.Work>
local function find_work(evidence)
  local touched, paths = {}, {} ---@type table<string, true>, table<string, mjchanged.Work>
  for _, by_path in ipairs { evidence.before.held, evidence.now.held, evidence.trails } do
    for path in pairs(by_path) do
      touched[path] = true
    end
  end
  local not_here, put_back = {}, {} ---@type table<string, mjchanged.PathTrail>, table<string, mjchanged.Holding>
  for path in pairs(touched) do
    local held, how = in_work_tree(evidence, path)
    if how == "edited" or is_in_index(evidence, path) or is_in_head(evidence, path) then
      paths[path] = left_here(evidence, path, held)
    else
      not_here[path] = evidence.trails[path]
      if how == "by-git" and not_here[path].state == "undone" then
        put_back[path] = held
      end
    end
  end
  remove_revealed(evidence, paths)
  local on_branches = trails.on_branches(evidence.snapshot, evidence.route, not_here)
  for path, trail in pairs(not_here) do
    local found = evidence.before.held[path] or trail.found
    if put_back[path] and not on_branches[path] then -- no branch has the start's edit either, so it was discarded
      paths[path] = { before = found, after = put_back[path] }
    end
    for _, held in ipairs(on_branches[path] or {}) do
      if is_new(evidence, path, held) then
        paths[path] = { before = found, after = held }
      end
    end
  end
  if not evidence.route.is_whole then
    add_new_branches(evidence, paths)
  end
  add_new_names(evidence, paths)
  return paths
end

---It reads no history unless HEAD or its reflog has moved, or there is no reflog.
---@param snapshot mjchanged.Snapshot
---@param before mjchanged.TreeState
---@param now mjchanged.TreeState Just taken from this snapshot.
---@return mjchanged.Step
function work.between(snapshot, before, now)
  local route = { moves = {}, is_whole = true, began = before.time, earlier = {} }
  local evidence = { snapshot = snapshot, before = before, now = now, route = route, trails = {}, made = {} }
  if before.head ~= now.head or before.reflog ~= now.reflog or now.reflog == reflog.EMPTY then
    follow(evidence)
  end
  local moved = commits.diff(snapshot, before.head, now.head)
  evidence.moved = moved
  local paths = find_work(evidence)
  local stashed = add_stashed(evidence, paths)

  local others = lists.filter(text.sorted_keys(moved), function(path)
    return not paths[path]
  end)
  ---@param old_names string[]
  ---@return table<string, string>
  local function renamed(old_names)
    local gone = {} ---@type mjchanged.Version[]
    for _, path in ipairs(old_names) do
      if moved[path] and moved[path].after == "" then
        gone[#gone + 1] = { commit = before.head, path = path }
      end
    end
    return contents.renames(snapshot, gone, before.head, now.head)
  end
  return {
    paths = paths,
    stashed = stashed,
    commits = evidence.made,
    others = others,
    is_exact = evidence.route.is_whole,
    moved = moved,
    edited = evidence.trails,
    renamed = renamed,
  }
end

return work
