---@type mjchanged.Agent
return {
  name = "copilot-cli",
  key_variable = "COPILOT_AGENT_SESSION_ID",
  program = "copilot",
  folder = ".github/hooks",
  settings = {
    file = ".github/hooks/mjchanged.json",
    entry = '{ "type": "command", "bash": %s, "timeoutSec": 30 }',
    version = 1,
  },
  todo = "in Copilot CLI, trust this folder",
  guest = { host = "claude-code", variable = "COPILOT_CLI" },
  events = {
    SessionStart = "start",
    UserPromptSubmit = "prompt",
    PreToolUse = "before",
    PostToolUse = "after",
    PostToolUseFailure = "after",
    Stop = "idle",
    SessionEnd = "end",
  },
  edit_tools = { Write = "path", Edit = "path" },
  reading_tools = { "Agent", "AskUserQuestion", "Glob", "Grep", "Read", "TodoWrite", "WebFetch", "WebSearch" },
  background = { mode = "async", detach = true },
  context_field = "additionalContext",
}
