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
---@field edit_tools string[] Their input has a path, or is a patch, or has one in `command`.
---@field read_tool string? It shows the model a file.
---@field passive_tools string[] They change no file. A subagent's own calls bring their own events.
---@field path_fields string[]? Where a tool's input may have its path.
---@field fields mjchanged.AgentFields
---@field transcript mjchanged.AgentTranscript? For an agent whose events have no closing message and no model.
---@field background mjchanged.AgentSigns? A call goes on after its after-event.
---@field failed mjchanged.AgentSigns? An after-event is of a tool that failed.
---@field drops_text mjchanged.AgentSigns? The answer to an after-event will not reach the model.
---@field provisional_end mjchanged.AgentSigns? The session may go on after this end.
---@field advice string? More for the model at its start.
---@field context_field string? Where text for the model goes. The default is inside `hookSpecificOutput`.
---@field message_field string? Where text for the person goes.

---Fields, each with a pattern for its value. One that matches is enough. A dot in a name leads into an object.
---@alias mjchanged.AgentSigns table<string, string>

---Where an event has each thing.
---@class mjchanged.AgentFields
---@field key string The session's.
---@field model string?
---@field note string? A turn's closing message.
---@field milliseconds string? How long a tool ran, without the wait for approval.
---@field edited string? The path that an edit tool really changed.
---@field replaced string? The id of a call that this one stands in for, and that gets no after-event.

---A file of JSON lines, at an event's `transcript_path`.
---@class mjchanged.AgentTranscript
---@field prompt string The `type` of a line that the model answers.
---@field message string The `type` of the model's own lines.
---@field note string Where such a line has its text.
---@field model string
---@field is_whole mjchanged.AgentSigns? For one that is written late: a line that follows the closing message.

---@class mjchanged.AgentSettings
---@field file string Relative to the root.
---@field entry string One entry of an event's list, in JSON on one line, with `%s` for the command.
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
