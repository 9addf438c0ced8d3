--- The rule for which of the journal's changes a commit holds.
local Comparison = require("mjchanged.links.comparison")
local authors = require("mjchanged.links.authors")
local commits = require("mjchanged.work.commits")
local holdings = require("mjchanged.work.holdings")
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local stashes = require("mjchanged.work.stashes")

---A commit that has been made, or is about to be.
---@class mjchanged.Proposed
---@field parent string?
---@field after table<string, mjchanged.Holding> What it leaves at each path that it changes.
---@field tree string The work tree that it is made in.
---@field is_rewritten boolean? Its places may not be those that it had there.
---@field is_work_tree boolean? The new side is the work tree's.
---@field is_gone fun(path: string): boolean

---@alias mjchanged.Hold "whole"|"part"|"reworked"

---One file of a commit, and what it holds.
---@class mjchanged.HeldFile
---@field snapshot mjchanged.Snapshot
---@field commit mjchanged.Proposed
---@field diff mjchanged.Comparison
---@field candidates mjchanged.Candidate[]
---@field held table<mjchanged.Candidate, mjchanged.Hold>
---@field left_out mjchanged.Candidate[] Those that have been found to be so.
---@field owners table<integer, mjchanged.Candidate> The change that each added line is from.
---@field private stashed table<mjchanged.Order, true>?
---@field private unstaged table<mjchanged.Order, true>?
local File = {}
File.__index = File

-- So many lines of one change are no coincidence.
local TELLING = 4

-- So many other files are read, to see whether they are renamed ones.
local MOST_OTHERS = 2000

---@param change mjchanged.Candidate
---@return any
local function is_sessions(change)
  return change.account
end

---The changes that some other version of the file has, beyond what is committed.
---@param holding mjchanged.Holding?
---@param all string? Its fingerprints.
---@param found table<mjchanged.Order, true>? To add their ids to.
---@return table<mjchanged.Order, true> found
function File:find_in(holding, all, found)
  local beyond = Comparison.new(self.diff.prints, holding ~= self.diff.holding and all or nil, holding)
  found = found or {}
  for _, change in pairs(beyond:match(self.candidates, self.commit.tree)) do
    found[change.id] = true
  end
  for _, change in ipairs(self.candidates) do
    found[change.id] = found[change.id] or beyond:has_lineless(change) or nil
  end
  return found
end

---@param change mjchanged.Candidate
---@return boolean
function File:is_stashed(change)
  if not self.stashed then
    self.stashed = {}
    for _, stash in ipairs(stashes.list(self.snapshot)) do
      local holding = stashes.holding(self.snapshot, stash, self.diff.path)
      if holding then
        self:find_in(holding, prints.of_holding(self.snapshot, holding), self.stashed)
      end
    end
  end
  return self.stashed[change.id] == true
end

---Whether some of a change is still in the work tree or in a stash.
---@param change mjchanged.Candidate
---@return boolean
function File:is_left_out(change)
  local snapshot, path = self.snapshot, self.diff.path
  self.unstaged = self.unstaged or self:find_in(holdings.now(snapshot, { path })[path], prints.of_file(snapshot, path))
  return self.unstaged[change.id] or self:is_stashed(change)
end

---Whether a change was not in this work tree to be committed. Then a line like its own may be a coincidence.
---@param change mjchanged.Candidate
---@return boolean
function File:is_away(change)
  return change.account ~= nil and (change.is_put_away or change.tree ~= self.commit.tree)
end

---@param by_line table<integer, mjchanged.Candidate>
---@return table<mjchanged.Candidate, integer[]>
local function lines_by_change(by_line)
  local lines = {} ---@type table<mjchanged.Candidate, integer[]>
  for line, change in pairs(by_line) do
    lists.add_under(lines, change, line)
  end
  return lines
end

---Whether some lines are half of a change's, not counting blank ones, or else enough to tell.
---@param change mjchanged.Candidate
---@param lines integer[]
---@return boolean
function File:is_telling(change, lines)
  local written = #change.lines // prints.WIDTH - (prints.counts(change.lines)[prints.BLANK] or 0)
  local found = #lists.filter(lines, function(line)
    return prints.at(self.diff.prints, line) ~= prints.BLANK
  end)
  return found >= TELLING or found * 2 >= math.max(written, 1)
end

