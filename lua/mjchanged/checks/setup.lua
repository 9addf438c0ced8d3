--- The check `setup`: where a coding agent runs the hook, `init` would have nothing to do.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local setup = failure.check(ctx.setup())
  local command = ("`mjchanged init --agent %s`"):format(table.concat(setup.agents, " --agent "))
  for _, fault in ipairs(lists.append(setup.changes, setup.refused)) do
    -- No agent commits in a CI job's clone.
    local is_excused = (os.getenv("CI") or "") ~= "" and fault.path:find("pre%-commit$")
    report[is_excused and "info" or "warn"] {
      subject = fault.path,
      message = assert(fault.reason or fault.cause),
      remedy = "run " .. command .. (fault.cause and ": it leaves this file alone, and says what to do" or ""),
    }
  end
  if setup.agents[1] and not setup.changes[1] then
    report.ok { message = "set up for " .. table.concat(setup.agents, ", ") }
  end
end
