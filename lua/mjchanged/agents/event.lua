--- The one reader of events. Of what an agent sends, only names, paths and ids leave this file.
local agents = require("mjchanged.agents.list")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local event = {}

---@type table<string, boolean>
local PATCH_HEADINGS = { ["Add File"] = true, ["Update File"] = true, ["Delete File"] = true, ["Move to"] = true }

---@param fields table<string, any>
---@return string? directory Where the agent is working.
function event.directory(fields)
  local cwd = fields.cwd
  if cwd == nil or cwd == "" or type(cwd) == "userdata" then -- JSON's null
    cwd = type(fields.workspace_roots) == "table" and fields.workspace_roots[1] or nil
  end
  if cwd ~= nil and (type(cwd) ~= "string" or cwd:find("\0", 1, true)) then
    failure.raise("invalid", "the event's 'cwd' is not a path")
  end
  return cwd
end

---The agent that sent an event, which may be a guest that runs the settings of the one that they name.
---@param name string
---@param fields table<string, any>
---@return mjchanged.Agent sender
---@return mjchanged.Agent named
function event.sender(name, fields)
  local named, guest ---@type mjchanged.Agent, mjchanged.Agent?
  for _, agent in ipairs(agents) do
    local signs = agent.guest
    if agent.name == name then
      named = agent
    elseif signs and signs.host == name and (fields[signs.field] or signs.variable and os.getenv(signs.variable)) then
      guest = agent
    end
  end
  -- The named agent inherits a guest's variable when it is started from the guest's shell.
  local own_key = named.key_variable and os.getenv(named.key_variable)
  return (own_key and own_key == fields.session_id) and named or guest or named, named
end

---@param patch string
---@return string[] paths
local function patched_paths(patch)
  local paths = {} ---@type string[]
  local _, at = patch:find("\n*** ", 1, true)
  while at do
    local heading, path = patch:match("^([%a ]+): ([^\r\n\0]+)", at + 1)
    if PATCH_HEADINGS[heading] then
      paths[#paths + 1] = path:match("^%s*(.*%S)")
    end
    _, at = patch:find("\n*** ", at, true)
  end
  return paths
end

---A tool's command, or input that is bare text, can only be a patch: it is never taken for a path, and so stored.
---@param input any What an edit tool was given.
---@param field string
---@return string[]? paths Nil where none can be read. The call is then taken for a shell's, which hides nothing.
local function edited_paths(input, field)
  local given = text.given(type(input) == "table" and input[field] or input) or ""
  if field == "command" or type(input) ~= "table" then
    local paths = patched_paths(given)
    return paths[1] and paths or nil
  end
  return given:find("^[^\0]+$") and { given } or nil
end

---@param agent mjchanged.Agent
---@param input table<string, any>
---@return boolean
local function is_background(agent, input)
  for field, value in pairs(agent.background) do
    if input[field] == value then
      return true
    end
  end
  local command = text.given(input.command)
  return command ~= nil and command:find("&", 1, true) ~= nil and require("mjchanged.agents.background")(command)
end

---@param agent mjchanged.Agent
---@param moment mjchanged.AgentEvent
---@param fields table<string, any>
---@return table<string, any>? options For `ws:follow`. Nil for a tool that only reads.
function event.read(agent, moment, fields)
  local key_field = agent.key_field or "session_id"
  local options = { event = moment, key = text.given(fields[key_field]) } ---@type table<string, any>
  if not options.key then
    failure.raise("invalid", "the event has no '%s'", key_field)
  elseif moment ~= "before" and moment ~= "after" then
    return options
  elseif lists.set(agent.reading_tools)[fields.tool_name] then
    return nil
  end
  local input, path_field = fields.tool_input, agent.edit_tools[fields.tool_name] ---@type any, string?
  options.call = text.given(fields.tool_use_id)
  if path_field then
    options.paths = edited_paths(input, path_field)
  elseif type(input) == "table" then
    options.background = is_background(agent, input)
  end
  return options
end

return event
