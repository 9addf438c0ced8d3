--- mjchanged list
local failure = require("mjchanged.failure")
local output = require("mjchanged.cli.output")

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
return function(ws, args)
  local result = failure.check(ws:changed { since = args.since, untracked = args.untracked })
  if args.json then
    output.json(result)
  elseif args.excluded then
    local paths = {} ---@type string[]
    for i, exclusion in ipairs(result.excluded) do
      paths[i] = exclusion.path
    end
    output.paths(paths, args.nul)
  else
    output.paths(result.files, args.nul)
  end
  output.epilogue(result)
end
