--- How HEAD has moved since an earlier state. The reflog gives each move's two ends. Its message is
--- believed where it is plain, and otherwise the commits themselves are asked.
local commits = require("mjchanged.work.commits")
local find_rebase = require("mjchanged.work.rebase")
local lists = require("mjchanged.util.lists")
local reflog = require("mjchanged.work.reflog")
local text = require("mjchanged.util.text")

---@alias mjchanged.MoveKind
---| "made" To a commit that was made here.
---| "rewritten" A whole rebase, or a reset that dropped commits from the branch.
---| "fetched" The branch gained commits that were made elsewhere or earlier.
---| "switched" To another branch or commit.
---| "unexplained" The log has a gap here.

---@class mjchanged.Move
---@field how mjchanged.MoveKind
---@field from string? Absent for no commit, as `to` is.
---@field to string?
---@field original string? With `onto`: the move is like a merge of this commit with those.
---@field onto string[]?
---@field is_partial boolean? It is one step of a rebase that has not finished.

---@class mjchanged.Route
---@field moves mjchanged.Move[] Oldest first.
---@field is_whole boolean Whether the log accounts for all of the time.
---@field began number The earliest time that a commit made on the way can have.
---@field earlier table<string, true> The commits that HEAD was at before the way began.

---A route while it is being read from the log.
---@class mjchanged.RouteReader: mjchanged.Route
---@field snapshot mjchanged.Snapshot
---@field log mjchanged.ReflogEntry[]
---@field start string?
---@field at string? Where the moves so far have left HEAD.
---@field visited table<string, true> Every commit that HEAD has been at so far.
---@field fetches mjchanged.ReflogEntry[]? Read when first needed, as `tips` is.
---@field tips table<string, true>?
local Reader = {}
Reader.__index = Reader

---Adds a move from where the earlier ones have left HEAD, unless it goes nowhere.
---@param move mjchanged.Move
function Reader:add(move)
  if move.to ~= self.at or move.onto then
    move.from, self.at = self.at, move.to
    self.is_whole = self.is_whole and move.how ~= "unexplained"
    table.insert(self.moves, move)
  end
end

---Where the log does not say how HEAD came to be at `commit`, adds the gap.
---@param commit string?
function Reader:catch_up(commit)
  self:add { how = "unexplained", to = commit }
end

---Whether a commit was there before HEAD moved to it: HEAD has had it, it is too old, or a fetch
---had brought it by `time`. Any other commit is taken to be made here.
---@param commit string
---@param time number
---@return boolean
function Reader:existed(commit, time)
  local snapshot = self.snapshot
  if self.visited[commit] or commits.time(snapshot, commit) < self.began then
    return true
  elseif commits.has(snapshot, self.at, commit) or commits.has(snapshot, self.start, commit) then
    return true
  end
  self.fetches = self.fetches or reflog.fetches(snapshot)
  return lists.find(self.fetches, function(fetch)
    local is_in_time = fetch.time >= self.began and fetch.time <= time
    return is_in_time and commits.has(snapshot, fetch.to, commit) and not commits.has(snapshot, fetch.from, commit)
  end) ~= nil
end

---Adds a move to a commit that was made here. Plumbing and jj can make several before HEAD moves.
---@param entry mjchanged.ReflogEntry
---@param may_be_several boolean
function Reader:add_made(entry, may_be_several)
  local parents = commits.parents(self.snapshot, entry.to)
  while may_be_several and #parents == 1 and not self:existed(parents[1], entry.time) do
    parents = commits.parents(self.snapshot, parents[1])
  end
  local move = { how = "made", to = entry.to, original = self.at }
  if parents[1] == self.at then
    move.onto = parents[2] and { table.unpack(parents, 2) } -- a merge commit
  elseif parents[1] and not (self.at and commits.parents(self.snapshot, self.at)[1] == parents[1]) then
    move.onto = { parents[1] } -- it is neither on top of HEAD nor an amend of it
  end
  self:add(move)
end

---Whether a jump drops commits: no branch or tag is now at the commit that it leaves, or it is a reset backward.
---@param to string
---@param kind mjchanged.EntryKind
---@return boolean
function Reader:drops_commits(to, kind)
  self.tips = self.tips or lists.set(commits.tips(self.snapshot))
  return not self.tips[self.at] or (kind == "reset" and commits.has(self.snapshot, self.at, to))
