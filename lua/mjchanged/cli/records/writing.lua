--- What every command that writes a record does.
local body = require("mjchanged.cli.records.body")
local failure = require("mjchanged.util.failure")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")

local writing = {}

function writing.say_waiting()
  output.advice("waiting for another start or close to finish; Ctrl-C gives up\n")
end

---@param args mjchanged.Arguments
---@param kind string
---@return table<string, any>
local function options_of(args, kind)
  ---@type table<string, any>
  local options = {
    since = args.since,
    session_key = args.key,
    worker = args.worker,
    outcome = args.outcome,
    if_none = args.if_none,
    on_wait = kind == "session" and writing.say_waiting or nil,
  }
  local settings = args.set or {} ---@type string[]
  for _, setting in ipairs(settings) do
    local key, value = setting:match("^([^=]+)=(.*)$") ---@type string, string
    if not key then
      failure.raise("usage", "--set takes KEY=VALUE, not '%s'", setting)
    elseif key == "body" or key == "since" or key == "untracked" then
      failure.raise("usage", "--set cannot set '%s': it is mjchanged's own option", key)
    end
    options[key] = value
  end
  return options
end

---@param written mjchanged.Written
local function report(written)
  output.result(written, output.lines { written.path })
  output.epilogue {
    warnings = written.warnings,
    counts = written.path and not written.existing and written.changed.counts or {},
  }
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param kind string
function writing.run(ws, args, kind)
  local options, content = options_of(args, kind), ""
  function options.body()
    content = body.read(args, kind == "session")
    return content
  end
  local written, cause, code, details = ws:write(kind, options)
  if not written then
    details = details or { warnings = {} }
    local failed = failure.new(details.argument == "kind" and "usage" or code or "io", cause --[[@as string]])
    output.warnings(details.warnings) -- they may explain the failure
    -- A body that was rejected is saved only if it was typed, as there is then no other copy.
    failed.advice = (details.argument ~= "body" or body.was_typed(args)) and body.rescue(args, content) or nil
    error(failed)
  end
  local _, message = failure.catch(report, written)
  if written.existing or not written.path then
    output.advice(body.rescue(args, content))
  end
  if message then
    local outcome = written.path and "; the record is written, as " .. quoting.path(written.path) or ""
    failure.raise("io", "%s%s", message, outcome)
  end
end

---The command that writes one kind of record.
---@param kind string
---@param example string
---@return mjchanged.Command
function writing.command(kind, example)
  return {
    summary = ("Write a %s record."):format(kind),
    example = example,
    hints = { ["too many arguments"] = "give the body with -m" },
    add_options = require("mjchanged.cli.options").writing,
    run = function(ws, args)
      writing.run(ws, args, kind)
    end,
  }
end

return writing
