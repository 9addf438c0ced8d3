--- mjchanged attach
local failure = require("mjchanged.util.failure")
local output = require("mjchanged.cli.output")

-- Seconds that a commit waits for the journal.
local LOCK_TIMEOUT = 20

---@type mjchanged.Command
return {
  summary = "Stage the records of the sessions that made the staged changes.",
  example = "mjchanged attach",
  add_options = function(parser)
    parser:flag("--all", "Take every record that waits.")
  end,
  run = function(ws, args)
    local attached = failure.check(ws:attach { all = args.all, lock_timeout = LOCK_TIMEOUT })
    output.result(attached, output.lines(attached.records))
    output.warnings(attached.warnings)
  end,
  -- git sets this variable for its hooks, and would give the commit up.
  after_failure = function()
    return os.getenv("GIT_INDEX_FILE") and 0
  end,
}
