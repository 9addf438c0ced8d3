--- Does a rule hide files that may be work?
local breadth = require("mjchanged.checks.hidden_work.breadth")
local coverage = require("mjchanged.checks.hidden_work.coverage")
local find_exceptions = require("mjchanged.checks.hidden_work.exceptions")
local lists = require("mjchanged.util.lists")

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local all, total = coverage.find(ctx)
  local remarks = {} ---@type mjchanged.Remark[]
  for _, covered in ipairs(all) do
    remarks[#remarks + 1] = breadth.of_rule(ctx, covered, total)
  end
  remarks[1] = remarks[1] or breadth.of_sum(ctx, all, total)
  lists.append(remarks, find_exceptions(ctx, all))
  for _, remark in ipairs(remarks) do
    report.warn(remark)
  end
  if not remarks[1] then
    report.ok { message = "no broad rule covers tracked work" }
  end
end
