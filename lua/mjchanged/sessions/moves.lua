--- How HEAD has moved since a session started, as its reflog tells it.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local moves = {}

---A move that ended at a commit of this work tree's own. One that fetched commits is left out.
---@class mjchanged.OwnMove
---@field from string? Absent for no commit, as `to` is.
---@field to string?
---@field how "made"|"replayed"|"unexplained" Replayed: git made the commit unaided, from another.

-- The messages of moves to commits that existed, or that git merged unaided. A hook or an `exec`
-- that commits is logged under the name of the pull or rebase that ran it, so a name is not enough.
local FETCHES = {
  "^checkout: ",
  "^reset: ",
  "^clone: ",
  "^branch: ",
  "^initial pull$",
  "^push$",
  "^rebase: fast%-forward$",
  "^rebase: checkout ",
  "^rebase finished: ",
}
local MERGES = { ": Fast%-forward", ": Merge made by ", ": In%-index merge$" }

-- The messages of moves from no commit. In a reftable, git does not show where a move came from.
local FIRSTS = { "^commit %(initial%): ", "^initial pull$", "^branch: Created from " }

---@type table<string, "fetched"|"replayed">
local REBASE_STEPS = {
  start = "fetched",
  reset = "fetched",
  abort = "fetched",
  finish = "fetched",
  pick = "replayed",
  reword = "replayed",
  edit = "replayed",
  fixup = "replayed",
  squash = "replayed",
  merge = "replayed",
}

---@param message string
---@return "fetched"|"replayed"|"made" how
---@return string? step Which step of a rebase it is.
local function how_of(message)
  local command = message:match("^[a-z]+") ---@type string?
  local step = (command == "rebase" or command == "pull") and message:match("^.- %(([a-z]+)%): ") ---@type string|false|nil
  if step then
    return REBASE_STEPS[step] or "made", step
  end
  local is_merge = (command == "merge" or command == "pull") and text.matches_any(message, MERGES)
  return (is_merge or text.matches_any(message, FETCHES)) and "fetched" or "made"
end

---@param snapshot mjchanged.Snapshot
---@return mjchanged.Move[]
local function read(snapshot)
  return failure.check(internal.history.moves(snapshot.git))
end

---@param move mjchanged.Move?
---@return string
local function digest_of(move)
  return move and internal.text.sha256(("%s %d "):format(move.to, move.time) .. move.message):sub(1, 16) or "none"
end

---Where the reflog ends now. Its times follow GIT_COMMITTER_DATE, so they cannot say that later.
---@param snapshot mjchanged.Snapshot
---@return string mark The number of its entries, and a digest of the last.
function moves.mark(snapshot)
  local log = read(snapshot)
  return ("%d %s"):format(#log, digest_of(log[#log]))
end

---Older entries expire, so the marked one may have moved up.
---@param log mjchanged.Move[]
---@param mark string
---@return integer? before How many entries are from before the session.
local function find_mark(log, mark)
  local count, digest = mark:match("^(%d+) (%w+)") ---@type string?, string?
  for at = math.min(math.tointeger(tonumber(count)) or -1, #log), 0, -1 do
    if digest_of(log[at]) == digest then
      return at
    end
  end
  return nil
end

---A session that another tool or an earlier release opened has no mark. It is taken to start at the
---last arrival at its commit that is surely older than it, or else at the first.
---@param log mjchanged.Move[]
---@param start string?
---@param started number
---@return integer? before
local function find_start(log, start, started)
  local found = not start and 0 or nil ---@type integer?
  for at, move in ipairs(log) do
    if start and move.to == start and (not found or move.time < started) then
      found = at
    end
  end
  return found
end

---Where a move came from. If that is not known, a making move counts from where HEAD last was, and a
---fetch from its own end, which leaves the way there unexplained.
---@param move mjchanged.Move
---@param how string
---@param at string|false|nil
---@return string?
local function origin_of(move, how, at)
  if text.matches_any(move.message, FIRSTS) then
    return nil
  elseif move.from ~= false then
    return move.from --[[@as string?]]
  end
  return how == "made" and at or move.to
end

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@param start string|false|nil Its commit: nil for none, and false where that has gone.
---@return mjchanged.OwnMove[] own Oldest first.
---@return boolean is_whole Whether the reflog accounts for the whole session.
function moves.own(snapshot, session, start)
  local log, head = read(snapshot), snapshot:facts().head
  local before = session.reflog and find_mark(log, session.reflog)
    or not session.reflog and find_start(log, start or nil, time.parse(session.started_at or "") or 0)
  local own, is_whole = {}, before and (log[1] or not head) and true or false ---@type mjchanged.OwnMove[], boolean
  local at = start
  ---@param commit string?
  local function arrive(commit)
    if at ~= commit and at ~= false then
      own[#own + 1], is_whole = { from = at, to = commit, how = "unexplained" }, false
    end
    at = commit
  end

  if not before then
    arrive(head) -- there is no knowing what is missing, so all that differs from the start counts
    at = false
  end
  local is_rebasing = false
  for i, move in ipairs(log) do
    local how, step = how_of(move.message)
    is_rebasing = step == "start" or is_rebasing and step ~= "finish"
    if i > (before or 0) and not text.starts(move.message, "Branch: renamed") then -- logged as moves to and from no commit
      if how == "replayed" and not is_rebasing then -- its start has expired, and with it the commits that it replays
        how, is_whole = "made", false
      end
      arrive(origin_of(move, how, at))
      if how ~= "fetched" and at ~= move.to then
        own[#own + 1] = { from = at, to = move.to, how = how }
      end
      at = move.to
    end
  end
  arrive(head)
  return own, is_whole
end

return moves
