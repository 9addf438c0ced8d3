--- What comes built in. The writers and checks have the shapes of any other extension's.

---Only the doctor runs a check, so only the doctor pays for loading one.
---@param module string
---@return mjchanged.Check
local function on_demand(module)
  ---@param ctx mjchanged.Context
  ---@param report mjchanged.Report
  return function(ctx, report)
    require(module)(ctx, report)
  end
end

---@type mjchanged.Extension
return {
  writers = {
    checkpoint = require("mjchanged.kinds.checkpoint"),
    handover = require("mjchanged.kinds.handover"),
    session = require("mjchanged.kinds.session"),
  },
  checks = {
    declarations = on_demand("mjchanged.checks.declarations"),
    ["hidden-work"] = on_demand("mjchanged.checks.hidden_work"),
    records = on_demand("mjchanged.checks.records.check"),
    setup = on_demand("mjchanged.checks.setup"),
    undeclared = on_demand("mjchanged.checks.undeclared"),
  },
}
