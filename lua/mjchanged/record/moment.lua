--- Where and when a record is written, in the words that records use.
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal
local settings = require("mjchanged.record.settings")
local time = require("mjchanged.time")

---@class mjchanged.Moment
---@field time string
---@field head string Or "NONE".
---@field branch string Or "DETACHED".
---@field working_tree "dirty"|"clean"
---@field common_dir string
---@field origin string?
---@field task { id: string?, profile: string?, owner: string?, title: string? }
---@field noise integer Random bits, for a name.

---@param view mjchanged.View
---@param changed mjchanged.Result
---@return mjchanged.Moment
return function(view, changed)
  local facts = failure.check(internal.facts(view.repo))
  return {
    time = time.format(os.time()),
    head = facts.head or "NONE",
    branch = facts.branch or "DETACHED",
    working_tree = changed.dirty and "dirty" or "clean",
    common_dir = facts.common_dir,
    origin = facts.origin,
    task = settings.task(view),
    noise = failure.check(internal.random()),
  }
end
