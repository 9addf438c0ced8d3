--- mjchanged write, and its short forms: checkpoint, handover and session close.
local body = require("mjchanged.cli.body")
local failure = require("mjchanged.failure")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.quoting")
local write = require("mjchanged.record.write")

---@param args mjchanged.Arguments
---@return table<string, string>
local function options_of(args)
  local options = { since = args.since, worker = args.worker, outcome = args.outcome } ---@type table<string, string>
  for _, setting in ipairs(args.set or {}) do
    local key, value = setting:match("^([^=]+)=(.*)$") ---@type string?, string
    if not key then
      failure.raise("usage", "--set takes KEY=VALUE, not '%s'", setting)
    elseif key == "body" or key == "since" or key == "untracked" then
      failure.raise("usage", "--set cannot set '%s': it is mjchanged's own option", key)
    end
    options[
      key --[[@as string]]
    ] = value
  end
  return options
end

---Before a body is asked for.
---@param view mjchanged.View
---@param kind string
local function check_kind(view, kind)
  local known, message = view:registry():kind(kind)
  if not known then
    output.warnings(view.warnings) -- a faulty extension may be why
    failure.raise("usage", "%s", message)
  end
end

---@param written mjchanged.Written
---@param args mjchanged.Arguments
local function report(written, args)
  if args.json then
    output.json(written)
  else
    output.paths { written.path }
  end
  output.epilogue { warnings = written.warnings, counts = written.existing and {} or written.changed.counts }
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
return function(ws, args)
  local kind, options = args.kind or args.command, options_of(args)
  local written, message, code ---@type mjchanged.Written?, string, mjchanged.Code
  do
    local view <close> = ws:_view(options)
    check_kind(view, kind)
    options.body = body.read(args, kind == "session")
    written, message, code = failure.catch(write, view, kind)
  end
  if not written then
    error(failure.new(code, message, body.rescue(args, options.body, code)))
  end
  message, code = select(2, failure.catch(report, written, args))
  if message then
    failure.raise(code, "%s; the record is written, as %s", message, quoting.path(written.path))
  end
end
