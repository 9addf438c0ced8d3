---@type mjchanged.Agent
return {
  name = "claude-code",
  key_variable = "CLAUDE_CODE_SESSION_ID",
  program = "claude",
  folder = ".claude",
  settings = {
    file = ".claude/settings.json",
    -- With no timeout, SessionEnd gets 1.5 seconds.
    entry = '{ "hooks": [{ "type": "command", "command": %s, "timeout": 30 }] }',
  },
  events = {
    SessionStart = "start",
    UserPromptSubmit = "prompt",
    PreToolUse = "before",
    PostToolUse = "after",
    PostToolUseFailure = "after",
    Stop = "idle",
    SessionEnd = "end",
  },
  edit_tools = { "Edit", "MultiEdit", "NotebookEdit", "Write" },
  read_tool = "Read",
  passive_tools = {
    "Agent",
    "AskUserQuestion",
    "ExitPlanMode",
    "Glob",
    "Grep",
    "ListAgents",
    "Task",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
  },
  path_fields = { "file_path", "notebook_path" },
  fields = { key = "session_id", model = "model", note = "last_assistant_message", milliseconds = "duration_ms" },
  background = { ["tool_input.run_in_background"] = "true", ["tool_response.backgroundTaskId"] = "" },
  message_field = "systemMessage",
}
