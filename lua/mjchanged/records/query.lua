--- What a caller asks of the stored records, and whether a record answers it.
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")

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

---@type [string, type][]
local TYPES = {
  { "newest_first", "boolean" },
  { "brief", "boolean" },
  { "kind", "string" },
  { "worker", "string" },
  { "branch", "string" },
  { "session_id", "string" },
  { "commit", "string" },
  { "since", "string" },
  { "to", "string" },
  { "on_warning", "function" },
}

---What is wrong with a caller's argument, if anything.
---@param given any
---@return string? fault
function query.fault(given)
  if type(given) ~= "table" then
    return given ~= nil and ("'options' must be a table, not a %s"):format(type(given)) or nil
  end
  ---@cast given table<string, any>
  for _, expected in ipairs(TYPES) do
    local value = given[expected[1]]
    if value ~= nil and type(value) ~= expected[2] then
      return ("'%s' must be a %s, not a %s"):format(expected[1], expected[2], type(value))
    end
  end
  local limit = given.limit
  if limit ~= nil and not (type(limit) == "number" and limit >= 0 and limit == limit // 1) then
    return "'limit' must be a whole number, 0 or more"
  elseif given.paths ~= nil and not lists.is_list(given.paths, lists.is_string) then
    return "'paths' must be a list of strings"
  end
  return nil
end

---@param path string
---@return string path As a record would spell it, but with no final slash.
local function bare(path)
  local segments = {} ---@type string[]
  for segment in path:gmatch("[^/]+") do
    if segment ~= "." then
      segments[#segments + 1] = segment
    end
  end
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
