--- Where and when a record is written, in the words that records use.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local settings = require("mjchanged.records.settings")
local time = require("mjchanged.util.time")

---@class mjchanged.Moment
---@field time string
---@field head string Or "NONE".
---@field branch string Or "DETACHED".
---@field working_tree "dirty"|"clean"
---@field root string
---@field common_dir string
---@field origin string?
---@field task { id: string?, profile: string?, owner: string?, title: string? }
---@field serial integer It ends the file's name: 20 bits of microseconds, which order the records of one second, then 44 random bits.

---os.time may lag behind the finer clock, so the microseconds since `seconds` can pass a million.
---@param seconds integer
---@return integer
local function serial_at(seconds)
  local microseconds = math.max(0, math.min(internal.system.microseconds() - seconds * 1000000, 0xfffff))
  return microseconds << 44 | failure.check(internal.system.random()) >> 20
end

---@param snapshot mjchanged.Snapshot
---@param changed { dirty: boolean? }
---@return mjchanged.Moment
return function(snapshot, changed)
  local facts = snapshot:facts()
  local seconds = os.time()
  return {
    time = time.format(seconds),
    serial = serial_at(seconds),
    head = facts.head or "NONE",
    branch = facts.branch or "DETACHED",
    working_tree = changed.dirty and "dirty" or "clean",
    root = snapshot.root,
    common_dir = snapshot.common_dir,
    origin = facts.origin,
    task = settings.task(snapshot),
  }
end
