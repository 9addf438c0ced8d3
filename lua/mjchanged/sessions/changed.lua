--- A session's list: its own work, and a count of all else that has changed since its start.
local baseline = require("mjchanged.sessions.baseline")
local change_of = require("mjchanged.sessions.change")
local failure = require("mjchanged.util.failure")
local find_evidence = require("mjchanged.sessions.evidence")
local find_work = require("mjchanged.sessions.rule")
local internal = require("mjchanged")._internal

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@return string|false|nil commit Nil for a start before the first commit, and false where it has gone.
local function start_of(snapshot, session)
  local named = session.start_head or "absent"
  if named == "NONE" then
    return nil
  end
  local commit, message, code = nil, nil, "bad-revision" ---@type string?, string?, mjchanged.Code?
  if named:find("^[0-9a-f]+$") then
    commit, message, code = internal.history.resolve(snapshot.git, named)
  end
  if code ~= "bad-revision" then
    return failure.check(commit, message, code)
  end
  snapshot.warnings:say(
    "the session's start_head (%s) is no commit here, so work committed since may be missing",
    named
  )
  return false
end

---A rename counts by both its names, since either may be work without the other.
---@param status mjchanged.SidedChange[]
---@return mjchanged.SidedChange[]
local function without_renames(status)
  local changes = {} ---@type mjchanged.SidedChange[]
  for _, change in ipairs(status) do
    if change.from then
      changes[#changes + 1] = { path = change.from, status = "deleted", before = change.before }
      change.from, change.before = nil, nil
      change.status = change.status == "renamed" and "added" or change.status
    end
    changes[#changes + 1] = change
  end
  return changes
end

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@param options mjchanged.ChangedOptions
---@return mjchanged.Result
return function(snapshot, session, options)
  local status = without_renames(snapshot:status(options))
  local start = start_of(snapshot, session)
  local evidence = find_evidence(snapshot, session, start, status, baseline.read(snapshot, session))
  local work = find_work(evidence)

  local changes, seen = {}, {} ---@type mjchanged.SidedChange[], table<string, boolean>
  ---@param change mjchanged.SidedChange
  ---@param dirty mjchanged.SidedChange?
  ---@param left_out "merged-in"|"baseline"|nil Its source, unless it is work or in the baseline.
  local function add(change, dirty, left_out)
    if not seen[change.path] then
      local added = work[change.path] and change_of(change.path, work[change.path], dirty) or change
      added.left_out = not work[change.path] and (evidence.baseline[change.path] and "baseline" or left_out) or nil
      seen[change.path], changes[#changes + 1] = true, added
    end
  end
  local is_own = {} ---@type table<mjchanged.SidedChange, boolean>
  for _, change in ipairs(evidence.dirty) do
    is_own[change] = true
  end
  for _, change in ipairs(status) do
    add(change, change, is_own[change] and "baseline" or "merged-in")
  end
  local head = snapshot:facts().head
  for _, change in ipairs(start ~= false and failure.check(internal.history.diff(snapshot.git, start, head)) or {}) do
    add(change, nil, "merged-in")
  end
  for _, change in ipairs(evidence.made) do
    add(change, nil, "baseline")
  end
  for path, found in pairs(work) do
    if not seen[path] then
      changes[#changes + 1] = change_of(path, found)
    end
  end
  return snapshot:part(changes, {
    base = start ~= false and (start or "NONE") or nil,
    since = options.since,
    untracked = options.untracked,
    paths = options.paths,
    relative = options.relative,
    files_only = options.files_only,
  })
end
