--- What the rule for a session's work needs to know of a work tree at one moment.
local holdings = require("mjchanged.sessions.holdings")
local moves = require("mjchanged.sessions.moves")

local state = {}

---Plain data, with no content of a file and no local path, so it can be stored as it is.
---@class mjchanged.TreeState
---@field head string? Absent before the first commit.
---@field branch string? Absent when HEAD is detached.
---@field time integer
---@field reflog string? Where HEAD's reflog ended.
---@field held table<string, mjchanged.Holding> What the work tree held at each dirty path.
---@field committed table<string, mjchanged.Holding> What HEAD held at those paths.

---@class mjchanged.StateOptions
---@field every_path boolean? Hold the generated files too. No declaration is then read.
---@field hash (fun(paths: string[]): table<string, mjchanged.Holding>)? Stands in for `holdings.now`.

---Ask for it before anything else reads HEAD.
---@param snapshot mjchanged.Snapshot
---@param options mjchanged.StateOptions?
---@return mjchanged.TreeState
function state.take(snapshot, options)
  options = options or {}
  local committed = {} ---@type table<string, mjchanged.Holding>
  for _, change in ipairs(snapshot:status { untracked = "all" }) do
    committed[change.from or change.path] = change.before or ""
    committed[change.path] = committed[change.path] or ""
  end
  local paths = {} ---@type string[]
  for path in pairs(committed) do
    local rule = not options.every_path and snapshot:classifier():match(path)
    if rule and rule.mode ~= "region" then
      committed[path] = nil
    else
      paths[#paths + 1] = path
    end
  end
  local hashed = options.hash and options.hash(paths) or holdings.now(snapshot, paths)
  local held = {} ---@type table<string, mjchanged.Holding>
  for _, path in ipairs(paths) do
    held[path] = hashed[path] or holdings.UNKNOWN
  end
  local facts = snapshot:facts()
  return {
    head = facts.head,
    branch = facts.branch,
    time = os.time(),
    reflog = moves.mark(snapshot),
    held = held,
    committed = committed,
  }
end

---Has `before` hold at one path what `now` holds, so that no later step from `before` has this change.
---@param before mjchanged.TreeState
---@param now mjchanged.TreeState
---@param path string
function state.carry(before, now, path)
  before.held[path], before.committed[path] = now.held[path], now.committed[path]
end

return state
