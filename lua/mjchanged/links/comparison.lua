--- What the difference between two versions of a file shows of the journal's changes.
local authors = require("mjchanged.links.authors")
local internal = require("mjchanged")._internal
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local text = require("mjchanged.util.text")

---@class mjchanged.Comparison: mjchanged.AddedLines
---@field old string? The fingerprints of the old version. `prints` has those of the new.
---@field holding mjchanged.Holding? The new version.
---@field hunks mjchanged.Hunk[]? Absent unless both versions have lines.
---@field private starts table<string, mjchanged.Hunk[]>? The hunks that each line is in, or just before.
---@field private ends table<mjchanged.Hunk, table<string, integer>> The lines in each hunk, or just after it.
---@field private counts table<string, integer>
local Comparison = {}
Comparison.__index = Comparison

-- Two neighbours that are both common, such as a brace and a blank line, tell a place only within so many lines.
local NEAR = 20

---@param old string?
---@param new string?
---@param holding mjchanged.Holding?
---@return mjchanged.Comparison
function Comparison.new(old, new, holding)
  local hunks = old and new and internal.lines.diff(old, new)
  local added = lists.filter(hunks or {}, function(hunk)
    return hunk.count > 0
  end)
  return setmetatable({ old = old, prints = new, holding = holding, hunks = hunks, added = added }, Comparison)
end

---@private
function Comparison:index_hunks()
  self.starts, self.ends, self.counts = {}, {}, prints.counts(self.prints)
  for _, hunk in ipairs(self.hunks) do
    local run = prints.run(self.prints, hunk.first, hunk.count)
    local inside = run.lines .. prints.run(self.old, hunk.old_first, hunk.old_count).lines
    self.ends[hunk] = prints.counts(inside .. run.after)
    for print in pairs(prints.counts(run.before .. inside)) do
      lists.add_under(self.starts, print, hunk)
    end
  end
end

---The hunk that changes the place between a change's two neighbours.
---@param change mjchanged.Run
---@return mjchanged.Hunk?
function Comparison:hunk_at(change)
  if not self.starts then
    self:index_hunks()
  end
  local is_telling = (self.counts[change.before] or 0) <= 1 or (self.counts[change.after] or 0) <= 1
  return lists.find(self.starts[change.before] or {}, function(hunk)
    local is_near = change.at >= hunk.first - NEAR and change.at <= hunk.first + hunk.count + NEAR
    return self.ends[hunk][change.after] and (is_telling or is_near)
  end)
end

---Whether the new version is the very content that a change left.
---@param change mjchanged.Candidate
---@return boolean
function Comparison:is_as_left_by(change)
  return self.holding ~= nil and change.left == left.word(self.holding)
end

---Whether the new version surely has a change of no lines: a deletion, or one to the whole file.
---@param change mjchanged.Candidate
---@return boolean
function Comparison:has_lineless(change)
  local hunk = change.lines == "" and self.hunks and self:hunk_at(change)
  local run = hunk and prints.run(self.prints, hunk.first, hunk.count)
  local is_closed_up = run and (run.before .. run.lines .. run.after):find(change.before .. change.after, 1, true)
  return (change.lines or "") == "" and (self:is_as_left_by(change) or is_closed_up and true or false)
end

---The added lines of each change. One that went to several sessions is matched once.
---@param changes mjchanged.Candidate[]
---@param tree string? Its changes win a tie, and then the newer do.
---@return table<integer, mjchanged.Candidate> by_line
function Comparison:match(changes, tree)
  local ranked = {} ---@type table<string, mjchanged.Candidate>
  for _, change in ipairs(self.hunks and changes or {}) do
    if (change.lines or "") ~= "" then
      ranked[(change.tree == tree and "1" or "0") .. change.id] = change
    end
  end
  return authors.match(lists.reversed(text.sorted_values(ranked)), self)
end

return Comparison
