--- The one editor of the agents' settings. It works on their text, and raises "refused" where that is not safe.
local dkjson = require("dkjson") ---@type dkjson
local failure = require("mjchanged.util.failure")
local json_text = require("mjchanged.agents.json_text")
local sorted_keys = require("mjchanged.util.text").sorted_keys

local member = json_text.member

local settings = {}

-- Where there is no mjchanged, or it fails, the agent gets an answer that asks for nothing.
local BEFORE, AFTER = "command -v mjchanged >/dev/null && ", " || echo '{}'"

---A place in the settings that runs `mjchanged hook`.
---@class mjchanged.HookLine
---@field event string
---@field command string Without the guard that `init` puts around it.
---@field agent string? Its `--agent`.
---@field nodes mjchanged.JsonNode[] From the root down to the object that has the command.

---@param nodes mjchanged.JsonNode[] The way to an event's list, or to a part of it.
---@param lines mjchanged.HookLine[]
local function collect(nodes, lines)
  local node = nodes[#nodes]
  local command = (member(node, "command") or member(node, "bash") or {}).value ---@type any
  if type(command) == "string" and (command .. " "):find("mjchanged['\"]? [^;&|]-%f[%S]hook[%s;&|'\"]") then
    if command:sub(1, #BEFORE) == BEFORE and command:sub(-#AFTER) == AFTER then
      command = command:sub(#BEFORE + 1, -#AFTER - 1)
    end
    local agent = command:match("%-%-agent[ =]+['\"]?([%w-]+)")
    lines[#lines + 1] = { event = nodes[3].key, command = command, agent = agent, nodes = { table.unpack(nodes) } }
  end
  for _, child in ipairs(node) do
    nodes[#nodes + 1] = child
    collect(nodes, lines)
    nodes[#nodes] = nil
  end
end

---@param text string
---@return mjchanged.HookLine[]
local function hook_lines(text)
  local root, lines = json_text.parse(text), {} ---@type mjchanged.JsonNode?, mjchanged.HookLine[]
  local hooks = member(root, "hooks")
  for _, event in ipairs(hooks or {}) do
    collect({ root, hooks, event }, lines)
  end
  return lines
end

---@param agent mjchanged.Agent
---@param text string
---@return string[] missing The events for which the agent is not followed.
---@return mjchanged.HookLine? other A line with no `--agent`, or with another's.
function settings.inspect(agent, text)
  local hooked, other = {}, nil ---@type table<string, boolean>, mjchanged.HookLine?
  for _, line in ipairs(hook_lines(text)) do
    if line.agent == agent.name then
      hooked[line.event] = true
    else
      other = other or line
    end
  end
  return require("mjchanged.util.lists").filter(sorted_keys(agent.events), function(event)
    return not hooked[event]
  end),
    other
end

---Takes out a line, and the lists and objects that held nothing else.
---@param text string
---@param line mjchanged.HookLine
---@return string
local function without_line(text, line)
  if line.command:find("[;&|\n]") then
    failure.raise("refused", "under %s, `mjchanged hook` is part of a longer command: take it out by hand", line.event)
  end
  local nodes, depth = line.nodes, #line.nodes
  -- An event's entry that loses its `hooks` has no use for its matcher.
  while depth > 2 and (#nodes[depth - 1] == 1 or (depth > 3 and nodes[depth].key == "hooks")) do
    depth = depth - 1
  end
  return json_text.remove(text, nodes[depth - 1], nodes[depth])
end

---@param text string
---@param name string? The `--agent` of the lines to take out.
---@return string
local function without_lines(text, name)
  for _, line in ipairs(hook_lines(text)) do
    if line.agent == name then
      return without_lines(without_line(text, line), name)
    end
  end
  return text
end

---@param agent mjchanged.Agent
---@param worker string?
---@return string
local function entry_of(agent, worker)
  local option = worker and worker ~= agent.name and " --worker " .. worker or ""
  return agent.settings.entry:format(
    dkjson.quotestring(BEFORE .. "mjchanged hook --agent " .. agent.name .. option .. AFTER)
  )
end

---@param text string
---@param event string
---@param entry string
---@return string
local function with_entry(text, event, entry)
  local root = json_text.parse(text) --[[@as mjchanged.JsonNode]]
  local hooks = member(root, "hooks")
  local list = member(hooks, event)
  if not hooks then
    return with_entry(json_text.append(text, root, '"hooks": {}'), event, entry)
  elseif hooks.opener ~= "{" then
    failure.raise("refused", "its 'hooks' is not an object")
  elseif not list then
    return with_entry(json_text.append(text, hooks, ('"%s": []'):format(event)), event, entry)
  elseif list.opener ~= "[" then
    failure.raise("refused", "its '%s' is not a list", event)
  end
  return json_text.append(text, list, entry)
end

---@param agent mjchanged.Agent
---@param text string
---@return string text An object, with the version that the agent wants.
local function with_frame(agent, text)
  local root, line_end = json_text.parse(text), text:match("\r?\n") or "\n"
  if not root then
    return with_frame(agent, text .. (text:find("/[^\n]*$") and line_end or "") .. "{}" .. line_end)
  elseif root.opener ~= "{" then
    failure.raise("refused", "it is not a JSON object")
  elseif agent.settings.version and not member(root, "version") then
    return json_text.append(text, root, '"version": ' .. agent.settings.version)
  end
  return text
end

---Adds the hook to each event that lacks it. A line with no `--agent` gives way, and its `--worker` is kept.
---@param agent mjchanged.Agent
---@param text string
---@return string
function settings.add(agent, text)
  local worker ---@type string?
  for _, line in ipairs(hook_lines(text)) do
    if line.agent and line.agent ~= agent.name then
      failure.raise("refused", "it runs the hook for another agent, %s", line.agent)
    end
    worker = worker or (line.command .. " "):match("%-%-worker[ =]([%w._@:/-]+) ")
  end
  text = with_frame(agent, text)
  for _, event in ipairs((settings.inspect(agent, text))) do
    text = with_entry(text, event, entry_of(agent, worker))
  end
  text = without_lines(text, nil)
  if settings.inspect(agent, text)[1] then
    failure.raise("refused", "the hooks could not be read back from it")
  end
  return text
end

---@param agent mjchanged.Agent
---@param text string
---@return string? text Nil where the file held nothing else.
function settings.remove(agent, text)
  local rest = without_lines(text, agent.name)
  local is_bare = rest:find("^{}%s*$") or rest:find('^{%s*"version": %d+%s*}%s*$')
  if rest ~= text and is_bare then
    return nil
  end
  return rest
end

return settings
