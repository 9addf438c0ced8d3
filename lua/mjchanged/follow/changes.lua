--- Finds the lines that were written in a work tree since it was last seen.
---
--- Each new version of a file is compared with all its *origins*: the versions that were there before,
--- or that git has brought. A line is new only if it is new to each. So a pull, a pick, a revert, a
--- rename and a popped stash write no line, though none of them has a rule of its own.
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local reflog = require("mjchanged.work.reflog")
local stashes = require("mjchanged.work.stashes")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")

---A run of added lines, perhaps of none. A change to a whole file has only the fields below.
---@class mjchanged.KeptChange: mjchanged.Run
---@field id mjchanged.Order
---@field left string? What the path held after it, as records/left words that.

---How far a tree has been searched for changes. A mjchanged.TreeState is one.
---@class mjchanged.Mark
---@field head string?
---@field reflog string?
---@field time integer
---@field stashes string[]?
---@field seen table<string, mjchanged.Holding>? What `attach` has found staged since the last look.

---A line of a tree's log. It has one of the last three.
---@class mjchanged.TreeEntry
---@field id mjchanged.Order
---@field paths string[]? Those that the commit changed, or that were put back as HEAD has them.
---@field commit string? It was made here.
---@field is_fetched true? Or else it may have been.
---@field changes table<string, mjchanged.KeptChange[]>? A person's.
---@field is_discard true?

---@class mjchanged.Finder
---@field found table<string, mjchanged.KeptChange[]> For each path that has been judged.
---@field private journal mjchanged.Journal
---@field private snapshot mjchanged.Snapshot
---@field private tree string
---@field private last mjchanged.TreeState
---@field private seen table<string, mjchanged.Holding>
---@field private visited string[] The commits that HEAD has been at, oldest first.
---@field private stashes string[]
---@field private tips string[]?
---@field private moved_to table<string, true> Where HEAD has gone since the mark.
---@field private budget integer How many more files may be read.
local Finder = {}
Finder.__index = Finder

local MOST_FILES, MOST_COMMITS, MOST_ORIGINS = 2000, 100, 10

-- These make a commit of what someone else wrote.
local IMPORTS = { "^cherry%-pick", "^commit %(cherry%-pick%)", "^revert", "^am" }

