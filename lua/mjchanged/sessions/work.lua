--- What was done in a work tree between two moments.
local commits = require("mjchanged.sessions.commits")
local failure = require("mjchanged.util.failure")
local find_evidence = require("mjchanged.sessions.evidence")
local holdings = require("mjchanged.sessions.holdings")
local internal = require("mjchanged")._internal
local moves = require("mjchanged.sessions.moves")
local rule = require("mjchanged.sessions.rule")
local time = require("mjchanged.util.time")

local work = {}

---@class mjchanged.Step
---@field paths table<string, mjchanged.Work> The work, generated files included.
---@field commits { id: string, paths: string[] }[] Those made in this work tree, oldest first.
---@field others string[] The paths that changed, but are not work.
---@field renamed fun(paths: string[]): table<string, string> The new names that fetched commits gave to any of `paths`.

---@param snapshot mjchanged.Snapshot
---@param before mjchanged.TreeState
---@param now mjchanged.TreeState Just taken from this snapshot.
---@return mjchanged.Step
function work.between(snapshot, before, now)
  local step = { paths = {}, commits = {}, others = {} }
  function step.renamed()
    return {}
  end
  local dirty, gone = {}, {}
  for path, holding in pairs(now.committed) do
    dirty[#dirty + 1] = { path = path, before = holding }
  end
  local evidence = { made = {}, dirty = dirty, baseline = before.held, kept_elsewhere = step.renamed }
  local has_moved = before.head ~= now.head or before.reflog ~= now.reflog
  if has_moved then
    local session = { reflog = before.reflog, started_at = time.format(before.time) }
    evidence = find_evidence(snapshot, session, before.head, dirty, before.held)
    for _, move in ipairs((moves.own(snapshot, session, before.head))) do
      if move.how == "made" then
        local paths = {}
        for i, change in ipairs(commits.made(snapshot, { move }) or {}) do
          paths[i] = change.path
        end
        step.commits[#step.commits + 1] = { id = move.to, paths = paths }
      end
    end
  end
  ---@param paths string[]
  function evidence.holdings(paths)
    local held = {}
    for _, path in ipairs(paths) do
      held[path] = now.held[path] or has_moved and holdings.at_head(snapshot, path) or before.committed[path]
      if held[path] == "" and not now.held[path] then
        gone[#gone + 1] = path
      elseif held[path] == holdings.UNKNOWN then
        held[path] = nil
      end
    end
    for path, holding in pairs(holdings.now(snapshot, gone)) do
      held[path] = holding
    end
    return held
  end
  step.paths = rule(evidence)
  for _, change in ipairs(has_moved and failure.check(internal.history.diff(snapshot.git, before.head, now.head)) or {}) do
    if not step.paths[change.path] then
      step.others[#step.others + 1] = change.path
    end
  end
  return step
end

return work
