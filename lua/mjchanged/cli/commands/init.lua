--- mjchanged init
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")

local LEFT_ALONE = 15
local DONE = { create = "created", change = "changed", remove = "removed", write = "wrote" }
local NOTES = [[
An agent's closing message will be committed when its turn changed files.
To keep none, run: mjchanged init --no-notes
]]

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param result mjchanged.Initialized
local function add_rules(ws, args, result)
  local progress = require("mjchanged.cli.progress")("reading files")
  local suggested = failure.check(ws:suggest { write = not args.dry_run, progress = progress })
  local path = suggested.scope or "the scope"
  lists.append(result.warnings, suggested.warnings)
  if suggested.rules[1] and (suggested.written or args.dry_run) then
    table.insert(result.changes, { path = path, action = "write" })
    table.insert(result.todo, ("check the rules in %s, and commit it"):format(path))
  elseif suggested.rules[1] then
    table.insert(result.refused, { path = path, cause = "the rules cannot be added safely", lines = suggested.yaml })
  end
end

---@param result mjchanged.Initialized
---@param is_dry_run boolean?
local function show(result, is_dry_run)
  for _, change in ipairs(result.changes) do
    local verb = is_dry_run and "would " .. change.action or DONE[change.action]
    output.write(verb, " ", quoting.path(change.path), "\n")
  end
  if not result.changes[1] and not result.refused[1] then
    output.write("nothing to change\n")
  end
  if result.notes and result.changes[1] then
    output.write("\n", NOTES)
  end
  for _, refusal in ipairs(result.refused) do
    output.flush()
    output.error(("%s is left alone: %s"):format(quoting.path(refusal.path), refusal.cause))
    if refusal.lines then
      output.write("\nTo paste, in place of an edit to ", quoting.path(refusal.path), ":\n\n", refusal.lines)
    end
  end
  for i, step in ipairs(result.todo) do
    output.write(i == 1 and "\nStill to do:\n" or "", "- ", quoting.printable(step), "\n")
  end
end

---@type mjchanged.Command
return {
  summary = "Set a repository up, so that coding agents keep records.",
  example = "mjchanged init --agent claude-code --suggest",
  add_options = function(parser)
    parser
      :option("--agent", "Set up this agent. The default is each that has a folder here or a command on the PATH.")
      :choices(lists.pluck(require("mjchanged.agents.list"), "name"))
      :count("*")
    parser:flag("--no-git-hook", "Leave git's pre-commit hook alone.")
    parser:mutex(
      parser:flag("--no-notes", "Keep no closing message of an agent. A later `init` leaves it so."),
      parser:flag("--notes", "Keep and commit them again. It is the default where nothing is set up.")
    )
    parser:flag("--dry-run", "Print what would change, and change nothing.")
    parser:mutex(
      parser:flag("--suggest", "Also add rules for the files that look generated."),
      parser:flag("--remove", "Take the hooks out again. The records stay.")
    )
  end,
  run = function(ws, args)
    local options =
      { agents = args.agent, git_hook = not args.no_git_hook, dry_run = args.dry_run, remove = args.remove }
    if args.notes or args.no_notes then
      options.notes = not args.no_notes
    end
    local result = failure.check(ws:init(options))
    if args.suggest then
      add_rules(ws, args, result)
    end
    output.result(result, show, args.dry_run)
    output.warnings(result.warnings)
    return result.refused[1] and LEFT_ALONE or nil
  end,
}
