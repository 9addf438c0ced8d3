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

---@param text string A command, or a whole file.
---@return boolean
function settings.runs_hook(text)
  return (text .. " "):find("mjchanged['\"\\]* [^;&|\n]-%f[%S]hook[%s;&|'\"]") ~= nil
end

---@param nodes mjchanged.JsonNode[] The way to an event's list, or to a part of it.
---@param lines mjchanged.HookLine[]
local function collect(nodes, lines)
  local node = nodes[#nodes]
  local command = (member(node, "command") or member(node, "bash") or {}).value ---@type any
  if type(command) == "string" and settings.runs_hook(command) then
    if command:sub(1, #BEFORE) == BEFORE and command:sub(-#AFTER) == AFTER then
      command = command:sub(#BEFORE + 1, -#AFTER - 1) ---@type string
    end
    local agent = command:match("%-%-agent[ =]+['\"]?([%w-]+)") ---@type string?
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
    collect({ root, hooks, member(hooks, event.key) }, lines)
  end
  return lines
end

---Takes out lines, and the lists and objects that held nothing else. It ends by reading the result back.
---@param text string
---@param name string? The `--agent` of the lines to take out.
---@return string
local function without_lines(text, name)
  for _, line in ipairs(hook_lines(text)) do
    if line.agent == name and line.command:find("[;&|\n]") then
      failure.raise("refused", "under %s, the hook is part of a longer command: take it out by hand", line.event)
    elseif line.agent == name then
      local nodes, depth = line.nodes, #line.nodes
      -- An event's entry that loses its `hooks` has no use for its matcher.
      while depth > 2 and (#nodes[depth - 1] == 1 or (depth > 3 and nodes[depth].key == "hooks")) do
        depth = depth - 1
      end
      return without_lines(json_text.remove(text, nodes[depth - 1], nodes[depth]), name)
    end
  end
  return text
end

---Adds an entry to an event's list, after whatever is missing on the way to it.
---@param agent mjchanged.Agent
---@param text string
---@param event string
---@param entry string
---@return string
local function with_entry(agent, text, event, entry)
  local root, line_end = json_text.parse(text), text:match("\r?\n") or "\n"
  local hooks = member(root, "hooks")
  local list = member(hooks, event)
  if not root then
    text = text .. (text:find("/[^\n]*$") and line_end or "") .. "{}" .. line_end ---@type string
  elseif root.opener ~= "{" or (hooks and hooks.opener ~= "{") or (list and list.opener ~= "[") then
    failure.raise("refused", "it must be an object whose 'hooks' is an object, with a list for '%s'", event)
  elseif agent.settings.version and not member(root, "version") then
    text = json_text.append(text, root, '"version": ' .. agent.settings.version)
  elseif not list then
    text = json_text.append(text, hooks or root, hooks and ('"%s": []'):format(event) or '"hooks": {}')
  else
    return json_text.append(text, list, entry)
  end
  return with_entry(agent, text, event, entry)
end

---Adds the hook to each event that lacks it. A line with no `--agent` gives way, and its `--worker` is kept.
---@param agent mjchanged.Agent
---@param text string
---@return string text
---@return string reason
local function with_hooks(agent, text)
  local hooked, missing = {}, {} ---@type table<string, boolean>, string[]
  local worker, reason ---@type string?, string?
  for _, line in ipairs(hook_lines(text)) do
    if line.agent == agent.name then
      hooked[line.event] = true
    elseif line.agent then
      failure.raise("refused", "it runs the hook for another agent, %s", line.agent)
    else
      reason = "it runs the hook with no --agent, which cannot tell who made a change"
    end
    worker = worker or (line.command .. " "):match("%-%-worker[ =]['\"]?([%w._@:/-]+)['\"]? ")
  end
  local option = worker and worker ~= agent.name and " --worker " .. worker or ""
  local command = dkjson.quotestring(BEFORE .. "mjchanged hook --agent " .. agent.name .. option .. AFTER)
  for _, event in ipairs(sorted_keys(agent.events)) do
    if not hooked[event] then
      missing[#missing + 1] = event
      text =
        with_entry(agent, text, event, ((agent.settings.entries or {})[event] or agent.settings.entry):format(command))
    end
  end
  return without_lines(text, nil), reason or ("the hook does not run at " .. table.concat(missing, ", "))
end

---@param agent mjchanged.Agent
---@param path string
---@param is_removal boolean?
---@return mjchanged.SetupEdit
function settings.edit(agent, path, is_removal)
  local edit = { path = path }
  if not is_removal then
    edit.lines, edit.todo = with_hooks(agent, ""), agent.todo
  end
  edit.apply = function(old)
    if is_removal then
      return without_lines(old, agent.name)
    end
    return with_hooks(agent, old)
  end
  return edit
end

return settings
