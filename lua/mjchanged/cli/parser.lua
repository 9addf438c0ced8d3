--- Reads the command line's words by the grammar, and says what is wrong with them.
local failure = require("mjchanged.util.failure")
local grammar = require("mjchanged.cli.grammar")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")

---The common options. Each command adds its own.
---@class mjchanged.Arguments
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

---The words of a command line, in the form that argparse takes.
---@class mjchanged.Words
---@field command string? The first word that is neither an option nor an option's value.
---@field is_sure boolean False where an unknown option stands before `command`, which may then be its value.
---@field asks_for_help boolean?
---@field others string[] The rest of those before `--`.
---@field dashed string[] The first `--`, and all that follows it.

---@param word string It starts with a dash.
---@param takes_value table<string, boolean>
---@return boolean is_known
---@return boolean takes_next Whether the next word is its value.
local function read_option(word, takes_value)
  if word:find("^%-%-") then
    return takes_value[word:match("^[^=]*")] ~= nil, takes_value[word] == true
  end
  for at = 2, #word do
    local has_value = takes_value["-" .. word:sub(at, at)]
    if has_value == nil then
      return false, false
    elseif has_value then
      return true, at == #word
    end
  end
  return true, false
end

---Takes the command out from among the options, so that any of them may stand before it. Joins each
---option to a value that starts with a dash, which argparse would take for another: `-m "- item"`.
---@param argv string[]
---@param takes_value table<string, boolean>
---@return mjchanged.Words
local function sort_words(argv, takes_value)
  local words, at = { is_sure = true, others = {} }, 1
  while argv[at] and argv[at] ~= "--" do
    local word, value = argv[at], nil ---@type string, string?
    if word:find("^%-") then
      local is_known, takes_next = read_option(word, takes_value)
      words.is_sure = words.is_sure and (is_known or words.command ~= nil)
      words.asks_for_help = words.asks_for_help or word == "--help" or word == "-h"
      value = takes_next and argv[at + 1] or nil
    end
    if value and value:find("^%-") then
      table.insert(words.others, word .. (word:find("^%-%-") and "=" or "") .. value)
    elseif words.command or word:find("^%-") then
      lists.append(words.others, { word, value })
    else
      words.command = word
    end
    at = at + (value and 2 or 1)
  end
  words.dashed = lists.slice(argv, at)
  return words
end

---Loads one command where the words leave no doubt which is meant, and otherwise all of them.
---@param argv string[]
---@return argparse.Parser
---@return mjchanged.Words
local function read_words(argv)
  local guess = grammar.find(argv[1]) and argv[1] or "list"
  local top, takes_value = grammar.build(guess)
  local words = sort_words(argv, takes_value)
  if words.is_sure and (words.command == guess or not (words.command or words.asks_for_help)) then
    return top, words
  end
  top, takes_value = grammar.build(words.is_sure and words.command or nil)
  return top, sort_words(argv, takes_value)
end

---@param complaint string argparse's.
---@param name string?
---@param action string?
---@return string
local function usage_message(complaint, name, action)
  local command = grammar.find(name, action)
  local message = complaint:gsub("\nDid", "; did")
  if name and name:find("[./]") and complaint:find("^unknown command") then
    message = ("%s: a range or a path goes after a command, as in 'mjchanged list %s'"):format(message, name)
  elseif command and command.hints and command.hints[complaint] then
    message = message .. ": " .. command.hints[complaint]
  end
  local topic = command and name .. " " .. (command.name and action .. " " or "") or ""
  return ("%s (see 'mjchanged %s--help')"):format(message, topic)
end

---@param argv string[]
---@return mjchanged.Arguments? args Nil where `grammar.answer` is all that is asked for.
return function(argv)
  local top, words = read_words(argv)
  local name, command = words.command, grammar.find(words.command)
  output.is_json = lists.set(words.others)["--json"] or false -- now, as a fault in the other words is to be JSON too
  -- `name` may be a mistyped option's value.
  grammar.chosen = command or name and grammar.find(lists.find(words.others, grammar.find))

  local to_parse, passed_on = {}, {} ---@type string[], string[]
  if name ~= "help" and (name or not words.asks_for_help) then
    to_parse[1] = name or "list"
  end
  for _, word in ipairs(words.others) do
    table.insert(command and command.passes_on and command.passes_on(word) and passed_on or to_parse, word)
  end
  lists.append(to_parse, name == "help" and { "--help" } or words.dashed)

  local parsed, result = top:pparse(to_parse)
  if grammar.answer then
    return nil
  elseif not parsed then
    failure.raise("usage", "%s", usage_message(result, to_parse[1], to_parse[2]))
  end
  result.after_dashes, result.passed_on = lists.slice(words.dashed, 2), passed_on
  return result
end
