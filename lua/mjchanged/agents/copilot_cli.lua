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
  edit_tools = { "Edit", "Write" },
  read_tool = "Read",
  passive_tools = { "Agent", "AskUserQuestion", "Glob", "Grep", "TodoWrite", "WebFetch", "WebSearch" },
  path_fields = { "path" },
  fields = { key = "session_id" },
  transcript = {
    prompt = "user.message",
    message = "assistant.message",
    note = "data.content",
    model = "data.model",
    is_whole = { ["data.hookType"] = "^agentStop$" },
  },
  background = {
    ["tool_input.mode"] = "^async$",
    ["tool_input.detach"] = "true",
    ["tool_result.text_result_for_llm"] = "<command with shellId: %S+ is still running after",
  },
  failed = { hook_event_name = "Failure$" },
  -- With -p it ends while a command runs on, and comes back when that is done.
  provisional_end = { reason = "^complete$" },
  context_field = "additionalContext",
}
