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
---@param args mjchanged.Arguments
local function report(written, args)
  if args.json then
    output.json(written)
  else
    output.paths { written.path }
  end
  output.epilogue { warnings = written.warnings, counts = written.existing and {} or written.changed.counts }
end

---@param view mjchanged.View
---@param kind string
---@param args mjchanged.Arguments
---@return mjchanged.Written
local function read_and_write(view, kind, args)
  local known, message = view:registry():kind(kind)
  failure.check(known, message, "usage") -- before a body is asked for
  view.options.body = body.read(args, kind == "session")
  return write(view, kind)
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
return function(ws, args)
  local view <close> = ws:_view(options_of(args))
  local ok, written = pcall(read_and_write, view, args.kind or args.command, args)
  if not ok then
    local failed = written --[[@as mjchanged.Failure]]
    output.warnings(view.warnings) -- they may be why
    -- A rejected body leaves nothing behind, unless there is no other copy to mend.
    if failure.is(failed) and (not failed.rejects_body or body.was_typed(args)) then
      failed.advice = body.rescue(args, view.options.body or "")
    end
    error(failed, 0)
  end
  local _, message = failure.catch(report, written, args)
  output.advice(written.existing and body.rescue(args, view.options.body))
  if message then
    failure.raise("io", "%s; the record is written, as %s", message, quoting.path(written.path))
  end
end
