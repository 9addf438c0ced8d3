--- The one editor of the agents' settings. It works on their text, and raises "refused" where that is not safe.
local failure = require("mjchanged.util.failure")
local json_text = require("mjchanged.agents.json_text")
local sorted_keys = require("mjchanged.util.text").sorted_keys

local settings = {}

settings.HOOK = "[^;&|\n]-%f[%S]hook[%s;&|'\"]" -- for `runs`: the hook, in any form

local LONGEST_ARGUMENTS = 256

-- Where there is no mjchanged, or it fails, the agent gets an answer that asks for nothing.
local BEFORE, AFTER = "command -v mjchanged >/dev/null && ", " || echo '{}'"

---@class mjchanged.NotesChoice
---@field keeps boolean
---@field is_given boolean Otherwise it is only for settings that have made no choice.

---A place in the settings that runs `mjchanged hook`.
---@class mjchanged.HookLine
---@field event string
---@field command string Without the guard that `init` puts around it.
---@field agent string? Its `--agent`.
---@field flag string? Its `--notes` or `--no-notes`.
---@field written mjchanged.JsonNode The string that holds the command.

---Whether a text runs mjchanged with certain arguments. Only so much is tried after each mention, to take linear time.
---@param text string A command, or a whole file.
---@param pattern string For what follows the program's name.
---@return boolean
function settings.runs(text, pattern)
  for after in text:gmatch("mjchanged()") do
    ---@cast after -string, +integer
    if (text:sub(after, after + LONGEST_ARGUMENTS) .. " "):find("^['\"\\,]* " .. pattern) then
      return true
    end
  end
  return false
end

---@param node mjchanged.JsonNode An event's list, or a part of it.
---@param event string
---@param lines mjchanged.HookLine[]
local function collect(node, event, lines)
  local written = node.members.command or node.members.bash
  local command = written and written.value ---@type any
  if type(command) == "string" and settings.runs(command, settings.HOOK) then
    if command:sub(1, #BEFORE) == BEFORE and command:sub(-#AFTER) == AFTER then
      command = command:sub(#BEFORE + 1, -#AFTER - 1) ---@type string
    end
    local agent = command:match("%-%-agent[ =]+['\"]?([%w-]+)")
    local flag = command:match(" (%-%-notes)") or command:match(" (%-%-no%-notes)")
    lines[#lines + 1] = { event = event, command = command, agent = agent, flag = flag, written = written }
  end
  for _, child in ipairs(node) do
    collect(child, event, lines)
  end
end

---@param text string
---@return mjchanged.HookLine[] lines In the order of the text.
local function hook_lines(text)
  local lines = {} ---@type mjchanged.HookLine[]
  local hooks = json_text.find(text, { "hooks" })
  for _, event in ipairs(hooks or {}) do
    if hooks and hooks.members[event.key] == event then
      collect(event, event.key, lines)
    end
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
      local hook = assert(line.written.parent)
      local list = assert(hook.parent)
      -- An event's entry that loses its `hooks` has no use for its matcher.
      local is_last_of_entry = list.key == "hooks" and #list == 1 and list.parent.parent
      return without_lines(json_text.remove(text, is_last_of_entry and list.parent or hook), name)
    end
  end
  return text
end

---Gives the agent's lines their flag for notes, from the last to the first, so that the others' places hold.
---@param text string
---@param name string
---@param flag string
---@param is_forced boolean Whether it replaces the other flag.
---@return string
local function with_flag(text, name, flag, is_forced)
  local lines = hook_lines(text)
  for i = #lines, 1, -1 do
    local line, first, last = lines[i], lines[i].written.first, lines[i].written.last
    if line.agent == name and line.flag ~= flag and (is_forced or not line.flag) then
      local bare = text:sub(first + 1, last - 1):gsub(" %-%-notes", ""):gsub(" %-%-no%-notes", "") ---@type string
      local flagged = bare:gsub("%-%-agent[ =]+[\\\"']*[%w-]+\\?['\"]?", "%0 " .. flag, 1)
      text = text:sub(1, first) .. flagged .. text:sub(last)
    end
  end
  return text
end

---Adds the hook to each event that lacks it. A line with no `--agent` gives way, and its `--worker` is kept.
---@param agent mjchanged.Agent
---@param text string
---@param notes mjchanged.NotesChoice
---@return string text
---@return string reason
local function with_hooks(agent, text, notes)
  local hooked, missing = {}, {} ---@type table<string, boolean>, string[]
  local worker, flag, reason ---@type string?, string?, string?
  for _, line in ipairs(hook_lines(text)) do
    if line.agent == agent.name then
      hooked[line.event], flag = true, flag or line.flag
    elseif line.agent then
      failure.raise("refused", "it runs the hook for another agent, %s", line.agent)
    else
      reason = "it runs the hook with no --agent, which records nothing"
    end
    worker = worker or (line.command .. " "):match("%-%-worker[ =]['\"]?([%w._@:/-]+)['\"]? ")
  end
  flag = not notes.is_given and flag or notes.keeps and "--notes" or "--no-notes"
  text = with_flag(text, agent.name, flag, notes.is_given)
  if agent.settings.version and not json_text.find(text, { "version" }) then
    text = json_text.add(text, {}, '"version": ' .. agent.settings.version)
  end
  local option = worker and worker ~= agent.name and " --worker " .. worker or ""
  local command = ('"%smjchanged hook --agent %s %s%s%s"'):format(BEFORE, agent.name, flag, option, AFTER)
  for _, event in ipairs(sorted_keys(agent.events)) do
    if not hooked[event] then
      missing[#missing + 1] = event
      local entry = (agent.settings.entries or {})[event] or agent.settings.entry
      text = json_text.add(text, { "hooks", event }, entry, command)
    end
  end
  reason = reason or missing[1] and "the hook does not run at " .. table.concat(missing, ", ")
  return without_lines(text, nil), reason or ("the hook lacks " .. flag)
end

---@param agent mjchanged.Agent
---@param path string
---@param notes mjchanged.NotesChoice? Without it, the hooks are taken out.
---@return mjchanged.SetupEdit
function settings.edit(agent, path, notes)
  ---@type fun(old: string): string, string?
  local apply = function(old)
    if notes then
      return with_hooks(agent, old, notes)
    end
    return without_lines(old, agent.name)
  end
  return { path = path, apply = apply, lines = notes and apply(""), todo = notes and agent.todo }
end

return settings
