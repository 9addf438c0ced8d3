--- What a repository's extensions may take. The cap on their memory is in src/lua/sandbox/.
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local limits = {
  -- For one call into an extension, by what is called.
  ---@type table<string, number>
  seconds = { load = 2, sources = 2, writers = 30, checks = 30 },
  -- For all loading and all sources in one call of the workspace, since every list waits for those.
  seconds_together = 5,

  -- These live in the host's memory, where an extension's own cap does not reach.
  pattern_bytes = 1 << 20,
  finding_bytes = 32 << 20,
  records_in_loops = 500000,
  rules = 100000, -- of all extensions together

  path_bytes = 4096,
  filter_paths = 100,
}

local MOST_NAMED = 30

---The time that the extensions share, to load and to run their sources.
---@class mjchanged.Budget
---@field seconds_left number
---@field private skipped string[]
local Budget = {}
Budget.__index = Budget

---@return mjchanged.Budget
function limits.budget()
  return setmetatable({ seconds_left = limits.seconds_together, skipped = {} }, Budget)
end

---Runs `action` and charges its time. Once the time is spent, it notes `name` as skipped instead.
---@generic T
---@param name string
---@param action fun(...: any): T
---@param ... any
---@return T?
function Budget:spend(name, action, ...)
  if self.seconds_left <= 0 then
    table.insert(self.skipped, name)
    return nil
  end
  local start = internal.system.microseconds()
  local result = action(...) ---@type any
  self.seconds_left = self.seconds_left - math.max(internal.system.microseconds() - start, 0) / 1e6
  return result
end

---Warns of what has been skipped since the last such warning.
---@param warnings mjchanged.Warnings
---@param noun string What the skipped things are.
function Budget:warn(warnings, noun)
  if self.skipped[1] then
    warnings:say(
      "the repository's extensions have used the %g s that they have together, so %s %s skipped: %s",
      limits.seconds_together,
      text.count(#self.skipped, noun),
      #self.skipped == 1 and "is" or "are",
      table.concat(text.cut(self.skipped, MOST_NAMED), ", ")
    )
    self.skipped = {}
  end
end

return limits
