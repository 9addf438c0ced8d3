--- Builds the command line's grammar and help from the files under commands/.
local argparse = require("argparse") ---@type argparse
local lists = require("mjchanged.util.lists")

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
---@field answer string? Help or the version, if the words ask for that.
---@field chosen mjchanged.Command? The command that the words name, even if they are wrong.
local grammar = {}

-- In the order of the help.
local GROUPS = {
  { title = "Everyday commands", "list", "diff", "blame", "report", "log", "show", "init" },
  { title = "Rules for generated files", "suggest", "explain", "rules", "filter", "doctor" },
  { title = "Writing records by hand", "session", "checkpoint", "handover", "write" },
  { title = "For hooks and shells", "hook", "attach", "completion" },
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

---argparse's own way is to print the help unchecked, and exit.
---@param parser argparse.Parser
local function add_help(parser)
  parser:add_help {
    action = function()
      grammar.answer = grammar.answer or parser:get_help()
    end,
  }
end

---Stands in for a parser while its options are declared, as argparse does not tell which of them take a value.
---@param parser argparse.Parser
---@param takes_value table<string, boolean>
---@return argparse.Parser
local function noting_options(parser, takes_value)
  local stand_in = setmetatable({}, { __index = parser }) ---@type table<string, function>
  for method, declare in pairs { option = parser.option, flag = parser.flag } do
    ---@param names string
    ---@param description string
    ---@return argparse.Element
    stand_in[method] = function(_, names, description)
      for spelling in names:gmatch("%S+") do
        takes_value[spelling] = method == "option"
      end
      return declare(parser, names, description)
    end
  end
  return stand_in
end

---@param parent argparse.Parser
---@param name string
---@param command mjchanged.Command
---@param takes_value table<string, boolean>
---@return argparse.Parser
local function add_command(parent, name, command, takes_value)
  local parser = parent:command(name):summary(command.summary):description(command.summary)
  add_help(parser)
  parser:epilog(("Example:\n   %s\n\nThe common options are under `mjchanged --help`."):format(command.example))
  if command.add_options then
    command.add_options(noting_options(parser, takes_value))
  end
  for _, action in ipairs(command.actions or {}) do
    add_command(parser:command_target("action"), action.name, action, takes_value)
  end
  return parser
end

---@param name string?
---@param action string?
---@return mjchanged.Command? command The action, where the command has one of that name.
function grammar.find(name, action)
  for _, group in ipairs(GROUPS) do
    if lists.set(group)[name] then
      local command = require("mjchanged.cli.commands." .. name) ---@type mjchanged.Command
      return lists.find(command.actions or {}, function(own)
        return own.name == action
      end) or command
    end
  end
  return nil
end

---@param only string? Only this command is loaded, if there is one of that name.
---@return argparse.Parser
---@return table<string, boolean> takes_value By each spelling of each option, the commands' too.
function grammar.build(only)
  local top = argparse("mjchanged", DESCRIPTION, EXAMPLES):command_target("command")
  add_help(top)
  local takes_value = { ["-h"] = false, ["--help"] = false }
  local common = noting_options(top, takes_value)
  common:flag("--version", "Show the version and exit."):action(function()
    grammar.answer = grammar.answer or ("mjchanged " .. require("mjchanged").version)
  end)
  common:option("-C", "Run as if started in DIR."):target("directory"):argname("DIR")
  common:flag("--json", "Print the result as JSON.")
  common:flag("-q --quiet", "Print no count of what was left out.")
  common:option("--backend", "How to read the repository."):choices { "auto", "native", "command" }
  common:flag("--no-extensions", "Do not load .mjchanged/*.lua.")
  for _, group in ipairs(grammar.find(only) and { { title = "Commands", only } } or GROUPS) do
    local commands = lists.map(group, function(name)
      return add_command(top, name, grammar.find(name) --[[@as mjchanged.Command]], takes_value)
    end)
    top:group(group.title, table.unpack(commands))
  end
  return top, takes_value
end

return grammar
