--- Finds the changes that new versions of files have.
---
--- Each version is compared with all its *origins*: the versions that were there before, or that git has
--- brought. A line is new only if it is new to each. So a pull, a pick, a revert, a rename and a popped
--- stash write no line, though none of them has a rule of its own.
---
--- Git can also bring lines from a stash or a branch and leave no trace. Lines that are there may as well have
--- been typed, so they go to no one, and the file has an uncertain change as a whole.
local credit = require("mjchanged.follow.credit")
local holdings = require("mjchanged.work.holdings")
local ignored = require("mjchanged.work.ignored")
local internal = require("mjchanged")._internal
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local prints = require("mjchanged.work.prints")
local stashes = require("mjchanged.work.stashes")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")

---A run of added lines, perhaps of none. A change to a whole file has only the fields below.
---@class mjchanged.KeptChange: mjchanged.Run
---@field id mjchanged.Order
---@field left string? What the path held after it, as records/left words that.
---@field uncertain boolean?
---@field from string? The path that the file was moved from.

---@alias mjchanged.NewVersion { path: string, holding: mjchanged.Holding, prints: string?, origins: mjchanged.Holding[] }

---@class mjchanged.Finder
---@field journal mjchanged.Journal
---@field snapshot mjchanged.Snapshot
---@field tree string
---@field last mjchanged.TreeState
---@field id mjchanged.Order It comes before those of all the changes.
---@field found table<string, mjchanged.KeptChange[]> For each path that has been judged.
---@field seen table<string, mjchanged.Holding> What `attach` has found staged since the last look.
---@field visited string[] The commits that HEAD has been at, oldest first.
---@field moved_to table<string, true> Those that it has only now gone to.
---@field stashes string[] Those that have just been made, or have gone.
---@field old_stashes string[]
---@field has_git_run boolean Whether git may have written to the work tree.
---@field private files_read integer
local Finder = { NO_CHANGES = {} }
Finder.__index = Finder

local MOST_FILES, MOST_ORIGINS, DEPTH = 2000, 10, 5

---The last commits of HEAD and of the newest branches, and whether each is a branch's.
---@type fun(snapshot: mjchanged.Snapshot): table<string, boolean>
local nearby_commits = once(function(snapshot)
  ---@cast snapshot mjchanged.Snapshot
  local found, head = {}, snapshot:facts().head ---@type table<string, boolean>, string?
  for _, tip in ipairs(lists.append({ head }, lists.slice(trees.newest_tips(snapshot), 1, MOST_ORIGINS))) do
    local commit = tip ---@type string?
    for _ = 1, DEPTH do
      if commit and found[commit] == nil then
        found[commit], commit = tip ~= head, (snapshot.git:parents(commit) or {})[1]
      end
    end
  end
  return found
end)

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param last mjchanged.TreeState The last look's.
---@return mjchanged.Finder
function Finder.new(journal, snapshot, last)
  local self = { journal = journal, snapshot = snapshot, tree = trees.own(snapshot).id, last = last, files_read = 0 }
  self.id, self.found, self.seen, self.visited, self.stashes, self.old_stashes =
    journal:next_order(), {}, {}, {}, {}, {}
  self.moved_to, self.has_git_run = {}, true
  return setmetatable(self, Finder)
end

