--- Finds the changes that new versions of files have.
---
--- Each version is compared with all its *origins*: the versions that were there before, or that git has
--- brought. A line is new only if it is new to each. So a pull, a pick, a revert, a rename and a popped
--- stash write no line, though none of them has a rule of its own.
local credit = require("mjchanged.follow.credit")
local internal = require("mjchanged")._internal
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local stashes = require("mjchanged.work.stashes")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")

---A run of added lines, perhaps of none. A change to a whole file has only the fields below.
---@class mjchanged.KeptChange: mjchanged.Run
---@field id mjchanged.Order
---@field left string? What the path held after it, as records/left words that.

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
---@field stashes string[]
---@field private files_read integer
local Finder = { NO_CHANGES = {} }
Finder.__index = Finder

local MOST_FILES, MOST_ORIGINS = 2000, 10

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param last mjchanged.TreeState The last look's.
---@return mjchanged.Finder
function Finder.new(journal, snapshot, last)
  local self = { journal = journal, snapshot = snapshot, tree = trees.own(snapshot).id, last = last, files_read = 0 }
  self.id, self.found, self.seen, self.visited, self.moved_to, self.stashes = journal:next_order(), {}, {}, {}, {}, {}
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
    add(internal.history.side(self.snapshot.git, self.visited[i], path) or "")
  end
  for _, stash in ipairs(self.stashes) do
    add(stashes.holding(self.snapshot, stash, path))
  end
  is_origin[""] = is_origin[""] or not origins[1] or nil
  return origins, is_origin
end

---`cherry-pick -n`, `merge --squash` and `checkout BRANCH -- PATH` stage another branch's lines, and leave no trace.
---@private
---@param version mjchanged.NewVersion
---@param hunks mjchanged.Hunk[]
---@return mjchanged.Hunk[]
function Finder:without_branches(version, hunks)
  local is_tried, branches = { [""] = true }, 0 ---@type table<string, boolean>, integer
  for _, tip in ipairs(trees.newest_tips(self.snapshot)) do
    if branches == MOST_ORIGINS or not hunks[1] then
      break
    elseif not self.moved_to[tip] then
      local holding = internal.history.side(self.snapshot.git, tip, version.path) or ""
      local old = not is_tried[holding] and prints.of_holding(self.snapshot, holding)
      if old then
        hunks = prints.narrow(hunks, internal.lines.diff(old, version.prints), true)
      end
      is_tried[holding], branches = true, branches + 1
    end
  end
  return hunks
end

---@private
---@param version mjchanged.NewVersion
---@param source mjchanged.NewVersion Itself, or that of its old name.
---@param is_work_tree boolean Only there is it a change to delete a line that was never committed.
---@return mjchanged.Hunk[] hunks
---@return boolean is_whole Whether the file has changed as a whole too.
function Finder:compare(version, source, is_work_tree)
  local new = version.prints
  if not new or version.holding == "" then
    return {}, true
  end
  local hunks ---@type mjchanged.Hunk[]?
  local has_same_lines, has_new_mode = new == "", source.origins[1] ~= nil
  for _, holding in ipairs(source.origins) do
    local old = self.journal:prints(self.tree, source.path, holding)
    if not old then
      return {}, true
    end
    local diff, is_heads = internal.lines.diff(old, new), holding == self.last.committed[source.path]
    hunks = hunks and prints.narrow(hunks, diff, is_work_tree and is_heads) or diff
    has_same_lines = has_same_lines or old == new
    has_new_mode = has_new_mode and holding:sub(1, 6) ~= version.holding:sub(1, 6)
  end
  return hunks or internal.lines.diff("", new), has_same_lines or has_new_mode or source ~= version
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

---Pairs each file that is new with the one that has gone and is most like it.
---@private
---@param versions mjchanged.NewVersion[]
---@param held table<string, mjchanged.Holding>
---@return table<mjchanged.NewVersion, mjchanged.NewVersion> sources
function Finder:find_renames(versions, held)
  local added = lists.filter(versions, function(version)
    return version.prints and not version.origins[1]
  end)
  local gone, by_path, count = {}, {}, 0 ---@type table<string, string>, table<string, mjchanged.NewVersion>, integer
  for _, paths in ipairs(added[1] and { held, self.last.held } or {}) do -- git may never have had the old name
    for path in pairs(paths) do
      if count < MOST_FILES and (held[path] or internal.files.kind(self.snapshot:absolute(path)) or "") == "" then
        local origins = self:origins(path)
        gone[path] = origins[1] and self.journal:prints(self.tree, path, origins[1])
        by_path[path], count = { path = path, holding = "", origins = origins }, count + 1
      end
    end
  end
  local likest, sources = prints.likest(gone), {} ---@type function, table<mjchanged.NewVersion, mjchanged.NewVersion>
  for _, version in ipairs(added) do
    sources[version] = by_path[likest(version.prints)]
  end
  return sources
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
  local sources = self:find_renames(versions, held)
  for _, version in ipairs(versions) do
    local path = version.path
    local hunks, is_whole = self:compare(version, sources[version] or version, index ~= nil)
    if hunks[1] and (not index or (index[path] and index[path] ~= self.last.staged[path])) then
      hunks = self:without_branches(version, hunks)
      is_whole = is_whole or not hunks[1]
    end
    local changes = {} ---@type mjchanged.KeptChange[]
    for i = 1, #hunks + (is_whole and 1 or 0) do
      changes[i] = hunks[i] and prints.run(version.prints, hunks[i].first, hunks[i].count) or {} --[[@as table]]
      changes[i].id, changes[i].left = self.journal:next_order(), left.word(version.holding)
    end
    self.found[path] = lists.append(lists.slice(self.found[path], 1), changes)
  end
  return versions
end

return Finder
