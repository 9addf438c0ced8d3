--- The rule for which of the journal's changes a commit holds.
local authors = require("mjchanged.links.authors")
local internal = require("mjchanged")._internal
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local stashes = require("mjchanged.work.stashes")
local text = require("mjchanged.util.text")

local held = {}

---@class mjchanged.Candidate: mjchanged.OwnChange
---@field account mjchanged.Account? Absent from one that only keeps others from its lines: a person's, or one that is published.
---@field needs_lines boolean? Only its own lines can show that a commit holds it. It was thrown away, or a record has had it.
---@field is_reworked boolean? A commit holds it, but none of its lines.

---A commit that has been made, or is about to be.
---@class mjchanged.Proposed
---@field sides table<string, mjchanged.Work> What it changes, by path.
---@field tree string? The work tree that it is made in.
---@field id mjchanged.Order? It cannot hold a later change.
---@field is_work_tree boolean? The new side is the work tree's.
---@field is_gone fun(path: string): boolean

---@class mjchanged.HeldFile
---@field prints string?
---@field candidates mjchanged.Candidate[]
---@field held table<mjchanged.Candidate, "surely"|"reworked">
---@field owners table<integer, mjchanged.Order> The change that each added line is from.

-- Two neighbours that are both common, such as a brace and a blank line, tell a place only within so many lines.
local NEAR = 20

---Whether a change is in some other version of a file, and not in the one that is committed.
---@param change mjchanged.Candidate
---@param version { word: string?, counts: table<string, integer> }
---@param committed table<string, integer> Its counts of fingerprints.
---@return boolean
local function is_only_in(change, version, committed)
  for print in (change.lines or ""):gmatch("....") do
    if (version.counts[print] or 0) > (committed[print] or 0) then
      return true
    end
  end
  return (change.lines or "") == ""
    and (version.word and change.left == version.word or (change.lines == "" and not version.word))
end

---Tells which changes to a path have been left out of a commit, as they are still in the work tree or in a stash.
---@param snapshot mjchanged.Snapshot
---@param path string
---@param holding mjchanged.Holding What is committed.
---@param all string? Its fingerprints.
---@param last { holding: string, prints: string? }? One more version: the last look's.
---@return fun(change: mjchanged.Candidate): boolean
function held.left_out(snapshot, path, holding, all, last)
  local versions, committed = {}, nil ---@type { word: string?, counts: table<string, integer> }[], table<string, integer>?
  ---@param other mjchanged.Holding?
  ---@param its_prints string?
  local function add(other, its_prints)
    if other ~= holding and (other or its_prints ~= all) then
      table.insert(versions, { word = other and left.word(other), counts = prints.counts(its_prints or "") })
    end
  end
  add(nil, all and prints.of_file(snapshot, path))
  for _, stash in ipairs(stashes.list(snapshot)) do
    local stashed = stashes.holding(snapshot, stash, path) or holding
    add(stashed, stashed ~= holding and prints.of_holding(snapshot, stashed) or nil)
  end
  if last then
    add(last.holding, last.prints)
  end
  return function(change)
    return lists.find(versions, function(version)
      committed = committed or prints.counts(all or "")
      return is_only_in(change, version, committed)
    end) ~= nil
  end
end

---Gives a test of whether a commit changes the place between a change's two neighbours.
---@param old string
---@param new string
---@param hunks mjchanged.Hunk[]
---@return fun(change: mjchanged.Run): "surely"|"reworked"|nil
local function place_test(old, new, hunks)
  local starts, ends = {}, {} ---@type table<string, mjchanged.Hunk[]>, table<mjchanged.Hunk, table<string, integer>>
  for _, hunk in ipairs(hunks) do
    local run = prints.run(new, hunk.first, hunk.count)
    local inside = run.lines .. prints.run(old, hunk.old_first, hunk.old_count).lines
    ends[hunk] = prints.counts(inside .. run.after)
    for print in pairs(prints.counts(run.before .. inside)) do
      starts[print] = starts[print] or {}
      table.insert(starts[print], hunk)
    end
  end
  local counts = prints.counts(new)
  return function(change)
    local is_telling = (counts[change.before] or 0) <= 1 or (counts[change.after] or 0) <= 1
    local hunk = lists.find(starts[change.before] or {}, function(hunk)
      local is_near = change.at >= hunk.first - NEAR and change.at <= hunk.first + hunk.count + NEAR
      return ends[hunk][change.after] and (is_telling or is_near)
    end)
    if hunk and change.lines == "" then
      local run = prints.run(new, hunk.first, hunk.count)
      return (run.before .. run.lines .. run.after):find(change.before .. change.after, 1, true) and "surely"
        or "reworked"
    end
    return hunk and "reworked"
  end
end

