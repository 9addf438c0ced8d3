--- One event becomes one `ws:follow`. It runs twice for each tool call, so it loads little.
local event = require("mjchanged.agents.event")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")

---The agent may have removed the directory that it was in, and its session must still close.
---@param directory string
---@return string
local function nearest_existing(directory)
  local found = directory:match("^/*") ---@type string
  for name in directory:gmatch("[^/]+/?") do
    if not internal.files.kind(found .. name) then
      break
    end
    found = found .. name
  end
  return found ~= "" and found or directory
end

---@param directory string? The default is the command's own.
---@param args mjchanged.Arguments
---@return mjchanged.Workspace
local function open(directory, args)
  local options = { backend = args.backend, extensions = not args.no_extensions }
  directory = directory and nearest_existing(directory) or args.directory
  return failure.check(require("mjchanged.workspace").open(directory, options))
end

---Whether a guest's own settings run the hook for this event too.
---@param root string
---@param guest mjchanged.Agent
---@param event_name string
---@return boolean
local function has_own_hook(root, guest, event_name)
  local real = internal.files.resolve(root .. "/" .. guest.settings.file)
  local settings = real and internal.files.read(real) or ""
  return settings:find("--agent " .. guest.name, 1, true) ~= nil and settings:find(event_name .. '"', 1, true) ~= nil
end

---@param fields table<string, any>
---@param args mjchanged.Arguments
---@param timeout integer
---@return string? words For the model.
---@return mjchanged.Agent? agent
local function follow(fields, args, timeout)
  local agent, named = event.sender(args.agent, fields)
  local name = fields.hook_event_name ---@type string
  local moment = agent.events[name] or named.events[name]
  local options = moment and event.read(agent, moment, fields)
  if not options then
    return nil
  end
  local cwd, project = event.directory(fields), os.getenv("CLAUDE_PROJECT_DIR")
  local ws = open(project ~= "" and project or cwd, args)
  if agent ~= named and has_own_hook(ws:root(), agent, name) then
    return nil
  end
  options.cwd = failure.about("the event's 'cwd'", internal.files.resolve(cwd or args.directory or "."))
  options.worker = agent == named and args.worker or agent.name -- a guest is not its host's worker
  options.lock_timeout = timeout
  local followed = failure.check(ws:follow(options))
  output.warnings(followed.warnings)
  if moment == "start" then
    return require("mjchanged.cli.hook.words").briefing(ws, options.key, followed.session_id), agent
  elseif followed.hand_edited[1] or followed.shared[1] then
    return require("mjchanged.cli.hook.words").notices(followed), agent
  end
  return nil
end

---@param fields table<string, any>
---@param args mjchanged.Arguments
---@param timeout integer
return function(fields, args, timeout)
  local words, agent = follow(fields, args, timeout)
  if not words or not agent then
    output.write("{}\n") -- Cursor takes no answer for a refusal
  elseif agent.context_field then
    output.json { [agent.context_field] = words }
  else
    output.json { hookSpecificOutput = { hookEventName = fields.hook_event_name, additionalContext = words } }
  end
end