---Cuts changes down to what is a change from one more version too.
---@param changes mjchanged.Hunk[]
---@param hunks mjchanged.Hunk[] The diff from that version.
---@param keeps_deletions boolean? That version only tells of added lines.
---@return mjchanged.Hunk[]
local function narrow(changes, hunks, keeps_deletions)
  local kept, at = {}, 1 ---@type mjchanged.Hunk[], integer
  for _, change in ipairs(changes) do
    local is_spared = keeps_deletions and change.count == 0
    if is_spared then
      kept[#kept + 1] = change
    end
    while hunks[at] and hunks[at].first + hunks[at].count < change.first do
      at = at + 1
    end
    for i = at, is_spared and 0 or #hunks do
      local first = math.max(change.first, hunks[i].first)
      local count = math.min(change.first + change.count, hunks[i].first + hunks[i].count) - first
      local old_count = math.min(change.old_count, hunks[i].old_count)
      if count < 0 then
        break
      elseif count > 0 or old_count > 0 then
        kept[#kept + 1] = { first = first, count = count, old_first = change.old_first, old_count = old_count }
      end
    end
  end
  return kept
end

---@param tree string
---@param path string
---@return string
local function file_of(tree, path)
  return ("lines/%s+%s"):format(tree, internal.text.sha256(path):sub(1, 16))
end

---A version's fingerprints: those that a look kept, or else those of git's blob.
---@param journal mjchanged.Journal
---@param tree string
---@param path string
---@param holding mjchanged.Holding
---@return string?
function Finder.prints_of(journal, tree, path, holding)
  local kept = journal:read(file_of(tree, path))[1] ---@type { holding: string, prints: string }?
  return kept and kept.holding == holding and kept.prints or prints.of_holding(journal.snapshot, holding)
end

---@param journal mjchanged.Journal
---@param tree string
---@param path string
function Finder.forget(journal, tree, path)
  journal:write(file_of(tree, path), {})
end

---@private
---@param path string
---@return mjchanged.Holding[] holdings Each once, the last look's first.
function Finder:origins(path)
  local all = {} ---@type mjchanged.Holding[]
  all[1] = self.last.held[path]
  all[#all + 1] = self.seen[path]
  for i = #self.visited, math.max(#self.visited - MOST_ORIGINS, 1), -1 do
    all[#all + 1] = internal.history.side(self.snapshot.git, self.visited[i], path) or ""
  end
  for _, stash in ipairs(self.stashes) do
    all[#all + 1] = stashes.holding(self.snapshot, stash, path)
  end
  local is_listed = {} ---@type table<string, true>
  return lists.filter(all[1] and all or { "" }, function(holding)
    local is_first = not is_listed[holding]
    is_listed[holding] = true
    return is_first
  end)
end

---`cherry-pick -n`, `merge --squash` and `checkout BRANCH -- PATH` stage another branch's lines, and leave no trace.
---@private
---@param path string
---@param new string
---@param hunks mjchanged.Hunk[]
---@return mjchanged.Hunk[]
function Finder:without_branches(path, new, hunks)
  self.tips = self.tips
    or lists.filter(trees.newest_tips(self.snapshot), function(tip)
      return not self.moved_to[tip]
    end)
  local is_tried = { [""] = true } ---@type table<string, boolean>
  for i = 1, math.min(#self.tips, MOST_ORIGINS) do
    local holding = internal.history.side(self.snapshot.git, self.tips[i], path) or ""
    local old = hunks[1] and not is_tried[holding] and prints.of_holding(self.snapshot, holding)
    hunks, is_tried[holding] = old and narrow(hunks, internal.lines.diff(old, new), true) or hunks, true
  end
  return hunks
end

---@class mjchanged.NewVersion
---@field path string
---@field holding mjchanged.Holding
---@field prints string?
---@field origins mjchanged.Holding[]
---@field from mjchanged.NewVersion? That of its old name.
---@field is_staged boolean

---@private
---@param version mjchanged.NewVersion
---@param is_work_tree boolean? Only there is it a change to delete a line that was never committed.
---@return mjchanged.Hunk[] hunks
---@return boolean is_whole Whether the file has changed as a whole too.
function Finder:compare(version, is_work_tree)
  local source, new = version.from or version, version.prints
  if not new or version.holding == "" then
    return {}, true
  end
  local hunks, is_spacing, is_new_mode = nil, new == "", true ---@type mjchanged.Hunk[]?, boolean, boolean
  for _, holding in ipairs(source.origins) do
    if holding ~= "" then
      local old = Finder.prints_of(self.journal, self.tree, source.path, holding)
      if not old then
        return {}, true
      end
      local diff = internal.lines.diff(old, new)
      hunks = hunks and narrow(hunks, diff, is_work_tree and holding == self.last.committed[source.path]) or diff
      is_spacing, is_new_mode = is_spacing or old == new, is_new_mode and holding:sub(1, 6) ~= version.holding:sub(1, 6)
    end
  end
  local is_whole = is_spacing or version.from ~= nil or (hunks ~= nil and is_new_mode)
  hunks = hunks or internal.lines.diff("", new)
  if version.is_staged and hunks[1] then
    hunks = self:without_branches(version.path, new, hunks)
    is_whole = is_whole or not hunks[1]
  end
  return hunks, is_whole
end

---The versions that no origin has, work first, as only so many are read. A record is no one's change.
---@private
---@param held table<string, mjchanged.Holding>
---@return mjchanged.NewVersion[]
function Finder:new_versions(held)
  local work, generated = {}, {} ---@type mjchanged.NewVersion[], mjchanged.NewVersion[]
  for _, path in ipairs(text.sorted_keys(held)) do
    local holding = held[path]
    self.found[path] = self.found[path] or {}
    local origins = holding ~= self.last.held[path] and self:origins(path)
    if origins and not lists.set(origins)[holding] then
      local rule = self.snapshot:classifier():match(path)
      if not (rule and rule.source == "record-store") then
        table.insert(rule and generated or work, { path = path, holding = holding, origins = origins })
      end
    end
  end
  return lists.append(work, generated)
end

---Pairs each file that is new with the one that has gone and is most like it.
---@private
---@param versions mjchanged.NewVersion[]
---@param held table<string, mjchanged.Holding>
function Finder:find_renames(versions, held)
  local added = lists.filter(versions, function(version)
    return version.prints and #version.origins == 1 and version.origins[1] == ""
  end)
  if not added[1] then
    return
  end
  local gone, sources, count = {}, {}, 0 ---@type table<string, string>, table<string, mjchanged.NewVersion>, integer
  for _, paths in ipairs { held, self.last.held } do -- git may never have had the old name
    for path in pairs(paths) do
      if count < MOST_FILES and (held[path] or internal.files.kind(self.snapshot:absolute(path)) or "") == "" then
        local origins = lists.filter(self:origins(path), function(origin)
          return origin ~= ""
        end)
        gone[path] = origins[1] and Finder.prints_of(self.journal, self.tree, path, origins[1])
        sources[path], count = { path = path, origins = origins }, count + 1
      end
    end
  end
  local likest = prints.likest(gone)
  for _, version in ipairs(added) do
    version.from = sources[likest(version.prints)]
  end
end

---Adds the changes that some new versions of files have.
---@param held table<string, mjchanged.Holding>
---@param staged table<string, mjchanged.Holding>? With it, they are the work tree's, and this is the index.
function Finder:take(held, staged)
  local versions, kept = self:new_versions(held), {} ---@type mjchanged.NewVersion[], table<string, table>
  for i = 1, math.min(#versions, self.budget) do
    local version = versions[i]
    local path = version.path
    version.is_staged = not staged or (staged[path] ~= nil and staged[path] ~= self.last.staged[path])
    if staged then
      version.prints = prints.of_file(self.snapshot, path)
      kept[path] = version.prints and { holding = version.holding, prints = version.prints }
    else
      version.prints = prints.of_holding(self.snapshot, version.holding)
    end
  end
  self.budget = math.max(self.budget - #versions, 0)
  self:find_renames(versions, held)
  for _, version in ipairs(versions) do
    local hunks, is_whole = self:compare(version, staged ~= nil)
    local changes = lists.map(hunks, function(hunk)
      return prints.run(version.prints, hunk.first, hunk.count)
    end) ---@type mjchanged.KeptChange[]
    if is_whole then
      table.insert(changes, {})
    end
    for _, change in ipairs(changes) do
      change.id, change.left = self.journal:next_order(), left.word(version.holding)
    end
    lists.append(self.found[version.path], changes)
  end
  for path in pairs(staged and held or {}) do
    if kept[path] or self.last.held[path] then
      self.journal:write(file_of(self.tree, path), { kept[path] })
    end
  end
end

---Takes a commit that was made here, and logs it for `attach`, as it may have run no hook.
---@private
---@param entry mjchanged.ReflogEntry
function Finder:take_commit(entry)
  local kind, step = reflog.kind_of(entry.message)
  if kind ~= "commit" and kind ~= "unknown" and step ~= "continue" then
    return
  end
  local parents, held = commits.parents(self.snapshot, entry.to), {} ---@type string[], table<string, mjchanged.Holding>
  local is_import = text.matches_any(entry.message, IMPORTS)
  for path, change in pairs(commits.diff(self.snapshot, parents[1], entry.to)) do
    held[path] = change.after
    if is_import then
      self.found[path] = self.found[path] or {}
    end
  end
  if is_import then
    return
  elseif kind == "commit" then -- of any other, it is not known whose lines it has
    lists.append(self.visited, parents)
    self:take(held)
  end
  local id = self.journal:next_order()
  self.journal:append(self.tree .. ".log", { id = id, commit = entry.to, paths = text.sorted_keys(held) })
end

---Where the reflog does not reach back to the mark, any commit that HEAD has gained may have been made here.
---@param snapshot mjchanged.Snapshot
---@param mark mjchanged.Mark
---@param now mjchanged.Mark
---@return mjchanged.ReflogEntry[]
local function moves_since(snapshot, mark, now)
  if mark.reflog == now.reflog and mark.head == now.head then
    return {}
  end
  local log = reflog.read(snapshot)
  local place = reflog.place_of(log, mark --[[@as mjchanged.TreeState]])
  if not (place and log[1]) then
    local gained = now.head and internal.history.between(snapshot.git, mark.head, now.head) or {}
    place, log = 0, lists.map(gained, function(id)
      return { to = id, message = "" }
    end)
  end
  return table.move(log, math.max(place, #log - MOST_COMMITS) + 1, #log, 1, {})
end

---@private
---@param stash string
function Finder:take_stash(stash)
  local parents, held = commits.parents(self.snapshot, stash), {} ---@type string[], table<string, mjchanged.Holding>
  for _, changes in ipairs {
    commits.diff(self.snapshot, parents[1], stash),
    commits.diff(self.snapshot, nil, parents[3]),
  } do
    for path, change in pairs(changes) do
      held[path] = change.after
    end
  end
  lists.append(self.visited, { parents[1] })
  self:take(held)
end

---Takes the commits and the stashes that have been made since the mark.
---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param last mjchanged.TreeState The last look's.
---@param mark mjchanged.Mark
---@param now mjchanged.Mark
---@return mjchanged.Finder
function Finder.new(journal, snapshot, last, mark, now)
  local tree, moves = trees.own(snapshot).id, moves_since(snapshot, mark, now)
  local self = setmetatable({ journal = journal, snapshot = snapshot, tree = tree, last = last, found = {} }, Finder)
  self.seen, self.visited, self.budget, self.moved_to = mark.seen or {}, { mark.head }, MOST_FILES, {}
  self.stashes = lists.append({}, mark.stashes or now.stashes --[[@as string[] ]])
  for _, entry in ipairs(moves) do
    self.moved_to[entry.to or ""] = true
  end
  for _, entry in ipairs(moves) do
    if entry.to then
      failure.catch(self.take_commit, self, entry) -- it may have gone
      table.insert(self.visited, entry.to)
    end
  end
  local is_old = lists.set(self.stashes)
  for i = #now.stashes, 1, -1 do
    if not is_old[now.stashes[i]] then
      failure.catch(self.take_stash, self, now.stashes[i])
      table.insert(self.stashes, now.stashes[i])
    end
  end
  for name, suffix in pairs { MERGE_HEAD = "", CHERRY_PICK_HEAD = "", REBASE_HEAD = "", REVERT_HEAD = "^" } do
    for id in (internal.files.read(snapshot.git_dir .. "/" .. name) or ""):gmatch("%x+") do
      table.insert(self.visited, id .. suffix)
    end
  end
  lists.append(self.visited, { now.head })
  return self
end

return Finder
