--- Builds the command line's grammar and help from the files under commands/.
local argparse = require("argparse") ---@type argparse

---A command returns its exit code, or nothing for 0. It has one of `run`, `run_anywhere` and `actions`.
---@class mjchanged.Command
---@field name string? Of an action. A command has its file's.
---@field summary string
---@field example string
---@field hints table<string, string>? What to add to a complaint of argparse's.
---@field add_options? fun(parser: argparse.Parser)
---@field passes_on? fun(word: string): boolean Whether a word is another program's flag, which is not parsed.
---@field run? fun(ws: mjchanged.Workspace, args: mjchanged.Arguments): integer?
---@field run_anywhere? fun(args: mjchanged.Arguments, grammar: mjchanged.Grammar): integer? It needs no repository.
---@field after_failure? fun(argv: string[]): integer? Is called after any failure, wrong usage included, and may give the exit code.
---@field actions mjchanged.Command[]?

---@class mjchanged.Grammar
---@field answered string? Help or the version, once that has ended a parse.
---@field chosen mjchanged.Command? The command that the words name, even if they are wrong.
local grammar = {}

-- In the order of the help.
local COMMANDS = {
  "list",
  "diff",
  "filter",
  "explain",
  "rules",
  "session",
  "checkpoint",
  "handover",
  "write",
  "attach",
  "log",
  "show",
  "report",
  "init",
  "hook",
  "suggest",
  "doctor",
  "completion",
}

local DESCRIPTION = [[
Lists the changed paths of a git work tree that are work, and leaves out those
that the repository declares to be generated. With no command, it runs `list`.]]

local EXAMPLES = [[
Examples:
   mjchanged                        what is changed, less the generated files
   mjchanged --since main           with what this branch has committed
   mjchanged explain docs/api.md    why a path is left out
   mjchanged checkpoint -m "parser half done"]]

---Ends the parse early. argparse's own way is to print the words unchecked, and exit.
---@param words string
local function answer(words)
  grammar.answered = words .. "\n"
  error("answered")
end

---@param command argparse.Parser
local function show_help(command)
  command:add_help {
    action = function()
      answer(command:get_help())
    end,
  }
end

---@param parent argparse.Parser
---@param name string
---@param command mjchanged.Command
local function add_command(parent, name, command)
  local parser = parent:command(name):summary(command.summary):description(command.summary)
  show_help(parser)
  parser:epilog(("Example:\n   %s\n\nThe common options are under `mjchanged --help`."):format(command.example))
  if command.add_options then
    command.add_options(parser)
  end
  for _, action in ipairs(command.actions or {}) do
    add_command(parser:command_target("action"), action.name, action)
  end
end

---@param name string?
---@param action string?
---@return mjchanged.Command? command The action, where the command has one of that name.
function grammar.find(name, action)
  for _, known in ipairs(COMMANDS) do
    if known == name then
      local command = require("mjchanged.cli.commands." .. name) ---@type mjchanged.Command
      for _, own in ipairs(command.actions or {}) do
        if own.name == action then
          return own
        end
      end
      return command
    end
  end
  return nil
end

---@param command string? Only this one is loaded, if there is such a command.
---@return argparse.Parser
function grammar.build(command)
  local top = argparse("mjchanged", DESCRIPTION, EXAMPLES):command_target("command")
  show_help(top)
  top:flag("--version", "Show the version and exit."):action(function()
    answer("mjchanged " .. require("mjchanged").version)
  end)
  top:option("-C", "Run as if started in DIR."):target("directory"):argname("DIR")
  top:flag("--json", "Print the result as JSON.")
  top:flag("-q --quiet", "Print no count of what was left out.")
  top:option("--backend", "How to read the repository."):choices { "auto", "native", "command" }
  top:flag("--no-extensions", "Do not load .mjchanged/*.lua.")
  for _, name in ipairs(grammar.find(command) and { command } or COMMANDS) do
    add_command(top, name, grammar.find(name) --[[@as mjchanged.Command]])
  end
  return top
end

return grammar
