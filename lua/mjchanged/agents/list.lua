--- The coding agents that are supported. Each is a file of data, for the reader of events and the editor of settings.

---@alias mjchanged.AgentEvent "start"|"prompt"|"before"|"after"|"idle"|"end"

---@class mjchanged.Agent
---@field name string For `--agent`, and the worker of its sessions.
---@field key_variable string? Holds the session's key in the agent's shell.
---@field program string Its command. With this or its folder, `init` takes the agent to be in use.
---@field folder string Where its settings are, from the root.
---@field settings mjchanged.AgentSettings
---@field todo string? What a person must do before it runs the hook.
---@field guest mjchanged.AgentGuest? It also runs another agent's settings.
---@field events table<string, mjchanged.AgentEvent> By the agent's names for them.
---@field key_field string? The field of an event with the session's key. The default is `session_id`.
---@field edit_tools table<string, string> For each, the field of its input that holds a path, or `command` for a patch.
---@field reading_tools string[] They change no file. A subagent's own calls bring their own events.
---@field background table<string, any> A field of a tool's input, and the value that puts the call in the background.
---@field context_field string? Where text for the model goes. The default is inside `hookSpecificOutput`.

---@class mjchanged.AgentSettings
---@field file string Relative to the root.
---@field entry string One entry of an event's list, in JSON, with `%s` for the command.
---@field entries table<string, string>? The same, for the events that need another.
---@field version integer? Of the file's format, where it must state one.

---@class mjchanged.AgentGuest
---@field host string The other agent's name.
---@field variable string? It is set in the hook's environment.
---@field field string? It is in each event.

---@type mjchanged.Agent[]
return {
  (require("mjchanged.agents.claude_code")),
  (require("mjchanged.agents.codex")),
  (require("mjchanged.agents.gemini_cli")),
  (require("mjchanged.agents.copilot_cli")),
  (require("mjchanged.agents.cursor")),
}
