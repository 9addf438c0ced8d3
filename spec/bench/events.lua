-- A hook's events, as actions to measure.
local dkjson = require("dkjson")
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")

local events = {}

function events.command(repo, backend, ...)
  return { "mjchanged", "-q", "-C", repo.root, "--backend", backend, ... }
end

function events.file(repo, name, size)
  local path = shell.directory() .. "/event"
  local event = { session_id = "bench", hook_event_name = name, cwd = repo.root, tool_name = "Bash", tool_use_id = "1" }
  event.tool_input, event.tool_response = { command = "make" }, { stdout = ("a line of output\n"):rep(size // 18) }
  shell.write(path, dkjson.encode(event))
  return path
end

-- The after-event of a shell command that has changed a file, which is the dearer of a call's two.
function events.after(repo, backend, size)
  local hook = events.command(repo, backend, "hook", "--agent", "claude-code")
  local before = measure.process(hook, events.file(repo, "PreToolUse", 0))
  local input = events.file(repo, "PostToolUse", size or 0)
  return {
    prepare = function()
      before()
      repo:write { repo.edited }
    end,
    run = measure.process(hook, input),
    command = hook,
    input = input,
  }
end

return events
