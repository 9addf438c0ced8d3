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
  edit_tools = { Write = "file_path", Edit = "file_path", MultiEdit = "file_path", NotebookEdit = "notebook_path" },
  reading_tools = {
    "Agent",
    "AskUserQuestion",
    "ExitPlanMode",
    "Glob",
    "Grep",
    "Read",
    "Task",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
  },
  background = { run_in_background = true },
}
