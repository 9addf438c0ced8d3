---@type mjchanged.Agent
return {
  name = "gemini-cli",
  title = "Gemini CLI",
  program = "gemini",
  folder = ".gemini",
  settings = {
    file = ".gemini/settings.json",
    entry = '{ "hooks": [{ "type": "command", "command": %s, "timeout": 30000 }] }', -- in milliseconds
  },
  todo = "trust this folder",
  events = {
    SessionStart = "start",
    BeforeAgent = "prompt",
    BeforeTool = "before",
    AfterTool = "after",
    AfterAgent = "idle",
    SessionEnd = "end",
  },
  edit_tools = { write_file = "file_path", replace = "file_path" },
  reading_tools = { "ask_user", "glob", "grep_search", "list_directory", "read_file", "read_many_files", "web_fetch" },
  background = { is_background = true },
}
