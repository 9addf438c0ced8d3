--- Where HEAD is now, seen from the commit at which a record was written.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal

---@class mjchanged.Located: mjchanged.Record
---@field relation "exact"|"advanced"|"diverged"|"unknown"
---@field commits_since integer? How many commits HEAD has gained, unless it is "diverged" or "unknown".

---@param snapshot mjchanged.Snapshot
---@param head any What the record says.
---@return "exact"|"advanced"|"diverged"|"unknown" relation
---@return integer? commits_since
local function relation_to(snapshot, head)
  if head == (snapshot:facts().head or "NONE") then
    return "exact", 0
  elseif head ~= "NONE" and not (type(head) == "string" and #head >= 7 and head:find("^[0-9a-f]+$")) then
    return "unknown"
  end
  local commits, message, code = internal.history.commits(snapshot.git, head ~= "NONE" and head or nil)
  if code == "bad-revision" then
    return "unknown"
  elseif code then
    failure.raise(code, "%s", message)
  end
  if not commits then
    return "diverged"
  end
  return commits[1] and "advanced" or "exact", #commits -- with none, `head` is HEAD's id cut short
end

---@param snapshot mjchanged.Snapshot
---@param record mjchanged.Record
---@return mjchanged.Located record The same table.
return function(snapshot, record)
  ---@cast record mjchanged.Located
  record.relation, record.commits_since = relation_to(snapshot, record.fields.head)
  return record
end
