--- How HEAD has moved since an earlier state. The reflog gives each move's two ends. Its message is
--- believed where it is plain, and otherwise the commits themselves are asked.
local commits = require("mjchanged.sessions.commits")
local lists = require("mjchanged.util.lists")
local reflog = require("mjchanged.sessions.reflog")
local text = require("mjchanged.util.text")

local moves = {}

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
---@field onto string[]? Set where the move combined `original` with these commits.
---@field original string?
---@field is_partial boolean? It is one step of a rebase that has not finished.

---@class mjchanged.Route
---@field moves mjchanged.Move[] Oldest first.
---@field is_whole boolean Whether the log accounts for all of the time.
---@field began number The earliest time that a commit made on the way can have.
---@field earlier table<string, true> The commits that HEAD was at before it.

---What is needed while the log is read.
---@class mjchanged.LogReader: mjchanged.Route
---@field snapshot mjchanged.Snapshot
---@field log mjchanged.ReflogEntry[]
---@field start string?
---@field at string? Where the moves so far have left HEAD.
---@field visited table<string, true> Every commit that HEAD has been at so far.
---@field fetches mjchanged.ReflogEntry[]?
---@field tips table<string, true>?

---@param reader mjchanged.LogReader
---@param move { how: mjchanged.MoveKind, to: string?, onto: string[]?, original: string?, is_partial: boolean? }
local function add(reader, move)
  if move.to ~= reader.at or move.onto then
    move.from, reader.at = reader.at, move.to
    reader.is_whole = reader.is_whole and move.how ~= "unexplained"
    table.insert(reader.moves, move)
  end
end

---Whether a commit was there before HEAD moved to it: HEAD has had it, it is too old, or a fetch
---had brought it by `time`. Any other commit is taken to be made here.
---@param reader mjchanged.LogReader
---@param commit string
---@param time number
---@return boolean
local function existed(reader, commit, time)
  local snapshot = reader.snapshot
  if reader.visited[commit] or commits.time(snapshot, commit) < reader.began then
    return true
  elseif commits.has(snapshot, reader.at, commit) or commits.has(snapshot, reader.start, commit) then
    return true
  end
  reader.fetches = reader.fetches or reflog.fetches(snapshot)
  for _, fetch in ipairs(reader.fetches) do
    local is_in_time = fetch.time >= reader.began and fetch.time <= time
    if is_in_time and commits.has(snapshot, fetch.to, commit) and not commits.has(snapshot, fetch.from, commit) then
      return true
    end
  end
  return false
end

---Adds a move to a commit that was made here. Plumbing and jj can make several before HEAD moves.
---@param reader mjchanged.LogReader
---@param entry mjchanged.ReflogEntry
---@param may_be_several boolean
local function add_made(reader, entry, may_be_several)
  local parents = commits.parents(reader.snapshot, entry.to)
  while may_be_several and #parents == 1 and not existed(reader, parents[1], entry.time) do
    parents = commits.parents(reader.snapshot, parents[1])
  end
  local onto = parents[1] == reader.at and { table.unpack(parents, 2) } or { parents[1] }
  add(reader, { how = "made", to = entry.to, original = reader.at, onto = onto[1] and onto })
end

---A move to an existing commit that does not descend from HEAD. What it leaves behind is dropped
---if it is a reset backward, or if no branch or tag is there now.
---@param reader mjchanged.LogReader
---@param to string
---@param is_reset boolean
local function add_jump(reader, to, is_reset)
  reader.tips = reader.tips or lists.set(commits.tips(reader.snapshot))
  if not reader.tips[reader.at] or (is_reset and commits.has(reader.snapshot, reader.at, to)) then
    add(reader, { how = "rewritten", to = to, original = reader.at, onto = { to } })
  else
    add(reader, { how = "switched", to = to })
  end
end

---Adds the move of an entry that is no part of a rebase.
---@param reader mjchanged.LogReader
---@param entry mjchanged.ReflogEntry
---@param kind mjchanged.EntryKind
local function add_entry(reader, entry, kind)
  local to = entry.to
  if not to or to == reader.at then
    return add(reader, { how = "switched", to = to })
  end
  -- A commit that is gone to by a name was on a ref already. One that is given by its id may be new.
  local is_by_name = kind == "checkout" or kind == "reset" or kind == "merge"
  is_by_name = is_by_name and not entry.message:find(to:sub(1, 7), 1, true)
  if kind == "commit" or not (is_by_name or existed(reader, to, entry.time)) then
    add_made(reader, entry, kind ~= "commit")
  elseif kind == "checkout" then
    add(reader, { how = "switched", to = to })
  elseif kind == "merge" or commits.has(reader.snapshot, to, reader.at) then
    add(reader, { how = "fetched", to = to })
  else
    add_jump(reader, to, kind == "reset")
  end
end

