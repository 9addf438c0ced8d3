--- mjchanged doctor
local diagnosis = require("mjchanged.cli.diagnosis")
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")
local time = require("mjchanged.time")

local STRICT_FAILURE = 10

---Shows nothing in the first second or so, and then a line that it keeps up to date.
---@return fun(done: integer, total: integer)
local function progress_line()
  local next_at, shown = os.time() + 2, false
  ---@param done integer
  ---@param total integer
  return function(done, total)
    if done == total and shown then
      io.stderr:write("\r\27[K")
    elseif done < total and os.time() >= next_at then
      next_at, shown = os.time() + 1, true
      io.stderr:write(("\r\27[Kmjchanged: checking records, %d of %d"):format(done, total))
    end
  end
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return integer?
return function(ws, args)
  if args.deployed and not time.parse(args.deployed) then
    failure.raise("usage", "--deployed takes a time such as 2026-09-10T10:39:31Z, not '%s'", args.deployed)
  end
  local progress = internal.is_terminal(output.STDERR) and not args.quiet and progress_line() or nil
  local result = failure.check(ws:doctor { deployed = args.deployed, progress = progress })
  local format = args.format or (args.json and "json" or "text")
  if format == "json" then
    output.json(result)
  else
    output.write(format == "github" and diagnosis.github(result.findings) or diagnosis.text(result.findings))
  end
  return args.strict and diagnosis.count(result.findings, "fail") > 0 and STRICT_FAILURE or nil
end
