--- mjchanged session
local failure = require("mjchanged.failure")
local output = require("mjchanged.cli.output")

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
return function(ws, args)
  if args.action == "close" then
    require("mjchanged.cli.commands.write")(ws, args)
    return
  end
  local session = failure.check(ws:start_session { worker = args.worker })
  if args.json then
    output.json(session)
  else
    output.write(session.session_id, "\n")
  end
  output.warnings(session.warnings)
end
