--- The states between which a step is found.
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local internal = require("mjchanged")._internal
local reflog = require("mjchanged.work.reflog")
local state = require("mjchanged.work.state")
local trees = require("mjchanged.follow.trees")

local tree_state = {}

---@class mjchanged.Look
---@field root string
---@field state mjchanged.TreeState
---@field stamps table<string, string> The stat of each file when it was hashed.

-- In nanoseconds: how long a file's times may stand still while it is written again.
local TICK, COARSE_TICK, SECOND = 20000000, 2020000000, 1000000000

---Whether any later write will show in the stamp. It ends in the time of the inode's last change,
---which no program can set back.
---@param stamp string
---@param now integer
---@return boolean
local function is_settled(stamp, now)
  local changed = math.tointeger(stamp:match("%d+$")) or now
  return now - changed > (changed % SECOND == 0 and COARSE_TICK or TICK)
end

---Takes a tree's state. A file whose stat is as at the last look is not hashed again.
---@param snapshot mjchanged.Snapshot
---@param last mjchanged.Look?
---@param settles boolean? As for `state.take`.
---@return mjchanged.Look
function tree_state.take(snapshot, last, settles)
  local settled = {} ---@type table<string, string>

  ---@param paths string[]
  ---@return table<string, mjchanged.Holding>
  local function hash(paths)
    local now = internal.system.microseconds() * 1000
    local stamps = failure.check(internal.survey.stamps(snapshot.root, paths))
    local held, to_hash = {}, {} ---@type table<string, mjchanged.Holding>, string[]
    for _, path in ipairs(paths) do
      local stamp = stamps[path]
      if stamp and last and stamp == last.stamps[path] and last.state.held[path] then
        held[path], settled[path] = last.state.held[path], stamp
      elseif path:sub(-1) == "/" and trees.at(snapshot, snapshot:absolute(path:sub(1, -2))) then
        held[path] = "" -- a work tree inside this one has looks of its own
      else
        to_hash[#to_hash + 1] = path
        settled[path] = stamp and is_settled(stamp, now) and stamp or nil
      end
    end
    local hashed = holdings.now(snapshot, to_hash)
    for _, path in ipairs(to_hash) do
      held[path] = hashed[path] or stamps[path] -- a file that cannot be read has changed if its stat has
    end
    return held
  end

  return { root = snapshot.root, state = state.take(snapshot, { hash = hash, settles = settles }), stamps = settled }
end

---The same moment with nothing dirty, so that a step from it names all that is dirty.
---@param taken mjchanged.TreeState
---@return mjchanged.TreeState
function tree_state.clean(taken)
  local clean, fields = {}, taken ---@type table<string, any>, table<string, any>
  for field, value in pairs(fields) do
    clean[field] = type(value) == "table" and {} or value
  end
  clean.clock, clean.stashes = nil, nil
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

return tree_state
