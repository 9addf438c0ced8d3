--- mjchanged rules
local output = require("mjchanged.cli.output")

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
return function(ws, args)
  local view <close> = ws:_view()
  local classifier = view:new_classifier { frozen = true }
  if args.json then
    output.json(classifier:rules())
  else
    for _, rule in ipairs(classifier:rules()) do
      output.write(output.describe_rule(rule), "\n")
    end
  end
  output.warnings(view:warn_all(classifier:warnings()))
end
