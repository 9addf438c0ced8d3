--- The one reader of events. Of what an agent sends, only names, paths, ids and the closing message leave it.
local agents = require("mjchanged.agents.list")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local event = {}

local PATCH_HEADINGS = lists.set { "Add File", "Update File", "Delete File", "Move to" }

---What an agent sends or writes may have any shape.
---@param value any Decoded JSON.
---@param name string? Such as "data.content".
---@return any field Nil where it is absent or null.
function event.at(value, name)
  for key in (name or ""):gmatch("[^.]+") do
    value = type(value) == "table" and value[key] or nil
  end
  return name and type(value) ~= "userdata" and value or nil
end

---@param value any
---@param signs mjchanged.AgentSigns?
---@return boolean
function event.has_sign(value, signs)
  for name, pattern in pairs(signs or {}) do
    local field = event.at(value, name)
    if field and tostring(field):find(pattern) then
      return true
    end
  end
  return false
end

local at, has_sign = event.at, event.has_sign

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

---A tool's command, or input that is bare text, can only be a patch: it is never taken for a path, and so stored.
---@param agent mjchanged.Agent
---@param input any What a tool was given.
---@return string[]? paths Nil where none can be read. An edit is then taken for a shell's call, which hides nothing.
local function named_paths(agent, input)
  for _, field in ipairs(agent.path_fields or {}) do
    local path = text.given(at(input, field))
    if path and not path:find("\0", 1, true) then
      return { path }
    end
  end
  local paths, patch = {}, text.given(at(input, "command") or input) or "" ---@type string[], string
  ---@param path string
  for heading, path in patch:gmatch("\n%*%*%* ([%a ]+): ([^\r\n\0]+)") do
    if PATCH_HEADINGS[heading] then
      paths[#paths + 1] = path:match("^%s*(.*%S)")
    end
  end
  return paths[1] and paths or nil
end

---@param agent mjchanged.Agent
---@param fields table<string, any>
---@param options table<string, any> Of a before-event or an after-event.
---@return table<string, any>? options
local function with_call(agent, fields, options)
  local tool, is_after = fields.tool_name, options.event == "after" ---@type any, boolean
  local drops_text = has_sign(fields, agent.drops_text)
  if tool ~= nil and tool == agent.read_tool then
    options.event, options.paths = "read", named_paths(agent, fields.tool_input)
    return is_after and options.paths and not drops_text and options or nil
  elseif lists.set(agent.passive_tools)[tool] then
    return nil
  end
  options.call = text.given(fields.tool_use_id)
  if lists.set(agent.edit_tools)[tool] then
    local edited = text.given(at(fields, agent.fields.edited))
    options.paths, options.edited = named_paths(agent, fields.tool_input), edited and { edited }
    options.failed = has_sign(fields, agent.failed) or nil
  else
    local command = text.given(at(fields, "tool_input.command")) or ""
    options.background = has_sign(fields, agent.background)
      or (command:find("&", 1, true) ~= nil and require("mjchanged.agents.background")(command))
  end
  local milliseconds = at(fields, agent.fields.milliseconds)
  options.duration = math.type(milliseconds) and milliseconds >= 0 and milliseconds / 1000 or nil
  options.keep_notices = drops_text or nil
  return options
end

---@param agent mjchanged.Agent
---@param moment mjchanged.AgentEvent
---@param fields table<string, any>
---@return table<string, any>? options For `ws:follow`. Nil where it has no use for the event.
function event.read(agent, moment, fields)
  local options = { event = moment, key = text.given(fields[agent.fields.key]) } ---@type table<string, any>
  if not options.key then
    failure.raise("invalid", "the event has no '%s'", agent.fields.key)
  end
  options.model = text.given(at(fields, agent.fields.model))
  if moment == "before" or moment == "after" then
    return with_call(agent, fields, options)
  elseif moment == "idle" then
    options.note = text.given(at(fields, agent.fields.note))
  elseif moment == "end" then
    options.provisional = has_sign(fields, agent.provisional_end) or nil
  end
  return options
end

return event