end

---Adds the move of an entry that is no part of a rebase.
---@param entry mjchanged.ReflogEntry
---@param kind mjchanged.EntryKind
function Reader:add_plain(entry, kind)
  local to = entry.to
  if not to or to == self.at then
    self:add { how = "switched", to = to }
    return
  end
  -- A commit that the message calls by a name was on a ref already. One that it gives by id may be new.
  local is_by_name = kind ~= "unknown" and not entry.message:find(to:sub(1, 7), 1, true)
  if kind == "commit" or not (is_by_name or self:existed(to, entry.time)) then
    self:add_made(entry, kind ~= "commit")
  elseif kind == "merge" or (kind ~= "checkout" and commits.has(self.snapshot, to, self.at)) then
    self:add { how = "fetched", to = to }
  elseif kind ~= "checkout" and self:drops_commits(to, kind) then
    self:add { how = "rewritten", to = to, original = self.at, onto = { to } }
  else
    self:add { how = "switched", to = to }
  end
end

---Adds a finished rebase as one move. Of any other it adds the entry at `index`, as made here if it may settle a conflict.
---@param index integer
---@return integer last The last entry that it has dealt with.
function Reader:add_rebase(index)
  local log, rebase = self.log, find_rebase(self.snapshot, self.log, index)
  local kind, step = reflog.kind_of(log[index].message)
  if not rebase then
    self.is_whole = self.is_whole and not step -- only git names steps, and it always logs a start
    self:add_plain(log[index], "unknown")
  elseif rebase.is_finished then
    for i = index + 1, rebase.last do
      self.is_whole = self.is_whole and log[i].from == log[i - 1].to
    end
    self:add { how = "rewritten", to = log[rebase.last].to, original = rebase.original, onto = { rebase.onto } }
    return rebase.last
  elseif kind == "rebase-step" and (step == "continue" or not step) then -- older gits and JGit name no step
    self:add { how = "made", to = log[index].to, original = rebase.original, onto = { rebase.onto }, is_partial = true }
  else
    self:add { how = "switched", to = log[index].to }
  end
  return index
end

---Adds the entry at `index`, after the gap before it if there is one. Some entries do not say where
---they came from: jj's first, and the oldest in a reftable.
---@param index integer
---@return integer last The last entry that it has dealt with.
function Reader:add_entry(index)
  local entry = self.log[index]
  local kind, step = reflog.kind_of(entry.message)
  if text.starts(entry.message, "Branch: renamed") then -- it is logged as moves to and from no commit
    return index
  elseif step == "initial" and self.at then -- git does not log `checkout --orphan`
    self:add { how = "switched" }
    self.is_whole = false
  elseif entry.from then
    self:catch_up(entry.from)
  elseif index == 1 and self.at and kind ~= "commit" then
    self:catch_up(entry.to)
  end
  if text.starts(kind, "rebase") then
    return self:add_rebase(index)
  end
  self:add_plain(entry, kind)
  return index
end

---@param snapshot mjchanged.Snapshot
---@param before mjchanged.TreeState
---@return mjchanged.Route
return function(snapshot, before)
  local log, head = reflog.read(snapshot), snapshot:facts().head
  local place = reflog.place_of(log, before)
  local reader = setmetatable({ moves = {}, is_whole = place ~= nil, began = before.time, earlier = {} }, Reader)
  reader.snapshot, reader.log, reader.start, reader.at, reader.visited = snapshot, log, before.head, before.head, {}
  if not place then -- what is missing cannot be known, so all that differs from the start counts
    reader:catch_up(head)
    reader.at = log[1] and (log[1].from or log[1].to) or head
  end
  local done = place or 0
  for index, entry in ipairs(log) do
    if index > done then
      reader.began = math.min(reader.began, entry.time) -- GIT_COMMITTER_DATE may date it before the start
      done = reader:add_entry(index)
    elseif place and index <= place then
      reader.earlier[entry.to or ""] = true
    end
    reader.visited[entry.to or ""] = true
  end
  reader:catch_up(head)
  -- A log that was empty may have been emptied again since. A new commit on a branch then shows it.
  for _, tip in ipairs(place == 0 and commits.tips(snapshot) or {}) do
    reader.is_whole = reader.is_whole and reader:existed(tip, math.huge)
  end
  return reader
end
