--- What comes built in. The writers and checks have the shapes of any other extension's.
local builtin = {}

---The five declarations, which the C module reads, by the names of their sources.
builtin.sources = {
  "scope-generated",
  "scope-generated-name",
  "scope-never-read",
  "policy-projection",
  "gitattributes-derived",
  "record-store",
}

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
builtin.extension = {
  writers = {
    checkpoint = require("mjchanged.writers.checkpoint"),
    handover = require("mjchanged.writers.handover"),
    session = require("mjchanged.writers.session"),
  },
  checks = {
    declarations = on_demand("mjchanged.checks.declarations"),
    ["hidden-work"] = on_demand("mjchanged.checks.hidden_work"),
    records = on_demand("mjchanged.checks.records"),
    undeclared = on_demand("mjchanged.checks.undeclared"),
  },
}

return builtin