---A person who brings a session's lines from elsewhere, as by a patch, has not written them.
function File:find_owners()
  local owners = self.diff:match(self.candidates, self.commit.tree)
  local away = lists.filter(self.candidates, function(change)
    return self:is_away(change)
  end)
  for change, lines in pairs(lines_by_change(self.diff:match(away))) do
    local is_copied = #lines >= TELLING or self.diff:is_as_left_by(change)
    for _, line in ipairs(is_copied and lines or {}) do
      owners[line] = owners[line] and owners[line].account and owners[line] or change
    end
  end
  for change, lines in pairs(lines_by_change(owners)) do
    if self:is_telling(change, lines) or not (self:is_away(change) or self:is_stashed(change)) then
      for _, line in ipairs(lines) do
        self.owners[line] = change
      end
    end
  end
end

---How the commit holds a change that it has no line of.
---@param change mjchanged.Candidate
---@return mjchanged.Hold?
function File:hold_without_lines(change)
  local diff = self.diff
  if change.is_put_away then
    return nil
  elseif
    diff:is_as_left_by(change) and ((change.lines or "") == "" or not (diff.prints or ""):find(change.lines, 1, true))
  then
    return "whole" -- a filter, such as that of Git LFS, stores other lines than were written
  elseif self:is_away(change) or self.commit.is_rewritten or diff.holding == "" or change.left == left.DELETED then
    return nil
  elseif diff:has_lineless(change) then
    return "whole"
  elseif change.is_passed or (change.lines and diff.hunks and not diff:hunk_at(change)) then
    return nil
  elseif self:is_left_out(change) then
    table.insert(self.left_out, change)
    return nil
  end
  return "reworked"
end

function File:judge()
  self.held, self.left_out, self.owners = {}, {}, {}
  if self.diff.hunks then
    self:find_owners()
  end
  local counts = {} ---@type table<mjchanged.Order, integer>
  for _, change in pairs(self.owners) do
    counts[change.id] = (counts[change.id] or 0) + 1
  end
  for _, change in ipairs(self.candidates) do
    if change.account and counts[change.id] then
      self.held[change] = counts[change.id] * prints.WIDTH == #change.lines and "whole" or "part"
    elseif change.account then
      self.held[change] = self:hold_without_lines(change)
    end
  end
end

---@param changes mjchanged.Candidate[]?
---@return boolean
local function have_lines(changes)
  return lists.find(changes or {}, function(change)
    return change.account and change.lines
  end) ~= nil
end

---The old name of each file that a commit renames, where a session has changed it under that name.
---@param snapshot mjchanged.Snapshot
---@param by_path table<string, mjchanged.Candidate[]>
---@param commit mjchanged.Proposed
---@return (fun(all: string): string?)? likest Nil unless some path with changes has gone.
local function rename_test(snapshot, by_path, commit)
  local gone, may_rename = {}, false ---@type table<string, string>, boolean
  for path, changes in pairs(by_path) do
    if have_lines(changes) and (commit.after[path] or "") == "" and commit.is_gone(path) then
      gone[path], may_rename = commit.after[path] and prints.in_commit(snapshot, commit.parent, path), true
    end
  end
  return may_rename and prints.likest(gone) or nil
end

---Judges a commit's files one at a time, as there may be very many. Those that it deletes come last, once
---their new names have taken their changes.
---@param snapshot mjchanged.Snapshot
---@param by_path table<string, mjchanged.Candidate[]> Those that are older than the commit.
---@param commit mjchanged.Proposed
---@param on_file fun(file: mjchanged.HeldFile)
return function(snapshot, by_path, commit, on_file)
  local likest, others = rename_test(snapshot, by_path, commit), 0
  local kept, deleted = {}, {} ---@type string[], string[]
  for path, after in pairs(commit.after) do
    table.insert(after == "" and deleted or kept, path)
  end
  for _, path in ipairs(lists.append(kept, deleted)) do
    local after = commit.after[path]
    local may_be_renamed = likest and others < MOST_OTHERS and after ~= ""
    local old, new, from ---@type string?, string?, string?
    if may_be_renamed or have_lines(by_path[path]) then
      others = others + (may_be_renamed and 1 or 0)
      new = commit.is_work_tree and prints.of_file(snapshot, path) or prints.of_holding(snapshot, after)
      from = likest and new and commits.holding(snapshot, commit.parent, path) == "" and likest(new) or nil
      old = prints.in_commit(snapshot, commit.parent, from or path)
    end
    local diff = Comparison.new(old, new, after)
    diff.path, diff.from, diff.is_gone = path, from, commit.is_gone
    local candidates = authors.candidates(by_path, diff)
    if lists.find(candidates, is_sessions) then
      local file = setmetatable({ snapshot = snapshot, commit = commit, diff = diff, candidates = candidates }, File)
      file:judge()
      on_file(file)
    end
  end
end
