--- Data goes to standard output, and everything else to standard error.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

local output = { quiet = false, is_json = false, STDOUT = 1, STDERR = 2 }

---@type table<string, integer>
local COLOURS = { bold = 1, red = 31, green = 32, yellow = 33, blue = 34 }

---@param fd integer
---@param colour string?
---@param words string
---@return string
function output.paint(fd, colour, words)
  local wanted = internal.system.is_terminal(fd) and (os.getenv("NO_COLOR") or "") == "" and os.getenv("TERM") ~= "dumb"
  return colour and wanted and ("\27[%dm%s\27[0m"):format(COLOURS[colour], words) or words
end

---@param ok any
---@param cause string?
local function check(ok, cause)
  if not ok then
    failure.raise("io", "cannot write to standard output: %s", cause)
  end
end

---@param ... string
function output.write(...)
  check(io.stdout:write(...))
end

function output.flush()
  check(io.stdout:flush())
end

---@param value table
function output.json(value)
  output.write(require("mjchanged.cli.json")(value), "\n")
end

---For a JSON list that is printed a part at a time.
---@return fun(items: table): string encode Gives what goes next between its brackets.
function output.json_items()
  local json, separator = require("mjchanged.cli.json"), ""
  return function(items)
    if not items[1] then
      return ""
    end
    local part = separator .. json(items):sub(2, -2)
    separator = ","
    return part
  end
end

---Prints a command's result: as JSON under --json, and otherwise as `words`, or by a call of `words(value, ...)`.
---@param value table
---@param words string|function
---@param ... any
function output.result(value, words, ...)
  if output.is_json then
    output.json(value)
  elseif type(words) == "function" then
    words(value, ...)
  else
    output.write(words)
  end
end

---@param paths string[]
---@return string lines With git's quotes around each path that needs them.
function output.lines(paths)
  return paths[1] and table.concat(lists.map(paths, quoting.path), "\n") .. "\n" or ""
end

---@param paths string[]
---@param nul boolean? End each in a NUL, and quote none.
---@param plain boolean? None needs quoting.
function output.paths(paths, nul, plain)
  local terminator = nul and "\0" or "\n"
  local joined = paths[1] and table.concat(paths, terminator) .. terminator or ""
  if not (nul or plain) then
    local found = {} ---@type string[] One pass in C over the whole list is much quicker than a look at each path.
    plain = internal.text.plain_lines(found, joined, 1, "\n") > #joined and #found == #paths
  end
  output.write((nul or plain) and joined or output.lines(paths))
end

---@param label string
---@param message string
local function tell(label, message)
  io.stderr:write("mjchanged: " .. label .. quoting.printable(message) .. "\n")
end

---@param message string
function output.note(message)
  if not output.quiet then
    tell("", message)
  end
end

---A note that is shown only on a terminal.
---@param message string
function output.hint(message)
  if internal.system.is_terminal(output.STDERR) then
    output.note(message)
  end
end

---@param advice string? Whole lines.
function output.advice(advice)
  for line in (advice or ""):gmatch("([^\n]*)\n") do
    tell("", line)
  end
end

---@param message string
function output.error(message)
  tell(output.paint(output.STDERR, "red", "error:") .. " ", message)
end

---They are shown even under -q: a warning may mean that the list is not what was meant.
---@param warnings mjchanged.Warning[]
function output.warnings(warnings)
  output.flush() -- so that they follow the data
  for _, warning in ipairs(warnings) do
    local place = quoting.place(warning)
    tell(output.paint(output.STDERR, "yellow", "warning:") .. " ", (place and place .. ": " or "") .. warning.message)
  end
end

---Follows a list with its warnings and the count of what was left out.
---@param result { warnings: mjchanged.Warning[], counts: table<string, integer> }
function output.epilogue(result)
  output.warnings(result.warnings)
  local parts = {} ---@type string[]
  for i, source in ipairs(text.sorted_keys(result.counts)) do
    parts[i] = source .. " " .. result.counts[source]
  end
  if parts[1] then
    output.note(("%s excluded (%s)"):format(text.count(text.total(result.counts), "path"), table.concat(parts, ", ")))
  end
end

---@param rule mjchanged.Rule
---@return string
function output.rule_line(rule)
  return ("%s\t%s\t%s\n"):format(rule.source, quoting.place(rule) or "(no file)", quoting.path(rule.pattern))
end

return output
