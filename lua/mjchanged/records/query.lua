--- What a caller asks of the stored records, and whether a record answers it.
local arguments = require("mjchanged.util.arguments")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local query = {}

---@class mjchanged.Query
---@field newest_first boolean?
---@field limit integer? The first so many, in that order.
---@field brief boolean? A record may then have `changed_count` in place of its list, which is quicker.
---@field kind string?
---@field worker string?
---@field branch string?
---@field session_id string?
---@field paths string[]? From the root. A record lists one, something beneath it, or a "dir/" above it.
---@field commit string? Those that are linked to this revision.
---@field since string? Those of the commits that `to` has and this revision has not.
---@field to string? The default is HEAD, and then the uncommitted records count too.
---@field on_warning fun(warning: mjchanged.Warning)? Told of each unreadable record that is met.

local TYPES =
  { newest_first = "boolean", brief = "boolean", limit = "number", paths = "list of strings", on_warning = "function" }
for _, name in ipairs { "kind", "worker", "branch", "session_id", "commit", "since", "to" } do
  TYPES[name] = "string"
end

---What is wrong with a caller's argument, if anything.
---@param given any
---@return string? fault
function query.fault(given)
  local fault = arguments.fault(given, TYPES)
  local limit = not fault and given and given.limit ---@type any
  if limit and not (limit >= 0 and limit == limit // 1) then
    return "'limit' must be a whole number, 0 or more"
  end
  return fault
end

---@param path string
---@return string path As a record would spell it, but with no final slash.
local function bare(path)
  local segments = lists.filter(text.words(path, "[^/]+"), function(segment)
    return segment ~= "."
  end)
  return table.concat(segments, "/")
end

---@param given mjchanged.Query
---@return string[] paths
function query.paths(given)
  return lists.map(given.paths or {}, bare)
end

---Tests all but a record's kind, which its store settles. The skim has tested the paths of a brief one.
---@param given mjchanged.Query
---@return fun(record: mjchanged.Record): boolean
function query.matcher(given)
  local worker, branch, session_id, paths = given.worker, given.branch, given.session_id, query.paths(given)
  return function(record)
    return (not worker or record.worker == worker)
      and (not branch or record.fields.branch == branch)
      and (not session_id or record.session_id == session_id)
      and (not paths[1] or record.changed_count ~= nil or internal.records.concerns(record.changed_files, paths))
  end
end

return query
