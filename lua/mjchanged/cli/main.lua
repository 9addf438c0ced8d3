--- The command line's entry point: it turns every outcome into an exit code and at most a few lines.
local failure = require("mjchanged.failure")
local output = require("mjchanged.cli.output")
local parser = require("mjchanged.cli.parser")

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

---A command returns its exit code, or nothing for 0.
---@alias mjchanged.Command fun(ws: mjchanged.Workspace, args: mjchanged.Arguments): integer?

---@param argv string[]
---@return integer?
local function dispatch(argv)
  local args = parser.parse(argv)
  if args.text then
    return output.write(args.text)
  end
  output.quiet = args.quiet or false
  local options = { backend = args.backend, extensions = not args.no_extensions }
  local ws = failure.check(require("mjchanged.workspace").open(args.directory, options))
  local command = require("mjchanged.cli.commands." .. args.module) ---@type mjchanged.Command
  -- The workspace is left for the exit to close: shutting libgit2 down would only take time.
  return command(ws, args)
end

---@param argv string[]
---@return integer
local function run(argv)
  local code = dispatch(argv)
  output.flush()
  return code or 0
end

---@param argv string[]
---@return integer exit_code
return function(argv)
  local ok, result = pcall(run, argv)
  if ok then
    return result
  elseif failure.is(result) then
    local failed = result --[[@as mjchanged.Failure]]
    output.error(failed.message)
    output.advice(failed.advice)
    return EXIT_CODES[failed.code]
  elseif tostring(result):find("interrupted!$") then
    return INTERRUPTED
  end
  output.error("internal error: " .. tostring(result):match("[^\n]*"))
  return EXIT_CODES.io
end
