---@type mjchanged.Agent
return {
  name = "codex",
  title = "Codex",
  key_variable = "CODEX_SESSION_ID",
  program = "codex",
  folder = ".codex",
  settings = {
    file = ".codex/hooks.json",
    entry = '{ "hooks": [{ "type": "command", "command": %s, "timeout": 30 }] }',
  },
  todo = "trust this project, and approve the hooks in /hooks",
  events = {
    SessionStart = "start",
    UserPromptSubmit = "prompt",
    PreToolUse = "before",
    PostToolUse = "after",
    Stop = "idle",
    SessionEnd = "end",
  },
  edit_tools = { apply_patch = "command" },
  reading_tools = { "update_plan", "view_image" },
  background = {},
}
