--- The states between which a step is found.
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local internal = require("mjchanged")._internal
local reflog = require("mjchanged.work.reflog")
local resting = require("mjchanged.follow.resting")
local state = require("mjchanged.work.state")
local trees = require("mjchanged.follow.trees")

local tree_state = {}

---@class mjchanged.Look
---@field root string
---@field state mjchanged.TreeState
---@field stamps table<string, string> The stat of each file when it was hashed.
---@field git_time string? When git last took a lock in its directory, as it does to write to the work tree.
---@field resting string? The journal's file with the other dirty paths.
---@field mark mjchanged.Mark? How far `attach` has looked since.

-- In nanoseconds: how long a file's times may stand still while it is written again.
local TICK, COARSE_TICK, SECOND = 20000000, 2020000000, 1000000000

---Whether any later write will show in the stamp. It ends in the time of the inode's last change,
---which no program can set back.
---@param stamp string
---@param now integer
---@return boolean
local function is_settled(stamp, now)
  local changed = math.tointeger(stamp:match("^.*/(%d+)$")) or now
  return now - changed > (changed % SECOND == 0 and COARSE_TICK or TICK)
end

---Takes a tree's state. A file whose stat is as at the last look is not hashed again.
---@param snapshot mjchanged.Snapshot
---@param last mjchanged.Look? Those of its resting files that have changed are woken.
---@param rows string Those files.
---@param settles boolean? As for `state.take`.
---@return mjchanged.Look now
---@return string rows The files that still rest.
function tree_state.take(snapshot, last, rows, settles)
  local settled, rests_in = {}, nil ---@type table<string, string>, string?
  local git_time = tostring((internal.survey.times(snapshot.git_dir)))

  ---@param paths string[]
  ---@return table<string, mjchanged.Holding>
  local function hash(paths)
    local time = internal.system.microseconds() * 1000
    local stamps = failure.check(internal.survey.stamps(snapshot.root, paths))
    local known, to_hash = {}, {} ---@type table<string, mjchanged.Holding>, string[]
    for _, path in ipairs(paths) do
      local stamp = stamps[path]
      if stamp and last and stamp == last.stamps[path] and last.state.held[path] then
        known[path], settled[path] = last.state.held[path], stamp
      elseif path:sub(-1) == "/" and trees.at(snapshot, snapshot:absolute(path:sub(1, -2))) then
        known[path] = "" -- a work tree inside this one has looks of its own
      else
        to_hash[#to_hash + 1] = path
        settled[path] = stamp and is_settled(stamp, time) and stamp or nil
      end
    end
    local held = holdings.now(snapshot, to_hash)
    for _, path in ipairs(paths) do
      held[path] = known[path] or held[path] or stamps[path] -- a file that cannot be read has changed if its stat has
    end
    return held
  end

  ---@return mjchanged.SidedChange[] status
  ---@return mjchanged.SidedChange[] staged
  local function list()
    local sifted = failure.check(internal.resting.sift(snapshot.git, rows))
    if last and sifted.woken then
      rows = sifted.resting or ""
      resting.wake(last, sifted.woken)
    elseif last and rows ~= "" then
      rests_in = last.resting
    end
    return sifted.status, sifted.staged
  end

  local taken = state.take(snapshot, { list = list, hash = hash, settles = settles })
  local now = { root = snapshot.root, state = taken, stamps = settled, git_time = git_time, resting = rests_in }
  resting.extend(now.state, rows)
  resting.extend((last or now).state, rows)
  return now, rows
end

---The same moment with nothing dirty, so that a step from it names all that is dirty.
---@param taken mjchanged.TreeState
---@return mjchanged.TreeState
function tree_state.clean(taken)
  local clean = { head = taken.head, branch = taken.branch, time = taken.time, reflog = taken.reflog }
  clean.held, clean.committed, clean.staged = {}, {}, {}
  return clean
end

---A clean state at the commit where HEAD was at an earlier time, for a tree that was not looked at then.
---@param snapshot mjchanged.Snapshot
---@param now mjchanged.TreeState
---@param time integer
---@return mjchanged.TreeState
function tree_state.clean_at(snapshot, now, time)
  local earlier = tree_state.clean(now)
  for _, move in ipairs(reflog.read(snapshot)) do
    if move.time >= time then
      earlier.head, earlier.time, earlier.reflog = move.from or move.to, time, nil
      break
    end
  end
  return earlier
end

---@param look mjchanged.Look
---@return "dirty"|"clean"
function tree_state.condition(look)
  return (look.resting or next(look.state.held)) and "dirty" or "clean"
end

return tree_state
