--- How far a repository is set up, for `init` and for the doctor.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local state = {}

---@class mjchanged.AgentState
---@field name string
---@field file string
---@field is_followed boolean Whether any event runs `hook --agent`.
---@field missing string[] The events that do not.
---@field other string? A command that runs the hook with no `--agent`, or with another's.
---@field fault string? Why the file cannot be read.

---@param snapshot mjchanged.Snapshot
---@param path string Absolute.
---@return string path From the root, if it is beneath that.
function state.shown(snapshot, path)
  return text.starts(path, snapshot.root .. "/") and path:sub(#snapshot.root + 2) or path
end

---@param snapshot mjchanged.Snapshot
---@return mjchanged.AgentState[] agents Those whose settings run the hook.
function state.agents(snapshot)
  local found = {} ---@type mjchanged.AgentState[]
  for _, agent in ipairs(require("mjchanged.agents.list")) do
    local content = snapshot:read_inside(agent.settings.file) or ""
    if content:find("mjchanged[^\n]* hook") then
      local own = { name = agent.name, file = agent.settings.file, is_followed = false, missing = {} }
      local missing, detail = failure.catch(require("mjchanged.agents.settings").inspect, agent, content)
      if missing then
        own.is_followed = #missing < #text.sorted_keys(agent.events)
        own.missing, own.other = missing, detail and detail.command
      else
        own.fault = detail
      end
      if own.is_followed or own.other or own.fault then
        found[#found + 1] = own
      end
    end
  end
  return found
end

---@param snapshot mjchanged.Snapshot
---@return string? directory That of the local records, such as ".ai/local/", unless git ignores it.
function state.unignored_directory(snapshot)
  local path = snapshot:layout().state.path
  if path and internal.declarations.is_ignored(snapshot.git, path .. "/record.md") == false then
    return path:match("^.*/") or path .. "/"
  end
  return nil
end

return state
