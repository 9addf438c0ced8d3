--- The net change of a path, from what a session found to what it leaves.
local holdings = require("mjchanged.sessions.holdings")

---@param path string
---@param work mjchanged.Work
---@param dirty mjchanged.SidedChange?
---@return mjchanged.SidedChange
return function(path, work, dirty)
  local before, after = holdings.side(work.before), holdings.side(work.after)
  local status = dirty and dirty.status
  if work.after == "" then
    status = "deleted"
  elseif status ~= "untracked" and status ~= "conflicted" and status ~= "deleted" then
    local is_retyped = before and after and before:sub(1, 2) ~= after:sub(1, 2) or status == "typechange"
    status = work.before == "" and "added" or is_retyped and "typechange" or "modified"
  end
  return { path = path, status = status, before = before, after = after, shown_as = dirty and dirty.shown_as }
end
