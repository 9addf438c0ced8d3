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
  edit_tools = { "replace", "write_file" },
  read_tool = "read_file",
  passive_tools = {
    "activate_skill",
    "enter_plan_mode",
    "glob",
    "google_web_search",
    "grep_search",
    "invoke_agent",
    "list_directory",
    "read_background_output",
    "update_topic",
    "web_fetch",
    "write_todos",
  },
  path_fields = { "file_path" },
  -- `replace` searches for a relative path that does not exist.
  fields = { key = "session_id", edited = "tool_response.returnDisplay.filePath" },
  transcript = { prompt = "user", message = "gemini", note = "content", model = "model" },
  background = { ["tool_input.is_background"] = "true" },
  failed = { ["tool_response.error"] = "" },
  drops_text = { ["tool_response.error"] = "" },
  advice = "Your shell runs no git hook. To commit, stage the work, run `mjchanged attach`, and then `git commit`.\n",
  message_field = "systemMessage",
}
