--- Writes the text of a record, with front matter that a YAML parser and a line parser read alike.
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

local emit = {}

---@alias mjchanged.Scalar string|number|boolean
---@alias mjchanged.FieldValue mjchanged.Scalar|mjchanged.Scalar[]

---A key and its value. With no value it is left out.
---@class mjchanged.Field
---@field [1] string
---@field [2] mjchanged.FieldValue?
---@field style "plain"|"quoted"|nil For times, and for ids that may look like numbers.

local KEYWORDS = lists.set(text.words("true false yes no on off y n null ~ .inf +.inf .nan << ="))

-- What some version of YAML, or some parser, takes for a number or a time.
local NOT_TEXT = {
  "^%+?[0-9._][0-9._,:]*$",
  "^%+?[0-9._]+[eE][+-]?[0-9]+$",
  "^%+?0[xX][0-9A-Fa-f_.pP+-]+$",
  "^%+?0[oObB][0-9_]+$",
  "^[0-9][0-9][0-9][0-9]%-[0-9][0-9]?%-[0-9][0-9]?$",
  "^[0-9][0-9][0-9][0-9]%-[0-9][0-9]?%-[0-9][0-9]?[Tt ] *[0-9][0-9]?:",
}

-- What YAML takes for a line break or a byte-order mark, or does not allow at all.
local UNPRINTABLE = { "[\0-\31\127]", "\xc2[\x80-\x9f]", "\xe2\x80[\xa8\xa9]", "\xef\xbb\xbf", "\xef\xbf[\xbe\xbf]" }

---Whether every YAML parser reads it as this same string without quotes.
---@param value string
---@return boolean
function emit.reads_back_plain(value)
  return value:find("^[^-?:,%[%]{}#&*!|>'\"%%@` ]") ~= nil
    and not value:find("[: ]$")
    and not value:find(": ", 1, true)
    and not value:find(" #", 1, true)
    and not (#value <= 5 and KEYWORDS[text.lower(value)])
    and not text.matches_any(value, NOT_TEXT)
    and not text.matches_any(value, UNPRINTABLE)
end

---@param character string
---@return string
local function escape(character)
  return quoting.escapes[character] or ("\\u%04X"):format(utf8.codepoint(character))
end

---@param value mjchanged.Scalar
---@param style "plain"|"quoted"|nil
---@return string
local function scalar(value, style)
  if type(value) ~= "string" then
    return (tostring(value):gsub(",", ".")) -- a float follows the host's locale
  elseif not utf8.len(value) then
    return "!!binary " .. internal.text.to_base64(value)
  elseif style == "plain" or (style ~= "quoted" and emit.reads_back_plain(value)) then
    return value
  end
  local escaped = value:gsub('["\\]', escape) ---@type string
  for _, pattern in ipairs(UNPRINTABLE) do
    escaped = escaped:gsub(pattern, escape) ---@type string
  end
  return '"' .. escaped .. '"'
end
emit.scalar = scalar

---@param fields mjchanged.Field[]
---@param pieces string[] To add their text to. A list may be long, so it is joined only once.
---@return string[] pieces
local function add_fields(fields, pieces)
  for _, field in ipairs(fields) do
    local key, value = field[1], field[2]
    if type(value) == "table" then
      pieces[#pieces + 1] = key .. (#value == 0 and ": []" or ":")
      for _, item in ipairs(value) do
        pieces[#pieces + 1], pieces[#pieces + 2] = "\n  - ", scalar(item, field.style)
      end
      pieces[#pieces + 1] = "\n"
    elseif value ~= nil then
      pieces[#pieces + 1] = key .. ": " .. scalar(value, field.style) .. "\n"
    end
  end
  return pieces
end

---@param fields mjchanged.Field[]
---@return string lines
function emit.fields(fields)
  return table.concat(add_fields(fields, {}))
end

---A record's list, and what its comments say.
---@class mjchanged.Listed
---@field files string[]
---@field counts table<string, integer>
---@field declarations_differ boolean?
---@field session { session_id: string, worker: string? }?
---@field followed mjchanged.FollowedFacts?

---@param counts table<string, integer>
---@return string line
local function stamp(counts)
  local words = { "# mjchanged/1", "excluded=" .. text.total(counts) }
  for _, source in ipairs(text.sorted_keys(counts)) do
    words[#words + 1] = source .. "=" .. counts[source]
  end
  return table.concat(words, " ") .. "\n"
end

---@param before mjchanged.Field[]
---@param changed mjchanged.Listed
---@param after mjchanged.Field[]
---@param body string
---@return string record
function emit.record(before, changed, after, body)
  local session = changed.session
  local head = {
    "---\n",
    emit.fields(before),
    session and session.worker and "# worker: " .. scalar(session.worker) .. "\n" or "",
    session and "# session: " .. session.session_id .. "\n" or "",
  }
  return table.concat(lists.append(add_fields({ { "changed_files", changed.files } }, head), {
    changed.declarations_differ and "# declarations differ from head\n" or "",
    stamp(changed.counts),
    changed.followed and require("mjchanged.records.followed").comments(changed.files, changed.followed, scalar) or "",
    emit.fields(after),
    body == "" and "---\n" or "---\n\n", -- git refuses a file that ends in a blank line
    body,
  }))
end

return emit
