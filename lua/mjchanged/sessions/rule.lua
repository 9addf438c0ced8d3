--- The rule that says which paths are a session's own work. It reads nothing itself.

---What there is to know about a session, by path.
---@class mjchanged.Evidence
---@field made mjchanged.SidedChange[] What its making moves changed, oldest first.
---@field dirty mjchanged.SidedChange[] What is uncommitted now, less what an unfinished merge brought.
---@field baseline table<string, mjchanged.Holding>
---@field holdings fun(paths: string[]): table<string, mjchanged.Holding> Now. Absent where that is not known.
---@field kept_elsewhere fun(): table<string, mjchanged.SidedChange> By its commits that are on a branch or tag, but not in HEAD.

---@class mjchanged.Work
---@field before mjchanged.Holding What the session found.
---@field after mjchanged.Holding? What it leaves, if that was looked at.

---@param evidence mjchanged.Evidence
---@return table<string, mjchanged.Work> work
return function(evidence)
  -- 1. A path is touched when it is in the baseline, a making move changed it, or it is dirty.
  local touched, first_found = {}, {} ---@type string[], table<string, mjchanged.Holding>
  ---@param path string
  ---@param holding mjchanged.Holding
  local function touch(path, holding)
    if not first_found[path] then
      touched[#touched + 1], first_found[path] = path, holding
    end
  end
  for path, holding in pairs(evidence.baseline) do
    touch(path, holding)
  end
  for _, changes in ipairs { evidence.made, evidence.dirty } do
    for _, change in ipairs(changes) do
      touch(change.path, change.before or "")
    end
  end

  -- 2. A touched path is work, unless it now holds what the session first found there.
  local work, restored = {}, {} ---@type table<string, mjchanged.Work>, string[]
  local now = evidence.holdings(touched)
  for _, path in ipairs(touched) do
    if now[path] == first_found[path] then
      restored[#restored + 1] = path
    else
      work[path] = { before = first_found[path], after = now[path] }
    end
  end

  -- 3. It is work all the same if a commit of the session's that changed it is kept outside HEAD.
  local elsewhere = restored[1] and evidence.kept_elsewhere() or {}
  for _, path in ipairs(restored) do
    local kept = elsewhere[path]
    work[path] = kept and { before = first_found[path], after = kept.after or "" }
  end
  return work
end
