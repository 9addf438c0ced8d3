--- mjchanged attach
local failure = require("mjchanged.util.failure")
local output = require("mjchanged.cli.output")
local text = require("mjchanged.util.text")

-- Seconds that a commit waits for the journal.
local LOCK_TIMEOUT = 20

---@param ws mjchanged.Workspace
---@param paths string[]
---@return string
local function describe(ws, paths)
  local workers = {} ---@type table<string, true>
  for _, path in ipairs(paths) do
    workers[(ws:record(path) or {}).worker or "a session"] = true
  end
  return ("added %s, of %s"):format(text.count(#paths, "record"), table.concat(text.sorted_keys(workers), " and "))
end

---@type mjchanged.Command
return {
  summary = "Stage the records of the sessions that made the staged changes.",
  example = "mjchanged attach",
  add_options = function(parser)
    parser:flag("--all", "Take every record that waits.")
  end,
  run = function(ws, args)
    require("mjchanged.cli.memory")()
    local attached = failure.check(ws:attach { all = args.all, lock_timeout = LOCK_TIMEOUT })
    if args.json or not os.getenv("GIT_INDEX_FILE") then
      output.result(attached, output.lines(attached.records))
    elseif attached.records[1] then
      output.note(describe(ws, attached.records))
    end
    output.warnings(attached.warnings)
  end,
  -- git sets this variable for its hooks, and would give the commit up.
  after_failure = function()
    return os.getenv("GIT_INDEX_FILE") and 0
  end,
}
