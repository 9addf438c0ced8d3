--- Reads the command line's words by the grammar, and says what is wrong with them.
local failure = require("mjchanged.util.failure")
local grammar = require("mjchanged.cli.grammar")
local output = require("mjchanged.cli.output")

---The common options. Each command adds its own.
---@class mjchanged.Arguments
---@field text string? Help or the version: print it and do nothing else.
---@field command string
---@field action string? Of a command that has several.
---@field directory string?
---@field json boolean?
---@field quiet boolean?
---@field backend mjchanged.Backend?
---@field no_extensions boolean?
---@field after_dashes string[] The words after the first `--`, as they were typed.
---@field passed_on string[] The words that the command's `passes_on` took.
---@field [string] any

---@param parser argparse.Parser
---@param takes_value table<string, boolean>
---@return table<string, boolean> takes_value By each spelling of each option, its commands' too.
local function options_of(parser, takes_value)
  for _, option in ipairs(parser._options) do
    for _, spelling in ipairs(option._aliases) do
      takes_value[spelling] = option._maxargs > 0
    end
  end
  for _, command in ipairs(parser._commands) do
    options_of(command, takes_value)
  end
  return takes_value
end

---@param word string It starts with a dash.
---@param takes_value table<string, boolean>
---@return boolean? takes_next Whether the next word is its value; nil for an unknown option.
local function takes_next(word, takes_value)
  if word:find("^%-%-") then
    return not word:find("=") and takes_value[word]
  end
  for at = 2, #word do
    local answer = takes_value["-" .. word:sub(at, at)]
    if answer ~= false then
      return answer and at == #word
    end
  end
  return false
end

---Takes the command out from among the options, so that any of them may stand before it. Joins each
---option to a value that starts with a dash, which argparse would take for another: `-m "- item"`.
---@param argv string[]
---@param top argparse.Parser
---@return string[] words
---@return string? command
---@return boolean is_sure False after an unknown option, as `command` may then be its value.
local function normalize(argv, top)
  local takes_value = options_of(top, {})
  local words, command, is_sure = {}, nil, true ---@type string[], string?, boolean
  local at = 1
  while argv[at] and argv[at] ~= "--" do
    local word = argv[at] ---@type string
    local has_value = word:find("^%-") ~= nil and takes_next(word, takes_value)
    local value = has_value and argv[at + 1]
    is_sure = is_sure and (command ~= nil or has_value ~= nil)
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
  return table.move(argv, at, #argv, #words + 1, words), command, is_sure
end

---@param words string[]
---@param long string
---@param short string?
---@return boolean
local function has_flag(words, long, short)
  for _, word in ipairs(words) do
    if word == "--" then
      break
    elseif word == long or word == short then
      return true
    end
  end
  return false
end

---Most runs are a list, so the other commands are loaded only when they may be meant.
---@param argv string[]
---@return argparse.Parser top
---@return string[] words
---@return string? command
local function choose_grammar(argv)
  local top = grammar.build("list")
  local words, command, is_sure = normalize(argv, top)
  if not is_sure or (command or "list") ~= "list" or has_flag(words, "--help", "-h") then
    top = grammar.build(is_sure and command or nil)
    words, command = normalize(argv, top)
  end
  return top, words, command
end

---@param words string[] Those that are taken are removed.
---@param command mjchanged.Command?
---@return string[] taken
local function take_passed_on(words, command)
  local taken, at = {}, 1 ---@type string[], integer
  while command and command.passes_on and words[at] and words[at] ~= "--" do
    if command.passes_on(words[at]) then
      taken[#taken + 1] = table.remove(words, at)
    else
      at = at + 1
    end
  end
  return taken
end

---@param complaint string argparse's.
---@param name string?
---@param action string?
---@return string
local function usage_message(complaint, name, action)
  local command = grammar.find(name, action)
  local hint = command and command.hints and command.hints[complaint]
  if name and name:find("[./]") and complaint:find("^unknown command") then
    hint = ("a range or a path goes after a command, as in 'mjchanged list %s'"):format(name)
  end
  local topic = command and name .. " " .. (command.name and action .. " " or "") or ""
  return ("%s%s (see 'mjchanged %s--help')"):format(
    complaint:gsub("\nDid", "; did"),
    hint and ": " .. hint or "",
    topic
  )
end

---@param argv string[]
---@return mjchanged.Arguments
return function(argv)
  local top, words, command = choose_grammar(argv)
  output.is_json = has_flag(words, "--json") -- now, as a fault in the other words is to be JSON too
  grammar.chosen = grammar.find(command)
  for _, word in ipairs(command and words or {}) do
    grammar.chosen = grammar.chosen or grammar.find(word) -- `command` may be a mistyped option's value
  end
  if command == "help" then
    words[#words + 1] = "--help"
  elseif command or not has_flag(words, "--help", "-h") then
    table.insert(words, 1, command or "list")
  end

  local passed_on = take_passed_on(words, grammar.find(command))
  local finished, parsed, result = pcall(top.pparse, top, words)
  if not finished then
    return grammar.answered and { text = grammar.answered } or error(parsed, 0)
  elseif not parsed then
    failure.raise("usage", "%s", usage_message(result, words[1], words[2]))
  end
  local dashes = 1
  while words[dashes] and words[dashes] ~= "--" do
    dashes = dashes + 1
  end
  result.after_dashes = table.move(words, dashes + 1, #words, 1, {})
  result.passed_on = passed_on
  return result
end
