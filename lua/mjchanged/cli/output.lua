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
---@param colour string
---@param words string
---@return string
function output.paint(fd, colour, words)
  local wanted = internal.system.is_terminal(fd) and (os.getenv("NO_COLOR") or "") == "" and os.getenv("TERM") ~= "dumb"
  return wanted and ("\27[%dm%s\27[0m"):format(COLOURS[colour], words) or words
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

---Prints a command's result: `value` under --json, and `words` otherwise.
---@param value table
---@param words string
function output.result(value, words)
  if output.is_json then
    output.json(value)
  else
    output.write(words)
  end
end

---One pass in C over the whole list is much quicker than a look at each path.
---@param lines string
---@param count integer How many paths they were made from.
---@return boolean
local function is_plain(lines, count)
  local found = {} ---@type string[]
  return internal.text.plain_lines(found, lines, 1, "\n") > #lines and #found == count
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
  output.write((nul or plain or is_plain(joined, #paths)) and joined or output.lines(paths))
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
  for _, warning in ipairs(warnings) do
    local place = quoting.place(warning)
    tell(output.paint(output.STDERR, "yellow", "warning:") .. " ", (place and place .. ": " or "") .. warning.message)
  end
end

---Follows a list with its warnings and the count of what was left out.
---@param result { warnings: mjchanged.Warning[], counts: table<string, integer> }
function output.epilogue(result)
  output.flush()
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
