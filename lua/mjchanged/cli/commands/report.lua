--- mjchanged report
local failure = require("mjchanged.util.failure")
local options = require("mjchanged.cli.options")
local output = require("mjchanged.cli.output")

---@type mjchanged.Command
return {
  summary = "Sum up the uncommitted work, or a branch's, for its reviewer.",
  example = "mjchanged report --since main --format html >../report.html",
  hints = { ["too many arguments"] = "give a branch as --since main, or a range as --since main --to HEAD" },
  add_options = function(parser)
    options.since(parser)
    parser:option("--to", "With --since, compare with REV instead of the work tree."):argname("REV")
    local formats = { "markdown", "html", "json", "agent-trace" }
    parser:option("--format", "The default is markdown. html adds the diff."):choices(formats)
  end,
  run = function(ws, args)
    if args.to and not args.since then
      failure.raise("usage", "--to needs --since, the revision to count from")
    end
    collectgarbage("step", -(64 << 10)) -- nearly all is needed until the end, so the first 64 MiB go uncollected
    local format = args.format or (args.json and "json" or "markdown")
    local report =
      failure.check(ws:report { since = args.since, to = args.to, format = format ~= "json" and format or nil })
    if report.text then
      output.write(report.text)
    else
      output.json(report.trace or report)
    end
    output.warnings(report.warnings)
  end,
}
