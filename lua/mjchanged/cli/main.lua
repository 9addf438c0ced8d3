--- The command line's entry point: it turns every outcome into an exit code and at most a few lines.
local failure = require("mjchanged.util.failure")
local grammar = require("mjchanged.cli.grammar")
local output = require("mjchanged.cli.output")
local parse = require("mjchanged.cli.parser")

---@type table<string, integer>
local EXIT_CODES = {
  usage = 2,
  ["not-a-repository"] = 2,
  ["bad-revision"] = 2,
  invalid = 10,
  limit = 10,
  missing = 12,
  unsupported = 12,
  io = 13,
  refused = 15,
}
local INTERRUPTED = 130

---Names the remedy for a range in a revision's place, and for a branch that only the remote has.
---@param ws mjchanged.Workspace
---@param failed mjchanged.Failure
local function add_remedy(ws, failed)
  local revision = failed.message:match("^bad revision '(.-)': ") ---@type string?
  local remote = revision and "origin/" .. revision
  if revision and revision:find("..", 1, true) then
    failed.message = failed.message .. " (for a range, give --since A --to B)"
  elseif remote and ws:changed { since = remote, to = remote } then
    failed.message = ("%s; did you mean '%s'?"):format(failed.message, remote)
  end
end

---@param argv string[]
---@return integer?
local function dispatch(argv)
  local args = parse(argv)
  if not args then
    return output.write(grammar.answer, "\n")
  end
  output.quiet = args.quiet or false
  local command = grammar.find(args.command, args.action) --[[@as mjchanged.Command]]
  if command.run_anywhere then
    return command.run_anywhere(args, grammar)
  end
  local options = { backend = args.backend, extensions = not args.no_extensions }
  local ws = failure.check(require("mjchanged.workspace").open(args.directory, options))
  -- The workspace is left for the exit to close: shutting libgit2 down would only take time.
  local ok, result = pcall(command.run, ws, args)
  if ok then
    return result
  elseif failure.is(result) then
    add_remedy(ws, result --[[@as mjchanged.Failure]])
  end
  error(result, 0)
end

---@param failed mjchanged.Failure
---@param argv string[]
---@return integer exit_code
local function report(failed, argv)
  output.error(failed.message)
  output.advice(failed.advice)
  if output.is_json then
    failure.catch(output.json, { error = failed.message, code = failed.code }) -- the output may be what failed
  end
  local after_failure = grammar.chosen and grammar.chosen.after_failure
  return after_failure and after_failure(argv) or EXIT_CODES[failed.code]
end

---@param argv string[]
---@return integer exit_code
return function(argv)
  local ok, result = pcall(function()
    local code = dispatch(argv)
    output.flush()
    return code
  end)
  if ok then
    return result or 0
  elseif failure.is(result) then
    return report(result --[[@as mjchanged.Failure]], argv)
  elseif tostring(result):find("interrupted!$") then
    return INTERRUPTED
  end
  return report(failure.new("io", "internal error: " .. tostring(result):match("[^\n]*")), argv)
end
