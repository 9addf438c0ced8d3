--- mjchanged hook
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")

local EVENT_TIMEOUT = 3

-- Many agents share the journal. With the wait for the event, this is within the 30 seconds that `init` allows.
local JOURNAL_TIMEOUT = 20

---Exit 2 blocks any agent. Around a tool's call, Copilot CLI takes every failure for a refusal, and Cursor no answer.
---@param argv string[]
---@return integer exit_code
local function after_failure(argv)
  if not (" " .. table.concat(argv, " ")):find(" %-%-agent") then
    return 1
  elseif not output.is_json then
    io.stdout:write("{}\n")
  end
  return 0
end

---@type mjchanged.Command
return {
  summary = "Keep a coding agent's session, from an event on standard input.",
  example = "mjchanged hook --agent claude-code < event.json",
  add_options = function(parser)
    parser
      :option("--agent", "The agent that sends the event. `mjchanged init` puts this in its settings.")
      :choices(lists.pluck(require("mjchanged.agents.list"), "name"))
    parser:option("--worker", "The worker that the records name. The default is the agent."):argname("ID")
    parser:mutex(
      parser:flag("--notes", "Keep the closing message of each turn that changed work, as its note."),
      parser:flag("--no-notes", "Keep none, as without --notes, and have `mjchanged init` leave it so.")
    )
    local waits = "Wait so long for the event, and for the lock. The defaults are %d and %d."
    parser:option("--timeout", waits:format(EVENT_TIMEOUT, JOURNAL_TIMEOUT)):argname("SECONDS")
  end,
  run_anywhere = function(args)
    require("mjchanged")._internal.system.block_signal("pipe") -- an agent may take that exit code for a refusal
    if not args.agent then
      failure.raise("usage", "hook needs --agent: run `mjchanged init`, which brings the agent's settings up to date")
    elseif args.timeout and not args.timeout:find("^[1-9]%d?%d?%d?$") then
      failure.raise("usage", "--timeout takes a whole number of seconds, from 1 to 9999, not '%s'", args.timeout)
    end
    require("mjchanged.cli.memory")()
    local timeout = args.timeout and tonumber(args.timeout, 10)
    local event = require("mjchanged.cli.hook.input")(timeout or EVENT_TIMEOUT)
    local answer = require("mjchanged.cli.hook.follow")(event, args, timeout or JOURNAL_TIMEOUT)
    output.write(answer and require("mjchanged.cli.json")(answer) or "{}", "\n") -- Cursor takes no answer for a refusal
  end,
  after_failure = after_failure,
}
