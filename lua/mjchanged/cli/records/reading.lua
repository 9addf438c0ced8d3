--- What the commands that read records share. A record may come from anyone who can commit, so its
--- text is shown only through these functions.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

local reading = {}

---@param warning mjchanged.Warning
function reading.warn(warning)
  output.warnings { warning }
end

---@param parser argparse.Parser
function reading.add_kind(parser)
  parser:option("--kind", "Only this kind: session, checkpoint, handover or an extension's."):argname("KIND")
end

---Raises the failure of a search. The one thing that can be invalid in it is the kind that was typed.
---@generic T
---@param found T?
---@param message string?
---@param code mjchanged.Code?
---@return T
function reading.check(found, message, code)
  return failure.check(found, message, code == "invalid" and "usage" or code)
end

---A field's value on one line.
---@param value any
---@return string
function reading.value(value)
  if type(value) ~= "table" then
    return quoting.printable(value)
  end
  local parts = lists.map(value, reading.value)
  local keys = parts[1] and {} or text.sorted_keys(value) ---@type string[]
  for i, key in ipairs(keys) do
    parts[i] = reading.value(key) .. ": " .. reading.value(value[key])
  end
  return table.concat(parts, ", ")
end

---Text with its tabs and line ends, but no other control character.
---@param body string
---@return string
function reading.body(body)
  return (body:gsub("[^\t\n]+", quoting.printable))
end

---A CI runner takes a line that starts with "::" for a command, however far it is indented.
---@param lines string
---@return string lines With that start escaped after each line end.
function reading.no_commands(lines)
  return (lines:gsub("(\n[^\n!-~]*)::", "%1\\072:"))
end

---How far HEAD has moved since a record, as a sentence with no full stop.
---@param record mjchanged.Located
---@return string
function reading.relation(record)
  if record.relation == "exact" then
    return "HEAD has not moved since"
  elseif record.relation == "advanced" then
    return ("HEAD has advanced by %s since"):format(text.count(record.commits_since, "commit"))
  elseif record.relation == "diverged" then
    return "HEAD has diverged: the record's commit is not in its history"
  end
  return "how far HEAD has moved is unknown: the record names no commit that is here"
end

return reading
