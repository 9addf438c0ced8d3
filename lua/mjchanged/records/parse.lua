--- Reads a record. Older ones pasted git's output into their lists unescaped, so the front matter is
--- read a line at a time, and only what is nested goes to the YAML parser.
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local stamp = require("mjchanged.records.stamp")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local byte, find, match, sub = string.byte, string.find, string.match, string.sub

---@class mjchanged.Record
---@field path string Relative to the root.
---@field kind string
---@field created_at string In UTC.
---@field seconds number The same, as seconds since 1970.
---@field changed_files string[]
---@field fields table<string, any> All of the front matter. Scalars are strings.
---@field session_id string? Of the session in which it was written.
---@field worker string? The session's worker, or else the task's owner.
---@field stamped boolean Whether a classifier has left its mark on it.
---@field declarations_differ true? Its writer saw that declarations other than its head's were in force.
---@field body string
---@field followed true? It is a followed session's, so its `commits` are its own. Only then has it the next three.
---@field uncertain string[]? Those of `changed_files` that may be someone else's.
---@field hand_edited string[]? Generated files that an edit tool of the session changed.
---@field left string? What the session left at each path, as records/left reads it.
---@field waiting boolean? It is in the git directory, not yet in the store. Its `path` is then absolute.

---@param written string
---@return string? value
---@return string? rest
local function single_quoted(written)
  local close = find(sub(written, 2):gsub("''", "__"), "'", 1, true)
  if not close then
    return nil
  end
  return (sub(written, 2, close):gsub("''", "'")), sub(written, close + 2)
end

---The value of a quoted or binary scalar, which only a comment may follow.
---@param written string
---@return string?
local function unquoted(written)
  local encoded = match(written, '^!!binary +"?([^" ]*)"?$') ---@type string?
  if encoded then
    return internal.text.from_base64(encoded)
  end
  local value, rest = (find(written, "^'") and single_quoted or quoting.unquote)(written)
  return rest and (rest == "" or find(rest, "^[ \t]+#")) and value or nil
end

---What follows a key on its line.
---@param written string
---@return string
local function scalar(written)
  written = text.trim(written)
  return unquoted(written) or text.trim(sub(written, 1, (find(" " .. written, "[ \t]#") or 0) - 1))
end