---A change that went to several sessions is matched once, and a person's gives way to a session that has it too.
---@param candidates mjchanged.Candidate[]
---@return mjchanged.Candidate[] runs Newest first.
local function distinct_runs(candidates)
  local by_id = {} ---@type table<mjchanged.Order, mjchanged.Candidate>
  for _, change in ipairs(candidates) do
    by_id[change.id] = (change.lines or "") ~= "" and change or nil
  end
  local runs = text.sorted_values(by_id)
  table.sort(runs, function(a, b)
    return text.before(b.id, a.id)
  end)
  return runs
end

---@param snapshot mjchanged.Snapshot
---@param commit mjchanged.Proposed
---@param file mjchanged.AddedLines|{ old: string?, hunks: mjchanged.Hunk[]? }
---@param candidates mjchanged.Candidate[]
---@return mjchanged.HeldFile
local function judge(snapshot, commit, file, candidates)
  local after = commit.sides[file.path].after or ""
  local found = { prints = file.prints, candidates = candidates, held = {}, owners = {} } ---@type mjchanged.HeldFile
  local has_lines = {} ---@type table<mjchanged.Order, true>
  for line, run in pairs(file.hunks and authors.match(distinct_runs(candidates), file) or {}) do
    found.owners[line], has_lines[run.id] = run.id, true
  end
  local at_place, is_left_out ---@type function?, function?
  ---@param change mjchanged.Candidate
  ---@return "surely"|"reworked"|nil
  local function without_lines(change)
    if change.left == left.word(after) then -- the very content that it left
      return (change.lines or "") == "" and "surely" or "reworked"
    elseif change.tree ~= commit.tree or after == "" or change.left == left.DELETED then
      return nil
    end
    local how = "reworked" ---@type string?
    if change.lines and file.hunks then
      at_place = at_place or place_test(file.old, file.prints, file.hunks)
      how = at_place(change)
    end
    if how == "reworked" and not commit.id then
      is_left_out = is_left_out or held.left_out(snapshot, file.path, after, file.prints)
      return not is_left_out(change) and how or nil
    end
    return how
  end
  for _, change in ipairs(candidates) do
    if change.account then
      found.held[change] = has_lines[change.id] and "surely" or not change.needs_lines and without_lines(change) or nil
    end
  end
  return found
end

---The old name of each file that a commit renames, where a session has changed it under that name.
---@param snapshot mjchanged.Snapshot
---@param by_path table<string, mjchanged.Candidate[]>
---@param commit mjchanged.Proposed
---@return fun(all: string): string? likest
---@return boolean may_rename Whether any path with changes has gone.
local function rename_test(snapshot, by_path, commit)
  local gone, may_rename = {}, false ---@type table<string, string>, boolean
  for path, changes in pairs(by_path) do
    local sides = commit.sides[path]
    local has_lines = lists.find(changes, function(change)
      return change.account and change.lines
    end)
    if has_lines and (not sides or sides.after == "") and commit.is_gone(path) then
      gone[path], may_rename = sides and prints.of_holding(snapshot, sides.before), true
    end
  end
  return prints.likest(gone), may_rename
end

---@param change mjchanged.Candidate
---@return any
local function is_sessions(change)
  return change.account
end

---@param snapshot mjchanged.Snapshot
---@param by_path table<string, mjchanged.Candidate[]> Those that are older than the commit.
---@param commit mjchanged.Proposed
---@return table<string, mjchanged.HeldFile> files
function held.find(snapshot, by_path, commit)
  local likest, may_rename = rename_test(snapshot, by_path, commit)
  local files, budget = {}, 2000 ---@type table<string, mjchanged.HeldFile>, integer
  for path, sides in pairs(commit.sides) do
    local own = lists.filter(by_path[path] or {}, is_sessions)
    local may_be_renamed = may_rename and sides.before == "" and budget > 0
    local file, candidates = { path = path, is_gone = commit.is_gone }, own
    if may_be_renamed or lists.find(own, function(change)
      return change.lines
    end) then
      budget = budget - (may_be_renamed and 1 or 0)
      file.prints = commit.is_work_tree and prints.of_file(snapshot, path)
        or prints.of_holding(snapshot, sides.after or "")
      file.from = may_be_renamed and file.prints and likest(file.prints) or nil
      file.old = prints.of_holding(snapshot, commit.sides[file.from or path].before)
      file.hunks = file.old and file.prints and internal.lines.diff(file.old, file.prints)
      file.added = lists.filter(file.hunks or {}, function(hunk)
        return hunk.count > 0
      end)
      candidates = authors.candidates(by_path, file)
    end
    if lists.find(candidates, is_sessions) then
      files[path] = judge(snapshot, commit, file, candidates)
    end
  end
  return files
end

return held
