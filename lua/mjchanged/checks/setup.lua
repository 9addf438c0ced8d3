--- The check `setup`: where a coding agent runs the hook, `init` would have nothing to do.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local setup = failure.check(ctx.setup())
  local command = ("`mjchanged init --agent %s`"):format(table.concat(setup.agents, " --agent "))
  local faults = lists.append(lists.append(setup.changes, setup.refused), setup.obstacles) ---@type table[]
  for _, fault in ipairs(faults) do
    -- No agent commits in a CI job's clone.
    local is_excused = (os.getenv("CI") or "") ~= "" and fault.path:find("pre%-commit$")
    local remedy = "run " .. command .. (fault.cause and ": it leaves this file alone, and says what to do" or "")
    report[is_excused and "info" or "warn"] {
      subject = fault.path,
      message = assert(fault.reason or fault.cause),
      remedy = fault.remedy or remedy,
    }
  end
  if setup.agents[1] and not faults[1] then
    report.ok { message = "set up for " .. table.concat(setup.agents, ", ") }
  end
end