---@private
---@param path string
---@return mjchanged.Holding[] origins Each once, the last look's first.
---@return table<mjchanged.Holding, true> is_origin It also has "", where the path was absent.
function Finder:origins(path)
  local origins, is_origin = {}, {} ---@type mjchanged.Holding[], table<mjchanged.Holding, true>
  ---@param holding mjchanged.Holding?
  local function add(holding)
    if holding and holding ~= "" and not is_origin[holding] then
      origins[#origins + 1] = holding
    end
    is_origin[holding or "none"] = true
  end
  add(self.last.held[path])
  add(self.seen[path])
  for i = #self.visited, math.max(#self.visited - MOST_ORIGINS, 1), -1 do
    add(self.snapshot.git:side(self.visited[i], path) or "")
  end
  for _, stash in ipairs(self.stashes) do
    add(stashes.holding(self.snapshot, stash, path))
  end
  is_origin[""] = is_origin[""] or not origins[1] or nil
  return origins, is_origin
end

---The versions that `stash apply`, `cherry-pick -n`, `merge --squash` or `restore --source` may have brought.
---@private
---@param path string
---@return table<mjchanged.Holding, boolean> holdings Whether a part of each counts too, and not only all of it.
function Finder:doubtful_origins(path)
  local found = {} ---@type table<mjchanged.Holding, boolean>
  for commit, is_beside in pairs(self.has_git_run and nearby_commits(self.snapshot) or {}) do
    local holding = not self.moved_to[commit] and self.snapshot.git:side(commit, path) or ""
    found[holding] = found[holding] or is_beside
  end
  for _, stash in ipairs(self.old_stashes) do
    found[stashes.holding(self.snapshot, stash, path) or ""] = true
  end
  found[""] = nil
  return found
end

---@private
---@param version mjchanged.NewVersion
---@param is_work_tree boolean Only there is it a change to delete a line that was never committed.
---@return mjchanged.Hunk[] hunks
---@return boolean is_whole Whether the file has changed as a whole too.
function Finder:compare(version, is_work_tree)
  local new = version.prints
  if not new or version.holding == "" then
    return {}, true
  end
  local hunks ---@type mjchanged.Hunk[]?
  local has_same_lines, has_new_mode = new == "", version.origins[1] ~= nil
  for _, holding in ipairs(version.origins) do
    local old = self.journal:prints(self.tree, version.path, holding)
    if not old then
      return {}, true
    end
    local diff, is_heads = internal.lines.diff(old, new), holding == self.last.committed[version.path]
    hunks = hunks and prints.narrow(hunks, diff, is_work_tree and is_heads) or diff
    has_same_lines = has_same_lines or old == new
    has_new_mode = has_new_mode and holding:sub(1, 6) ~= version.holding:sub(1, 6)
  end
  return hunks or internal.lines.diff("", new), has_same_lines or has_new_mode
end

---@private
---@param version mjchanged.NewVersion
---@param old_name string? The file that it may have been moved from.
---@param index table<string, mjchanged.Holding>?
---@return mjchanged.KeptChange[] changes With no ids yet.
function Finder:changes_of(version, old_name, index)
  local journal, path = self.journal, version.path
  local hunks, is_whole = self:compare(version, index ~= nil)
  ---@param other string? The fingerprints of one more version.
  ---@return boolean has_any Whether it has some of the lines, which are then taken out.
  local function take_out(other)
    local count = prints.added(hunks)
    hunks = other and count > 0 and prints.narrow(hunks, internal.lines.diff(other, version.prints), true) or hunks
    return prints.added(hunks) < count
  end
  if index and index[path] == holdings.UNKNOWN then
    take_out(prints.of_markers(self.snapshot, path))
  end
  for _, holding in ipairs(old_name and self:origins(old_name) or {}) do
    is_whole = take_out(journal:prints(self.tree, old_name --[[@as string]], holding)) or is_whole
  end
  local is_doubtful = false
  for holding, counts_in_part in pairs((hunks[1] or is_whole) and self:doubtful_origins(path) or {}) do
    if holding == version.holding then
      return { { uncertain = true } }
    end
    is_doubtful = counts_in_part and take_out(prints.of_holding(self.snapshot, holding)) or is_doubtful
  end
  local modified = index and hunks[1] and select(2, internal.survey.times(self.snapshot:absolute(path)))
  if modified and self.last.clock and ignored.is_older(modified, self.last.clock) then
    hunks, is_whole = {}, true -- it was written before the last look, and has only been moved here or come into view
  end
  local changes = lists.map(hunks, function(hunk)
    return prints.run(version.prints, hunk.first, hunk.count)
  end)
  if is_whole or is_doubtful then
    table.insert(changes, { uncertain = not is_whole or nil, from = old_name })
  end
  return changes
end

---The versions that no origin has. Only so many are read, work first. A record is no one's change.
---@private
---@param held table<string, mjchanged.Holding>
---@return mjchanged.NewVersion[]
function Finder:new_versions(held)
  local work, generated, versions = {}, {}, {} ---@type string[], string[], mjchanged.NewVersion[]
  for _, path in ipairs(text.sorted_keys(held)) do
    self.found[path] = self.found[path] or Finder.NO_CHANGES
    if held[path] ~= self.last.held[path] and not select(2, self:origins(path))[held[path]] then
      local rule = self.snapshot:classifier():match(path)
      if not (rule and rule.source == "record-store") then
        table.insert(rule and generated or work, path)
      end
    end
  end
  for _, path in ipairs(lists.append(work, generated)) do
    if self.files_read < MOST_FILES then
      versions[#versions + 1] = { path = path, holding = held[path], origins = (self:origins(path)) }
      self.files_read = self.files_read + 1
    else
      self.found[path] = credit.UNREAD
    end
  end
  return versions
end

---Finds the files that have gone, or that others have replaced, as any version may have been moved from one.
---@private
---@param versions mjchanged.NewVersion[]
---@param held table<string, mjchanged.Holding>
---@return fun(all: string): string? likest
function Finder:find_gone(versions, held)
  local has_new_file = lists.find(versions, function(version)
    return not version.origins[1]
  end)
  local gone, count = {}, 0 ---@type table<string, string>, integer
  for _, paths in ipairs { versions[1] and held, has_new_file and self.last.held } do -- git may never have had it
    for path in pairs(paths) do
      if count < MOST_FILES and (held[path] or internal.files.kind(self.snapshot:absolute(path)) or "") == "" then
        local origin = self:origins(path)[1]
        gone[path], count = origin and self.journal:prints(self.tree, path, origin), count + 1
      end
    end
  end
  for _, version in ipairs(has_new_file and versions or {}) do
    local old = version.origins[1] and self.journal:prints(self.tree, version.path, version.origins[1])
    local is_replaced = old and not prints.likest { old = old }(version.prints or "")
    gone[version.path] = is_replaced and old or gone[version.path]
  end
  return prints.likest(gone)
end

---Adds the changes that some new versions of files have.
---@param held table<string, mjchanged.Holding>
---@param index table<string, mjchanged.Holding>? It is given where the versions are the work tree's.
---@return mjchanged.NewVersion[] versions Those that were read.
function Finder:take(held, index)
  local versions = self:new_versions(held)
  for _, version in ipairs(versions) do
    if index then
      version.prints = prints.of_file(self.snapshot, version.path)
    else
      version.prints = prints.of_holding(self.snapshot, version.holding)
    end
  end
  local likest = self:find_gone(versions, held)
  for _, version in ipairs(versions) do
    local changes = self:changes_of(version, likest(version.prints or ""), index)
    for _, change in ipairs(changes) do
      change.id, change.left = self.journal:next_order(), left.word(version.holding)
    end
    self.found[version.path] = lists.append(lists.slice(self.found[version.path], 1), changes)
  end
  return versions
end

---Whether all that has happened to a dirty path is that a stash was popped.
---@param path string
---@return boolean?
function Finder:is_popped(path)
  local is_unchanged = self.found[path] and not self.found[path][1]
  return is_unchanged
    and lists.find(self.stashes, function(stash)
        return stashes.holding(self.snapshot, stash, path)
      end)
      ~= nil
end

return Finder
