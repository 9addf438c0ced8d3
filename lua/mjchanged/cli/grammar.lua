--- The commands and options of the command line, with their help.
local argparse = require("argparse") ---@type argparse

---@class mjchanged.Grammar
---@field answered string? Help or the version, once that has ended a parse.
local grammar = {}

local DESCRIPTION = [[
Lists the changed paths of a git work tree that are work, and leaves out those
that the repository declares to be derived. With no command, it runs `list`.]]

local EXAMPLES = [[
Examples:
   mjchanged                        what is changed, less the exhaust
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
---@param summary string
---@param example string
---@return argparse.Parser
local function add_command(parent, name, summary, example)
  local command = parent:command(name):summary(summary):description(summary)
  show_help(command)
  return command:epilog(("Example:\n   %s\n\nThe common options are under `mjchanged --help`."):format(example))
end

---@param command argparse.Parser
local function add_since(command)
  command:option("--since", "Add what was committed since the merge base with REV."):argname("REV")
end

---@param command argparse.Parser
local function add_listing(command)
  command:flag("--excluded", "Print the paths that are left out instead.")
  command:flag("-z", "End each path with a NUL, and quote none."):target("nul")
end

---@param command argparse.Parser
local function add_body(command)
  command:mutex(
    command:option("-m --message", "The body. Each -m is a paragraph."):argname("TEXT"):count("*"),
    command:option("-F --file", "Read the body from FILE. The default is standard input."):argname("FILE")
  )
  add_since(command)
end

---@param top argparse.Parser
local function add_session(top)
  local session = add_command(top, "session", "Start or close a session.", "mjchanged session start")
  session:command_target("action")
  local start =
    add_command(session, "start", "Open a session, and print its id.", "mjchanged session start --worker ci")
  local close = add_command(session, "close", "Write the open session's record.", 'mjchanged session close -m "done"')
  for _, command in ipairs { start, close } do
    command:option("--worker", "Who or what does the work. It is published."):argname("ID")
  end
  close:option("--outcome", "How it ended. The default is closed."):choices { "closed", "interrupted" }
  add_body(close)
end

---Each command is built only if it may be needed.
---@type table<string, fun(top: argparse.Parser)>
local COMMANDS = {
  ---@param top argparse.Parser
  list = function(top)
    local list = add_command(top, "list", "List the changed paths that are work.", "mjchanged list --since main")
    add_since(list)
    list:option("--untracked", "The default follows status.showUntrackedFiles."):choices { "normal", "all", "no" }
    add_listing(list)
  end,
  ---@param top argparse.Parser
  filter = function(top)
    local summary = "Keep the work among the root-relative paths on standard input."
    add_listing(add_command(top, "filter", summary, "git diff --name-only main | mjchanged filter"))
  end,
  ---@param top argparse.Parser
  explain = function(top)
    local explain = add_command(top, "explain", "Show every rule that covers a path.", "mjchanged explain docs/api.md")
    explain:argument("paths", "Relative to the current directory."):argname("PATH"):args("+")
  end,
  ---@param top argparse.Parser
  rules = function(top)
    add_command(top, "rules", "List every rule, with its source, file and line.", "mjchanged rules")
  end,
  ---@param top argparse.Parser
  checkpoint = function(top)
    add_body(add_command(top, "checkpoint", "Write a checkpoint record.", 'mjchanged checkpoint -m "half done"'))
  end,
  ---@param top argparse.Parser
  handover = function(top)
    add_body(add_command(top, "handover", "Write a handover record.", "mjchanged handover -F notes.md"))
  end,
  session = add_session,
  ---@param top argparse.Parser
  write = function(top)
    local example = 'mjchanged write review --set reviewer=ci -m "looks right"'
    local write = add_command(top, "write", "Write a record of any kind, an extension's too.", example)
    write:argument("kind"):argname("KIND")
    write:option("--set", "An option for the kind's writer."):argname("KEY=VALUE"):count("*")
    add_body(write)
  end,
  ---@param top argparse.Parser
  doctor = function(top)
    local doctor = add_command(top, "doctor", "Advise on records and declarations.", "mjchanged doctor --strict")
    doctor:flag("--strict", "Exit with 10 if a finding is a failure.")
    doctor:option("--deployed", "Records older than TIME are legacy."):argname("TIME")
    doctor:option("--format", "The default is text."):choices { "text", "json", "github" }
  end,
  ---@param top argparse.Parser
  completion = function(top)
    local example = "source <(mjchanged completion bash)"
    add_command(top, "completion", "Print a shell's completion script.", example)
      :argument("shell")
      :choices { "bash", "zsh", "fish" }
  end,
}

local ORDER =
  { "list", "filter", "explain", "rules", "checkpoint", "handover", "session", "write", "doctor", "completion" }

---@param name string?
---@return boolean
function grammar.has_command(name)
  return COMMANDS[name] ~= nil
end

---@param command string? The one that is being run. With none, all are built.
---@return argparse.Parser
function grammar.build(command)
  local names = COMMANDS[command] and command ~= "completion" and { command } or ORDER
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
  for _, name in ipairs(names) do
    COMMANDS[name](top)
  end
  return top
end

return grammar