---Reads the items under a key. Each is the rest of its line, unless that is quoted.
---@param content string
---@param at integer
---@return string[]? items Nil where something else is nested there.
---@return integer next
local function read_items(content, at)
  local items = {} ---@type string[]
  while true do
    at = internal.text.plain_lines(items, content, at, "  - ", "\n")
    local item, next = match(content, "^[ \t]*%-[ \t]([^\n]*)\n()", at) ---@type string?, integer?
    if item then
      item = text.trim(item)
      if item ~= "" then
        items[#items + 1] = unquoted(item) or item
      end
    else
      next = match(content, "^[ \t]*%-?\n()", at) or match(content, "^[ \t]*#[^\n]*\n()", at)
    end
    if not next then
      return not find(content, "^[ \t]", at) and items or nil, at
    end
    at = next
  end
end

---Hands a key and all that is nested under it to the YAML parser.
---@param content string
---@param start integer Of the key.
---@param at integer Of the line after it.
---@param key string
---@return any value
---@return integer next
local function read_nested(content, start, at, key)
  while find(content, "^[ \t\n%]]", at) or find(content, "^%- ", at) do
    at = (find(content, "\n", at, true) or #content) + 1
  end
  local document = internal.text.yaml(sub(content, start, at - 1), "")
  return type(document) == "table" and document[key] or nil, at
end

---@type table<integer, boolean>
local STARTS_NESTED = { [byte("[")] = true, [byte("{")] = true, [byte("|")] = true, [byte(">")] = true }

---@param content string
---@param start integer Of the key.
---@param at integer Of the line after it.
---@param key string
---@param written string The rest of the key's line.
---@return any value
---@return integer next
local function read_value(content, start, at, key, written)
  local value = scalar(written)
  if written == "[]" then
    return {}, at
  elseif value == "" and not find(written, "^[\"']") then
    local items, next = read_items(content, at)
    if items then
      return (items[1] or key == "changed_files") and items or "", next
    end
  elseif not STARTS_NESTED[byte(written)] then
    return value, at
  end
  local nested, next = read_nested(content, start, at, key)
  if key == "changed_files" then
    return lists.is_list(nested, lists.is_string) and nested, next
  end
  return nested or value, next
end

---@param content string
---@param at integer
---@param cause string
---@return nil
---@return string
local function fault_at(content, at, cause)
  return nil, ("line %d: %s"):format(text.line_at(content, at), cause)
end

---A second value for one of these would leave it unclear what the record says.
---@type table<string, boolean>
local DECISIVE = { created_at = true, changed_files = true, head = true, schema = true }

---Reads the line at `at`, and what is nested under it, into `fields`.
---@param fields table<string, any>
---@param content string
---@param at integer
---@return integer? next
---@return string? fault
local function read_entry(fields, content, at)
  local next = find(content, "\n", at, true) + 1
  local key, value_at = match(content, "^([A-Za-z0-9_][^:\n]*):[ \t]*()", at) ---@type string?, integer
  key = key and text.trim(key)
  if key and fields[key] ~= nil and DECISIVE[key] then
    return fault_at(content, at, ("duplicate key '%s'"):format(key))
  elseif key then
    local value
    value, next = read_value(content, at, next, key, sub(content, value_at, next - 2))
    fields[key] = fields[key] or value
    while not DECISIVE[key] and find(content, "^[A-Za-z0-9][^:\n]*\n", next) do
      next = find(content, "\n", next, true) + 1 -- a value that was pasted in with its line breaks
    end
  elseif find(content, "^[<=>][<=>][<=>][<=>][<=>][<=>][<=>]", at) then
    return fault_at(content, at, "an unresolved merge conflict marker")
  elseif not find(content, "^[ \t]*[#\n]", at) and not find(content, "^[ \t]+[^ \t-]", at) then
    return fault_at(content, at, "neither a key nor an item of one")
  end
  return next
end

---@param content string With LF line ends, and one at its end.
---@return table<string, any>? fields
---@return string|integer|nil body_at_or_cause
local function read_front_matter(content)
  local at = match(content, "^[ \t\n]*%-%-%-[ \t]*\n()") ---@type integer?
  if not at then
    return nil, find(content, "\0", 1, true) and "binary data, not text" or "it does not start with a '---' line"
  end
  local fields, fault = {}, nil ---@type table<string, any>, string?
  while at and at <= #content do
    -- Most lines are one plain word under a key, and one match takes those.
    local key, word, next = match(content, "^([a-z_]+): ([a-z0-9A-Z_./:-]+)\n()", at) ---@type string?, string, integer
    if key and fields[key] == nil then
      fields[key], at = word, next
    elseif find(content, "^%-%-%-[ \t]*\n", at) then
      return fields, find(content, "\n", at, true) + 1
    else
      at, fault = read_entry(fields, content, at)
    end
  end
  return nil, fault or "its front matter has no closing '---' line"
end

---@param fields table<string, any>
---@param wanted string
---@return string
local function why_absent(fields, wanted)
  for _, key in ipairs(text.sorted_keys(fields)) do
    if text.lower(key) == wanted then
      return ("the key '%s' is in another letter case than '%s'"):format(key, wanted)
    end
  end
  return ("it has no '%s'"):format(wanted)
end

---@param fields table<string, any>
---@return string? fault
local function check_required(fields)
  for _, key in ipairs { "created_at", "changed_files" } do
    if fields[key] == nil then
      return why_absent(fields, key)
    end
  end
  local files = fields.changed_files ---@type any
  if type(files) == "string" then
    fields.changed_files = (files == "" or files == "null" or files == "~") and {} or { files }
  elseif not files then
    return "its 'changed_files' is not a list of paths"
  end
  return nil
end

---@param value any
---@return string?
local function name_in(value)
  return type(value) == "string" and value ~= "" and value or nil
end

---@param content string
---@param body_at integer
---@param start string Such as "# session: ".
---@return string?
local function commented(content, body_at, start)
  local _, rest = stamp.comment(content, body_at, start)
  return rest and name_in(scalar(rest))
end

---@param bytes string
---@return mjchanged.Record|false|nil record False for a file that says it is no record. It has no path and no kind yet.
---@return string? cause
return function(bytes)
  local content, cause = internal.text.decode(bytes)
  if not content then
    return nil, cause
  elseif byte(content, -1) ~= byte("\n") then
    content = content .. "\n"
  end
  local fields, body_at = read_front_matter(content)
  if not fields then
    return nil, body_at --[[@as string]]
  elseif fields.schema == "context/v1" then
    return false
  end
  ---@cast body_at integer
  cause = check_required(fields)
  local seconds = not cause and type(fields.created_at) == "string" and time.parse(fields.created_at)
  if not seconds then
    return nil, cause or "its 'created_at' is not a time such as 2026-09-10T10:39:31Z"
  end
  local stamped, declarations_differ = stamp.find(content, body_at)
  ---@diagnostic disable-next-line: missing-fields
  local record = { ---@type mjchanged.Record
    created_at = time.format(seconds),
    seconds = seconds,
    changed_files = fields.changed_files,
    fields = fields,
    session_id = commented(content, body_at, "# session: ") or name_in(fields.session_id),
    worker = commented(content, body_at, "# worker: ") or name_in(fields.worker) or name_in(fields.owner),
    stamped = stamped or fields.changed_files_excluded ~= nil,
    declarations_differ = declarations_differ,
    body = sub(content, byte(content, body_at) == byte("\n") and body_at + 1 or body_at),
  }
  if stamp.comment(content, body_at, "# followed", "^$") then
    record.followed, record.waiting, record.uncertain, record.hand_edited = true, false, {}, {}
    record.left = commented(content, body_at, "# left: ")
    for _, key in ipairs { "uncertain", "hand_edited" } do
      for written in sub(content, 1, body_at - 1):gmatch("\n# " .. key .. ": ([^\n]*)") do
        table.insert(record[key], scalar(written))
      end
    end
  end
  return record
end
