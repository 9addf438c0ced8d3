--- Reads the command line's words by the grammar, and says what is wrong with them.
local failure = require("mjchanged.failure")
local grammar = require("mjchanged.cli.grammar")

local parser = {}

---@class mjchanged.Arguments
---@field text string? Help, the version or a completion script: print it and do nothing else.
---@field module string The command's, under cli/commands.
---@field command string
---@field action string? Of `session`.
---@field directory string?
---@field json boolean?
---@field quiet boolean?
---@field backend mjchanged.Backend?
---@field no_extensions boolean?
---@field since string?
---@field untracked string?
---@field excluded boolean?
---@field nul boolean?
---@field paths string[]
---@field kind string?
---@field message string[]?
---@field file string?
---@field set string[]?
---@field worker string?
---@field outcome string?
---@field strict boolean?
---@field deployed string?
---@field format string?
---@field shell string?

---@type table<string, string>
local MODULES = { checkpoint = "write", handover = "write" }

---@type table<string, boolean>
local TAKES_A_VALUE = {}
for option in
  ("--backend --since --untracked --message --file --set --worker --outcome --deployed --format"):gmatch("[^ ]+")
do
  TAKES_A_VALUE[option] = true
end

---Puts the command first, so that any option may stand before it. Joins each option to a value that
---starts with a dash, which argparse would take for another option: `-m "- one item"`.
---@param argv string[]
---@return string[] words
---@return string? command
local function normalize(argv)
  local words, command = {}, nil ---@type string[], string?
  local at = 1
  while argv[at] and argv[at] ~= "--" do
    local word = argv[at] ---@type string
    local value = (TAKES_A_VALUE[word] or word:find("^%-[qz]*[CmF]$")) and argv[at + 1]
    if value and value:find("^%-") then
      words[#words + 1] = word .. (word:find("^%-%-") and "=" or "") .. value
    elseif value then
      table.move(argv, at, at + 1, #words + 1, words)
    elseif not command and not word:find("^%-") then
      command = word
    else
      words[#words + 1] = word
    end
    at = at + (value and 2 or 1)
  end
  return table.move(argv, at, #argv, #words + 1, words), command
end

---@param words string[]
---@return boolean
local function asks_for_help(words)
  for _, word in ipairs(words) do
    if word == "-h" or word == "--help" then
      return true
    end
  end
  return false
end

---@type table<string, string>
local HINTS = {
  ["session: a command is required"] = "give start or close",
  ["checkpoint: too many arguments"] = "give the body with -m",
  ["handover: too many arguments"] = "give the body with -m",
}

---@param complaint string argparse's.
---@param command string?
---@param words string[]
---@return string
local function usage_message(complaint, command, words)
  local hint = HINTS[("%s: %s"):format(command, complaint)]
  local topic = grammar.has_command(command) and command .. " " or ""
  if command == "session" and (words[2] == "start" or words[2] == "close") then
    topic = topic .. words[2] .. " "
  end
  return ("%s%s (see 'mjchanged %s--help')"):format(
    complaint:gsub("\nDid", "; did"),
    hint and ": " .. hint or "",
    topic
  )
end

---@param argv string[]
---@return mjchanged.Arguments
function parser.parse(argv)
  local words, command = normalize(argv)
  if command == "help" then
    words[#words + 1], command = "--help", nil
  elseif not command and not asks_for_help(words) then
    command = "list"
  end
  if command then
    table.insert(words, 1, command)
  end
  local top = grammar.build(command)

  local finished, parsed, result = pcall(top.pparse, top, words)
  if not finished then
    return grammar.answered and { text = grammar.answered } or error(parsed, 0)
  elseif not parsed then
    failure.raise("usage", "%s", usage_message(result, command, words))
  end
  local args = result --[[@as mjchanged.Arguments]]
  args.module = MODULES[args.command] or args.command
  args.text = args.shell and top["get_" .. args.shell .. "_complete"](top)
  return args
end

return parser
