--- Makes a record of a file's bytes. src/records/front_matter.c reads the lines, and this says what they mean.
local followed = require("mjchanged.records.followed")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

---@class mjchanged.Record
---@field path string Relative to the root.
---@field kind string
---@field created_at string In UTC.
---@field seconds number The same, as seconds since 1970.
---@field changed_files string[]
---@field changed_count integer? In place of the list, where a query is `brief`.
---@field fields table<string, any> All of the front matter. Scalars are strings.
---@field session_id string? Of the session in which it was written.
---@field worker string? The session's worker, or else the task's owner.
---@field stamped boolean Whether a classifier has left its mark on it.
---@field declarations_differ true? Its writer saw that declarations other than its head's were in force.
---@field body string
---@field followed true? It is a followed session's. Only then has it the fields from here to `left`.
---@field conversation string? Absent from a record that is linked to commits by its `left`.
---@field model string?
---@field uncertain string[]? Those of `changed_files` that may be someone else's.
---@field hand_edited string[]? Generated files that an edit tool of the session changed.
---@field notes mjchanged.RecordedNote[]?
---@field named mjchanged.NamedCommit[]?
---@field explains string[]?
---@field prints string[]? Its fingerprints, as records/followed reads them.
---@field left string? What the session left at each path, as records/left reads it.
---@field waiting boolean? It is in the git directory, not yet in the store. Its `path` is then absolute.

---Gives the value of a key that has nested YAML. If that is broken, the value is the rest of the key's
---line; for `changed_files` it is false, which makes the record unreadable.
---@param key string
---@param yaml string
---@param line string
---@return any
local function read_nested(key, yaml, line)
  local document = internal.text.yaml(yaml, "")
  local value = type(document) == "table" and document[key]
  if key == "changed_files" then
    return lists.is_list(value, lists.is_string) and value
  end
  return value or line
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

---Also makes `changed_files` a list, where it is empty or one path.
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

---Gives each comment its first value, or a list of all for those that repeat. The stamp is "mjchanged/".
---@param comments table<string, string[]>
---@return table<string, any>
local function by_name(comments)
  local said = {} ---@type table<string, any>
  for name, values in pairs(comments) do
    said[name:find("^mjchanged/%d+ ") and "mjchanged/" or name] = followed.REPEATED[name] and values or values[1]
  end
  return said
end

---Gives neither a record nor a cause for a file that says it is no record.
---@param bytes string
---@param seen table? Many records are read more quickly if each is given the same table, at first empty.
---@return mjchanged.Record? record It has no path and no kind yet.
---@return string? cause
return function(bytes, seen)
  local content, cause = internal.text.decode(bytes)
  if not content then
    return nil, cause
  elseif content:sub(-1) ~= "\n" then
    content = content .. "\n"
  end
  local fields, comments, body, canonical_seconds = internal.records.parse(content, read_nested, seen or {})
  if not fields then
    return nil, comments --[[@as string]]
  elseif fields.schema == "context/v1" then -- another kind of document, which a store may hold too
    return nil
  end
  cause = check_required(fields)
  local seconds = canonical_seconds or type(fields.created_at) == "string" and time.parse(fields.created_at)
  if cause or not seconds then
    return nil, cause or "its 'created_at' is not a time such as 2026-09-10T10:39:31Z"
  end
  local said = by_name(comments)
  local has_stamp = said["mjchanged/"] ~= nil
  ---@diagnostic disable-next-line: missing-fields
  local record = { ---@type mjchanged.Record
    created_at = canonical_seconds and fields.created_at or time.format(seconds),
    seconds = seconds,
    changed_files = fields.changed_files,
    fields = fields,
    session_id = text.given(said.session) or text.given(fields.session_id),
    worker = text.given(said.worker) or text.given(fields.worker) or text.given(fields.owner),
    stamped = has_stamp or fields.changed_files_excluded ~= nil,
    declarations_differ = has_stamp and said["declarations differ from head"] ~= nil or nil,
    body = body,
  }
  if said.followed == "" then
    followed.read(record, said)
  end
  return record
end
