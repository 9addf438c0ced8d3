--- The text of an open session's file, which Majordomus reads and writes too.
local emit = require("mjchanged.records.emit")
local internal = require("mjchanged")._internal
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

local session_file = {}

---@class mjchanged.OpenSession
---@field key string
---@field path string Its file, relative to the root.
---@field session_id string
---@field started_at string?
---@field owner string?
---@field worker string?
---@field provider_session string? The key, where one was given.
---@field repository_id string?
---@field worktree string?
---@field branch string?
---@field start_head string?
---@field start_working_tree string?
---@field baseline boolean Whether it was started with one.
---@field followed true? Its tool calls are followed, and `path` is absolute.
---@field reflog string? Where HEAD's reflog ended at the start.
---@field stashes string? The newest stashes at the start, with spaces between them.
---@field clock string? When the baseline was taken, as seconds and nanoseconds.
---@field fault string? Why its file cannot be used. It then has no `session_id`.
---@field warnings mjchanged.Warning[]? From `start_session`.

local FIELDS = {
  "session_id",
  "started_at",
  "owner",
  "worker",
  "provider_session",
  "repository_id",
  "worktree",
  "branch",
  "start_head",
  "start_working_tree",
}

-- Majordomus warns of a key that it does not know, so what is ours alone is a comment.
local COMMENTS, BASELINE = { "reflog", "stashes", "clock" }, "# with a baseline"

---The id becomes part of a file name.
local LONGEST_ID = 64

---@param session mjchanged.OpenSession
---@return string
function session_file.text_of(session)
  local fields = {} ---@type mjchanged.Field[]
  for i, field in ipairs(FIELDS) do
    fields[i] = { field, session[field], style = field == "started_at" and "plain" or nil }
  end
  local lines = { emit.fields(fields) }
  for _, field in ipairs(COMMENTS) do
    if session[field] then
      lines[#lines + 1] = ("# %s: %s\n"):format(field, session[field])
    end
  end
  return table.concat(lines) .. (session.baseline and BASELINE .. "\n" or "")
end

---A file that cannot be used gives a session with a `fault`. The caller sets the `key`.
---@param snapshot mjchanged.Snapshot
---@param path string
---@return mjchanged.OpenSession? session Nil where there is no such file.
function session_file.read(snapshot, path)
  local content, cause, code = snapshot:read_named(path)
  if code == "missing" then
    return nil
  end
  local given, warnings = internal.text.yaml(content or "", path)
  local session = { path = path } ---@type table<string, any>
  for _, field in ipairs(type(given) == "table" and FIELDS or {}) do
    session[field] = text.given(given[field])
  end
  local lines = "\n" .. (content and internal.text.decode(content) or "")
  for _, field in ipairs(COMMENTS) do
    session[field] = lines:match("\n# " .. field .. ": ([^\n]*)")
  end
  session.baseline = lines:find("\n" .. BASELINE, 1, true) ~= nil
  local id = session.session_id or "" ---@type string
  if #id <= LONGEST_ID and id:find("^[A-Za-z0-9._-]+$") then
    snapshot.warnings:add_all(warnings)
  else
    local fault = warnings[1] or { file = path, message = content and "it has no usable 'session_id'" or cause }
    session.session_id = nil
    session.fault = ("%s: %s; mend or delete the file"):format(quoting.place(fault), fault.message)
  end
  return session --[[@as mjchanged.OpenSession]]
end

return session_file
