--- The net change of a path, from what a session found to what it leaves.
local holdings = require("mjchanged.work.holdings")

---@param path string
---@param work mjchanged.Work
---@param dirty mjchanged.SidedChange? What git's status says of the path.
---@return mjchanged.SidedChange
return function(path, work, dirty)
  local before, after = holdings.side(work.before), holdings.side(work.after)
  local status = dirty and dirty.status
  if work.after == "" then
    status = "deleted"
  elseif status ~= "untracked" and status ~= "conflicted" and status ~= "deleted" then
    local old_type, new_type = before and before:sub(1, 2), after and after:sub(1, 2) -- the start of the mode
    local is_retyped = status == "typechange" or (old_type and new_type and old_type ~= new_type)
    status = work.before == "" and "added" or is_retyped and "typechange" or "modified"
  end
  return { path = path, status = status, before = before, after = after, shown_as = dirty and dirty.shown_as }
end