---The first and last entries of the rebase that an entry is part of. JGit starts one with a checkout,
---and git logs no end for the rebase of a detached HEAD.
---@param log mjchanged.ReflogEntry[]
---@param index integer
---@return integer? first Nil where its start is not in the log.
---@return integer last
local function span_of_rebase(log, index)
  local last = index
  for i = index, #log do
    local kind = reflog.kind_of(log[i].message)
    if kind == "rebase-start" and i > index then
      break
    elseif kind == "rebase-step" or kind == "rebase-end" then
      last = i
    end
    if kind == "rebase-end" then
      break
    end
  end
  for i = index, 1, -1 do
    local kind = reflog.kind_of(log[i].message)
    if kind == "rebase-start" or (kind == "checkout" and text.starts(log[i + 1].message, "rebase")) then
      return i, last
    elseif kind == "rebase-end" and i < index then
      break
    end
  end
  return nil, last
end

---The tip that a rebase replaced. After `git rebase UPSTREAM BRANCH` only the branch's log has it.
---@param snapshot mjchanged.Snapshot
---@param first mjchanged.ReflogEntry
---@param last mjchanged.ReflogEntry
---@return string?
local function original_of(snapshot, first, last)
  local branch = last.message:match(": returning to (refs/heads/%S+)$") ---@type string?
  for _, entry in ipairs(branch and reflog.read(snapshot, branch) or {}) do
    if entry.to == last.to and entry.time >= first.time then
      return entry.from
    end
  end
  return first.from
end

---Adds a finished rebase as one move. Of an unfinished one it adds only the entry at `index`.
---@param reader mjchanged.LogReader
---@param index integer
---@return integer last The last entry that it has dealt with.
local function add_rebase(reader, index)
  local snapshot, log = reader.snapshot, reader.log
  local first, last = span_of_rebase(log, index)
  local kind, step = reflog.kind_of(log[index].message)
  if not first then
    reader.is_whole = reader.is_whole and not step -- git always logs a start, so it has expired
    add_entry(reader, log[index], "unknown")
    return index
  end
  local ending, how_ended = reflog.kind_of(log[last].message)
  local move = { how = "rewritten", original = original_of(snapshot, log[first], log[last]), onto = { log[first].to } }
  if ending ~= "rebase-end" and commits.is_rebasing(snapshot) then
    local is_by_hand = kind == "rebase-step" and (step == "continue" or not step)
    move.how, move.to, move.is_partial = "made", log[index].to, true
    add(reader, is_by_hand and move or { how = "switched", to = move.to })
    return index
  end
  for i = index + 1, last do
    reader.is_whole = reader.is_whole and log[i].from == log[i - 1].to
  end
  move.to = log[last].to
  add(reader, (how_ended == "abort" or move.to == move.original) and { how = "switched", to = move.to } or move)
  return last
end

---Adds the entry at `index`, after the gap before it if there is one. Some entries do not say where
---they came from: jj's, and the oldest in a reftable.
---@param reader mjchanged.LogReader
---@param index integer
---@return integer last The last entry that it has dealt with.
local function add_next(reader, index)
  local entry = reader.log[index]
  local kind, step = reflog.kind_of(entry.message)
  if text.starts(entry.message, "Branch: renamed") then -- it is logged as moves to and from no commit
    return index
  elseif step == "initial" and reader.at then -- git does not log `checkout --orphan`
    add(reader, { how = "switched" })
    reader.is_whole = false
  elseif entry.from then
    add(reader, { how = "unexplained", to = entry.from })
  elseif index == 1 and reader.at and kind ~= "commit" then
    add(reader, { how = "unexplained", to = entry.to })
  end
  if text.starts(kind, "rebase") then
    return add_rebase(reader, index)
  end
  add_entry(reader, entry, kind)
  return index
end

---@param snapshot mjchanged.Snapshot
---@param before mjchanged.TreeState
---@return mjchanged.Route
function moves.since(snapshot, before)
  local log, head = reflog.read(snapshot), snapshot:facts().head
  local place = reflog.place_of(log, before)
  ---@type mjchanged.LogReader
  local reader = {
    moves = {},
    is_whole = place ~= nil,
    began = before.time,
    earlier = {},
    snapshot = snapshot,
    log = log,
    start = before.head,
    at = before.head,
    visited = {},
  }
  if not place then -- what is missing cannot be known, so all that differs from the start counts
    add(reader, { how = "unexplained", to = head })
    reader.at = log[1] and (log[1].from or log[1].to) or head
  end
  local done = place or 0
  for index, entry in ipairs(log) do
    if index > done then
      reader.began = math.min(reader.began, entry.time)
      done = add_next(reader, index)
    elseif place and index <= place then
      reader.earlier[entry.to or ""] = true
    end
    reader.visited[entry.to or ""] = true
  end
  add(reader, { how = "unexplained", to = head })
  -- A log that was empty may have been emptied again since. A new commit on a branch then shows it.
  for _, tip in ipairs(place == 0 and commits.tips(snapshot) or {}) do
    reader.is_whole = reader.is_whole and existed(reader, tip, math.huge)
  end
  return reader
end

return moves
