--- Where a followed session's record waits until it is attached to a commit. All work trees of a
--- repository share the place, and a record has its final name there.
local waiting = {}

---@param snapshot mjchanged.Snapshot
---@return string directory Absolute. It need not exist.
function waiting.directory(snapshot)
  return snapshot.common_dir .. "/mjchanged/waiting"
end

return waiting
