--- mjchanged doctor
local diagnosis = require("mjchanged.cli.diagnosis")
local failure = require("mjchanged.util.failure")
local output = require("mjchanged.cli.output")
local progress_line = require("mjchanged.cli.progress")
local time = require("mjchanged.util.time")

local STRICT_FAILURE = 10

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return integer?
local function run(ws, args)
  if args.deployed and not time.parse(args.deployed) then
    failure.raise("usage", "--deployed takes a time such as 2026-09-10T10:39:31Z, not '%s'", args.deployed)
  end
  collectgarbage("generational") -- a record is garbage as soon as it is judged
  local progress = progress_line("checking records")
  local result = failure.check(ws:doctor { since = args.since, deployed = args.deployed, progress = progress })
  local format = args.format or (args.json and "json" or "text")
  if format == "json" then
    output.json(result)
  else
    output.write(format == "github" and diagnosis.github(result.findings) or diagnosis.text(result.findings))
  end
  return args.strict and diagnosis.at_level(result.findings, "fail")[1] and STRICT_FAILURE or nil
end

---@type mjchanged.Command
return {
  summary = "Advise on records and declarations.",
  example = "mjchanged doctor --strict",
  add_options = function(parser)
    parser:flag("--strict", "Exit with 10 if a finding is a failure.")
    parser:option("--since", "Also check the files committed since the merge base with REV."):argname("REV")
    parser:option("--deployed", "Records older than TIME are legacy."):argname("TIME")
    parser:option("--format", "The default is text."):choices { "text", "json", "github" }
  end,
  run = run,
}
