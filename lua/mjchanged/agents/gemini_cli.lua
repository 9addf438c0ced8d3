---@type mjchanged.Agent
return {
  name = "gemini-cli",
  program = "gemini",
  folder = ".gemini",
  settings = {
    file = ".gemini/settings.json",
    entry = '{ "hooks": [{ "type": "command", "command": %s, "timeout": 30000 }] }', -- in milliseconds
  },
  todo = "in Gemini CLI, trust this folder",
  events = {
    SessionStart = "start",
    BeforeAgent = "prompt",
    BeforeTool = "before",
    AfterTool = "after",
    AfterAgent = "idle",
    SessionEnd = "end",
  },
  edit_tools = { write_file = "file_path", replace = "file_path" },
  reading_tools = {
    "glob",
    "google_web_search",
    "grep_search",
    "list_directory",
    "read_file",
    "update_topic",
    "web_fetch",
    "write_todos",
  },
  background = { is_background = true },
}
