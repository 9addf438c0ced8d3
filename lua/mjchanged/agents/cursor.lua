---@type mjchanged.Agent
return {
  name = "cursor",
  key_variable = "CURSOR_CONVERSATION_ID",
  program = "cursor",
  folder = ".cursor",
  settings = { file = ".cursor/hooks.json", entry = '{ "command": %s, "timeout": 30 }', version = 1 },
  todo = "in Cursor, trust this workspace",
  guest = { host = "claude-code", field = "cursor_version" },
  events = {
    sessionStart = "start",
    beforeSubmitPrompt = "prompt",
    preToolUse = "before",
    postToolUse = "after",
    postToolUseFailure = "after",
    stop = "idle",
    sessionEnd = "end",
  },
  key_field = "conversation_id",
  edit_tools = { Write = "file_path", Delete = "file_path" },
  reading_tools = { "Grep", "Read", "Task", "WebFetch", "WebSearch" },
  background = { is_background = true },
  context_field = "additional_context",
}
