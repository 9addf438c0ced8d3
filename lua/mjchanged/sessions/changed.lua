--- A session's list: its own work, and a count of all else that has changed since its start.
local baseline = require("mjchanged.sessions.baseline")
local change_of = require("mjchanged.work.change")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local reflog = require("mjchanged.work.reflog")
local state = require("mjchanged.work.state")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")
local work = require("mjchanged.work.rule")

---The work tree as the session found it.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@return mjchanged.TreeState
---@return string? base Its commit, or "NONE" before the first. Nil where that commit has gone.
local function start_of(snapshot, session)
  local started = time.parse(session.started_at or "") or 0
  local start = { time = started, reflog = session.reflog, held = {}, staged = {}, committed = {} }
  start.branch, start.stashes = session.branch, session.stashes and text.words(session.stashes)
  local dirty = baseline.read(snapshot, session)
  local seconds, nanoseconds = (session.clock or ""):match("^(%d+) (%d+)$") ---@type string?, string
  if dirty then
    start.held, start.staged = dirty.held, dirty.staged
    start.clock = seconds and { tonumber(seconds, 10), tonumber(nanoseconds, 10) }
  end
  local named = session.start_head or "absent"
  if named == "NONE" then
    return start, named
  end
  if named:find("^[0-9a-f]+$") then
    local commit, message, code = snapshot.git:resolve(named)
    if code ~= "bad-revision" then
      start.head = failure.check(commit, message, code)
      return start, commit
    end
  end
  local warning = "the session's start_head (%s) is no commit here, so work committed since may be missing"
  snapshot.warnings:say(warning, named)
  local log = reflog.read(snapshot)
  local marked = log[reflog.place_of(log, start)]
  start.head = marked and marked.to and snapshot.git:resolve(marked.to)
  if not start.head then
    start.head, start.reflog = commits.last_before(snapshot, started), reflog.LOST
  end
  return start, nil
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

---The work tree now. A dirty file that was clean at the start is work whatever it holds, so it is
---read only if it has a region, is a submodule, or is deleted, which an unfinished merge may have done.
---@param snapshot mjchanged.Snapshot
---@param status mjchanged.SidedChange[]
---@param start mjchanged.TreeState
---@return mjchanged.TreeState
local function end_of(snapshot, status, start)
  local to_read = {} ---@type string[]
  for _, change in ipairs(status) do
    local rule = snapshot:classifier():match(change.path)
    local may_be_no_work = start.held[change.path] or holdings.is_submodule(change.before) or change.status == "deleted"
    if (rule and rule.mode == "region") or (not rule and may_be_no_work) then
      to_read[#to_read + 1] = change.path
    end
  end
  local function hash()
    return holdings.now(snapshot, to_read)
  end
  return state.take(snapshot, { status = status, hash = hash })
end

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@param options mjchanged.ChangedOptions
---@return mjchanged.Result
return function(snapshot, session, options)
  local status = without_renames(snapshot:status(options))
  local start, base = start_of(snapshot, session)
  local step = work.between(snapshot, start, end_of(snapshot, status, start))

  local changes, seen = {}, {} ---@type mjchanged.SidedChange[], table<string, boolean>
  ---@param change mjchanged.SidedChange
  ---@param source "merged-in"|"baseline" What counts the path if it is no work, and was clean at the start.
  local function add(change, source)
    local path = change.path
    if not seen[path] then
      if not step.paths[path] then
        change.left_out = start.held[path] and "baseline" or source
      end
      seen[path], changes[#changes + 1] = true, change
    end
  end
  for _, dirty in ipairs(status) do
    local done = step.paths[dirty.path]
    add(done and change_of(dirty.path, done, dirty) or dirty, dirty.status == "untracked" and "baseline" or "merged-in")
  end
  for _, by_path in ipairs { step.paths, step.moved } do
    for path, sides in pairs(by_path) do
      add(change_of(path, sides), "merged-in")
    end
  end
  for path, trail in pairs(step.edited) do -- committed, but it holds nothing new
    add(change_of(path, { before = trail.found, after = trail.last }), "baseline")
  end
  return snapshot:part(changes, {
    base = base,
    since = options.since,
    untracked = options.untracked,
    paths = options.paths,
    relative = options.relative,
    files_only = options.files_only,
  })
end
