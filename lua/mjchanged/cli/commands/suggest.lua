--- mjchanged suggest
local Warnings = require("mjchanged.util.warnings")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local progress_line = require("mjchanged.cli.progress")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

local NOT_WRITTEN = 15

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return mjchanged.Watched
local function watch_generator(ws, args)
  local command = args.after_dashes
  -- Not every system can start a program in another directory. sh goes there, and passes the words on as they are.
  local words = args.directory and { "sh", "-c", 'CDPATH= cd -P -- "$0" && exec "$@"', args.directory } or {}
  return failure.check(ws:watch(function()
    -- Standard output is for the rules alone.
    local code = failure.check(internal.process.run(lists.append(words, command), true))
    if code ~= 0 then
      failure.raise("io", "'%s' failed with exit code %d, so nothing is proposed", command[1], code)
    end
  end))
end

---@param result mjchanged.Suggestion
---@param args mjchanged.Arguments
---@return string
local function summary(result, args)
  local rules, files = text.count(#result.rules, "rule"), text.count(result.count, "file")
  if #result.rules == 0 then
    local none = args.after_dashes[1] and "the command wrote no file that is not declared"
      or "no undeclared file looks generated"
    return "nothing to add: " .. none
  elseif result.written then
    return ("added %s for %s to %s"):format(rules, files, quoting.path(result.scope))
  end
  local how = args.write and "paste the lines into" or "check the lines, then use --write to add them to"
  return ("%s for %s: %s %s"):format(rules, files, how, quoting.path(result.scope or "the scope"))
end

---@type mjchanged.Command
return {
  summary = "Propose rules for files that look generated.",
  example = "mjchanged suggest --write -- make generate",
  add_options = function(parser)
    parser:flag("--write", "Add the rules to the scope.")
    parser
      :argument("generator", "After --, a generator to run. The rules are for the files that it writes.")
      :argname("COMMAND")
      :args("*")
  end,
  run = function(ws, args)
    if #args.generator > #args.after_dashes then -- a path that is given by mistake must not be run
      failure.raise("usage", "suggest takes no path; to run a generator, put -- before '%s'", args.generator[1])
    end
    local watched = args.after_dashes[1] and watch_generator(ws, args)
    local options = { files = watched and watched.files, write = args.write, progress = progress_line("reading files") }
    local result = failure.check(ws:suggest(options))
    local warnings = Warnings.new()
    warnings:add_all(watched and watched.warnings or {})
    result.warnings = warnings:add_all(result.warnings)
    output.result(result, result.yaml)
    output.warnings(result.warnings)
    output.note(summary(result, args))
    return (args.write and result.rules[1] and not result.written) and NOT_WRITTEN or 0
  end,
}
