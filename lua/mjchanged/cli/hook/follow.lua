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

---Completes an event from the transcript. A shell's call may commit, and its record should name the model.
---@param options table<string, any>
---@param agent mjchanged.Agent
---@param path any
local function add_transcript(options, agent, path)
  local is_idle, may_commit = options.event == "idle", options.event == "before" and not options.paths
  if agent.transcript and type(path) == "string" and (is_idle or may_commit) then
    local model, message = require("mjchanged.agents.transcript")(agent.transcript, path)
    options.model, options.note = model, is_idle and message or nil
  end
end

---@param fields table<string, any>
---@param args mjchanged.Arguments
---@param timeout integer
---@return table<string, any>? answer
return function(fields, args, timeout)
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
  add_transcript(options, agent, fields.transcript_path)
  options.note = args.notes and options.note or nil
  options.cwd = failure.about("the event's 'cwd'", internal.files.resolve(cwd or args.directory or "."))
  options.worker = agent == named and args.worker or agent.name -- a guest is not its host's worker
  options.lock_timeout = timeout
  local replaced = fields[agent.fields.replaced] ---@type any
  if moment == "before" and type(replaced) == "string" then
    local ending = { event = "after", call = replaced, keep_notices = true, key = options.key, cwd = options.cwd }
    ending.worker, ending.lock_timeout = options.worker, timeout
    failure.check(ws:follow(ending))
  end
  local followed = failure.check(ws:follow(options))
  output.warnings(followed.warnings)
  if moment == "start" then
    return require("mjchanged.cli.hook.answers").briefing(ws, agent, options.key, followed.session_id, args.notes)
  elseif followed.hand_edited[1] or followed.shared[1] or followed.notes[1] then
    return require("mjchanged.cli.hook.answers").notices(agent, name, followed)
  end
  return nil
end
