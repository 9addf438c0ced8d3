--- What the rule for a session's work needs to know of a work tree at one moment.
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local ignored = require("mjchanged.work.ignored")
local internal = require("mjchanged")._internal
local reflog = require("mjchanged.work.reflog")
local stashes = require("mjchanged.work.stashes")

local state = {}

---Plain data, with no content of a file and no local path, so it can be stored as it is.
---@class mjchanged.TreeState
---@field head string? Absent before the first commit.
---@field branch string? Absent when HEAD is detached.
---@field time integer
---@field reflog string? Where HEAD's reflog ended. Without it, that place is found by `time`.
---@field held table<string, mjchanged.Holding> What the work tree held at each dirty path.
---@field committed table<string, mjchanged.Holding> What HEAD held at those paths.
---@field staged table<string, mjchanged.Holding> What the index held, where that was not what HEAD did.
---@field stashes string[]? The newest stashes, where they are known.
---@field clock integer[]? The time by which files are dated. Only where `held` has all that was dirty.

---@class mjchanged.StateOptions
---@field hash (fun(paths: string[]): table<string, mjchanged.Holding>)? Stands in for `holdings.now`.
---@field status mjchanged.SidedChange[]? The dirty paths to hold. Without it, all are held, generated or not.
---@field list (fun(): mjchanged.SidedChange[], mjchanged.SidedChange[])? Gives those, and the staged ones.
---@field settles boolean? Wait a few milliseconds, so that a file written just now counts as older than the state.

---What git itself has changed in a merge or a rebase that has stopped halfway.
---@param snapshot mjchanged.Snapshot
---@return table<string, mjchanged.Work>[] changes Those of each commit that it is bringing in.
local function being_brought(snapshot)
  local brought = {} ---@type table<string, mjchanged.Work>[]
  for other in (internal.files.read(snapshot.git_dir .. "/MERGE_HEAD") or ""):gmatch("%x+") do
    brought[#brought + 1] = commits.beside_head(snapshot, other)
  end
  local replayed = (internal.files.read(snapshot.git_dir .. "/REBASE_HEAD") or ""):match("%x+") ---@type string?
  if replayed and commits.is_rebasing(snapshot) then
    brought[#brought + 1] = commits.diff(snapshot, commits.parents(snapshot, replayed)[1], replayed)
  end
  return brought
end

---Ask for it before anything else reads HEAD, because the status settles which commit HEAD is.
---A path that holds just what an unfinished merge or rebase brought does not count as dirty.
---@param snapshot mjchanged.Snapshot
---@param options mjchanged.StateOptions?
---@return mjchanged.TreeState
function state.take(snapshot, options)
  options = options or {}
  local clock = ignored.clock(options.settles)
  local committed, from_status = {}, {} ---@type table<string, mjchanged.Holding>, table<string, mjchanged.Holding>
  local status, in_index = options.status, nil ---@type mjchanged.SidedChange[]?, mjchanged.SidedChange[]?
  if options.list then
    status, in_index = options.list()
  end
  for _, change in ipairs(status or snapshot:status { untracked = "all" }) do
    committed[change.from or change.path] = change.before or ""
    committed[change.path] = committed[change.path] or ""
    from_status[change.path] = change.after -- `hash` may not read the path
  end
  local paths = {} ---@type string[]
  for path in pairs(committed) do
    paths[#paths + 1] = path
  end
  local staged = holdings.staged(snapshot, in_index)
  local held = options.hash and options.hash(paths) or holdings.now(snapshot, paths)
  for _, path in ipairs(paths) do
    held[path] = held[path] or holdings.UNKNOWN
  end
  local facts = snapshot:facts()
  local brought = paths[1] and failure.catch(being_brought, snapshot) or {} ---@type table<string, mjchanged.Work>[]
  for _, changes in ipairs(brought) do
    for path, change in pairs(changes) do
      local is_as_brought = staged[path] == change.after and (from_status[path] or held[path]) == change.after
      if is_as_brought and commits.holding(snapshot, facts.head, path) == change.before then -- else it was a conflict
        held[path], committed[path], staged[path] = nil, nil, nil
      end
    end
  end
  return {
    head = facts.head,
    branch = facts.branch,
    time = os.time(),
    reflog = reflog.mark(snapshot),
    held = held,
    committed = committed,
    staged = staged,
    stashes = stashes.list(snapshot),
    clock = clock,
  }
end

return state
