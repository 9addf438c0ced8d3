--- `hook` with no `--agent`: a session with a baseline, from the agent's start to its end.
local failure = require("mjchanged.util.failure")
local open = require("mjchanged.cli.hook.open")
local output = require("mjchanged.cli.output")
local workspace = require("mjchanged.workspace")

---@class mjchanged.HookOptions
---@field session_key string
---@field worker string?
---@field lock_timeout number

---@param ws mjchanged.Workspace
---@param options mjchanged.HookOptions
local function start(ws, options)
  local key = options.session_key
  local session = failure.check(ws:start_session {
    session_key = key,
    worker = options.worker,
    baseline = true,
    if_open = "keep",
    lock_timeout = options.lock_timeout,
  })
  output.warnings(session.warnings)
  local context = require("mjchanged.cli.hook.briefing")(ws, key, session.session_id)
  output.json { hookSpecificOutput = { hookEventName = "SessionStart", additionalContext = context } }
end

---@param ws mjchanged.Workspace
---@param options mjchanged.HookOptions
local function checkpoint(ws, options)
  for _, session in ipairs(failure.check(ws:sessions())) do
    if session.key == options.session_key then
      local body = "Before a compaction.\n"
      output.warnings(failure.check(ws:write("checkpoint", { session_key = session.key, body = body })).warnings)
    end
  end
end

---@param ws mjchanged.Workspace
---@param options mjchanged.HookOptions
local function close(ws, options)
  local written = failure.check(ws:write("session", {
    session_key = options.session_key,
    if_none = "ignore",
    if_empty = "discard",
    lock_timeout = options.lock_timeout,
  }))
  output.warnings(written.warnings)
end

---@type table<string, fun(ws: mjchanged.Workspace, options: mjchanged.HookOptions)>
local HANDLERS = { SessionStart = start, PreCompact = checkpoint, PreCompress = checkpoint, SessionEnd = close }

---@param event table<string, any>
---@param args mjchanged.Arguments
---@param timeout integer
return function(event, args, timeout)
  local handle = HANDLERS[event.hook_event_name]
  -- Gemini CLI sends this before each call of its model, whether or not it compacts.
  if not handle or (event.hook_event_name == "PreCompress" and event.trigger == "auto") then
    return
  end
  local ws, message, code = open(require("mjchanged.agents.event").directory(event), args)
  if code == "not-a-repository" then
    return
  end
  ws = failure.check(ws, message, code)
  if not workspace.is_session_key(event.session_id) then
    local form = "up to 128 letters, digits, '.', '_' and '-', the first a letter or a digit"
    failure.raise("invalid", "the event has no 'session_id' that can be a session's key: %s", form)
  end
  handle(ws, { session_key = event.session_id, worker = args.worker, lock_timeout = timeout })
end
