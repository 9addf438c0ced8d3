--- mjchanged session
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local options = require("mjchanged.cli.options")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")
local writing = require("mjchanged.cli.records.writing")

---@param parser argparse.Parser
local function add_worker(parser)
  parser:option("--worker", "Who or what does the work. The records name it."):argname("ID")
end

---@type mjchanged.Command
local start = {
  name = "start",
  summary = "Open a session, and print its id.",
  example = "mjchanged session start --worker ci",
  add_options = function(parser)
    parser:flag("--baseline", "Leave out what is changed already. This is the default.")
    parser:flag("--no-baseline", "Count that as this session's work."):target("baseline"):action("store_false")
    add_worker(parser)
    options.key(parser)
    parser:option("--if-open", "If this key has a session. The default is refuse."):choices { "refuse", "keep" }
  end,
  run = function(ws, args)
    local session = failure.check(ws:start_session {
      worker = args.worker,
      baseline = args.baseline,
      session_key = args.key,
      if_open = args.if_open,
      on_wait = writing.say_waiting,
    })
    output.result(session, session.session_id .. "\n")
    output.warnings(session.warnings)
  end,
}

---@type mjchanged.Command
local close = {
  name = "close",
  summary = "Write the record of the session's own work.",
  example = 'mjchanged session close -m "done"',
  add_options = function(parser)
    add_worker(parser)
    parser:option("--outcome", "How it ended. The default is closed."):choices { "closed", "interrupted" }
    parser:option("--if-none", "If no session is open. The default is fail."):choices { "fail", "ignore" }
    options.writing(parser)
  end,
  run = function(ws, args)
    writing.run(ws, args, "session")
  end,
}

---@param sessions mjchanged.OpenSession[]
local function print_sessions(sessions)
  for _, session in ipairs(sessions) do
    local columns = {
      session.key,
      session.session_id or "-",
      session.started_at or "-",
      session.branch or "-",
      session.worker or "-",
      session.followed and "followed" or session.baseline and "baseline" or "no baseline",
    }
    output.write(table.concat(lists.map(columns, quoting.printable), "\t"), "\n")
    output.warnings { session.fault and { message = session.fault } }
  end
  if not sessions[1] then
    output.note("no session is open")
  end
end

---@type mjchanged.Command
local status = {
  name = "status",
  summary = "List the open sessions: key, id, start, branch, worker and baseline.",
  example = "mjchanged session status",
  run = function(ws)
    output.result(failure.check(ws:sessions()), print_sessions)
  end,
}

---@type mjchanged.Command
return {
  summary = "Start or close a session, or list the open ones.",
  example = "mjchanged session start",
  hints = {
    ["a command is required"] = "give start or close, or status",
    ["unknown command 'list'"] = "'mjchanged session status' lists the open sessions",
  },
  actions = { start, close, status },
}
