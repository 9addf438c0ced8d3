---@type mjchanged.Agent
return {
  name = "codex",
  key_variable = "CODEX_SESSION_ID",
  program = "codex",
  folder = ".codex",
  settings = {
    file = ".codex/hooks.json",
    entry = '{ "hooks": [{ "type": "command", "command": %s, "timeout": 30 }] }',
    -- It warns of a longer timeout for this event at every run.
    entries = { SessionEnd = '{ "hooks": [{ "type": "command", "command": %s, "timeout": 3 }] }' },
  },
  todo = "in Codex, trust this project, and approve the hooks in /hooks",
  events = {
    SessionStart = "start",
    UserPromptSubmit = "prompt",
    PreToolUse = "before",
    PostToolUse = "after",
    Stop = "idle",
    SessionEnd = "end",
  },
  edit_tools = { "apply_patch" },
  passive_tools = { "tool_search", "update_plan", "view_image", "web_search" },
  fields = { key = "session_id", model = "model", note = "last_assistant_message", replaced = "parent_tool_use_id" },
  message_field = "systemMessage",
}
