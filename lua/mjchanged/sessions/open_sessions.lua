--- The files of open sessions, laid out as Majordomus lays them out: one for each key, and a link to
--- the one that was opened last. A plain file in the link's place is a session too.
local emit = require("mjchanged.records.emit")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lock = require("mjchanged.util.lock")
local quoting = require("mjchanged.util.quoting")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")

local open_sessions = { DEFAULT_KEY = "hand" }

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
local REFLOG, BASELINE = "# reflog: ", "# with a baseline"

---The id becomes part of a file name.
local LONGEST_ID = 64

---@param snapshot mjchanged.Snapshot
---@param name string
---@return string path
local function in_state(snapshot, name)
  return stores.writable(snapshot:layout().state) .. "/" .. name
end

---A directory beside the link. It is refused where a link in its place leads out of the work tree.
---@param snapshot mjchanged.Snapshot
---@param name "open_sessions"|"baselines"
---@return string path
function open_sessions.directory(snapshot, name)
  local path = in_state(snapshot, snapshot:layout()[name])
  failure.about(quoting.path(path), snapshot:confine(path, true))
  return path
end

---@param snapshot mjchanged.Snapshot
---@param path string
---@param key string?
---@return mjchanged.OpenSession? session Nil where there is no such file.
local function read(snapshot, path, key)
  local content, cause, code = snapshot:read_named(path)
  if code == "missing" then
    return nil
  end
  local given, warnings = internal.text.yaml(content or "", path)
  local session = { path = path } ---@type table<string, any>
  for _, field in ipairs(FIELDS) do
    local value = type(given) == "table" and given[field] ---@type any
    session[field] = type(value) == "string" and value ~= "" and value or nil
  end
  local lines = "\n" .. (content and internal.text.decode(content) or "")
  session.key = key or session.provider_session or open_sessions.DEFAULT_KEY
  session.reflog = lines:match("\n" .. REFLOG .. "([^\n]*)")
  session.baseline = lines:find("\n" .. BASELINE, 1, true) ~= nil
  local id = session.session_id or "" ---@type string
  if #id > LONGEST_ID or not id:find("^[A-Za-z0-9._-]+$") then
    local fault = warnings[1] or { file = path, message = not content and cause or "it has no usable 'session_id'" }
    session.session_id, session.fault =
      nil, ("%s: %s; mend or delete the file"):format(quoting.place(fault), fault.message)
  else
    snapshot.warnings:add_all(warnings)
  end
  return session --[[@as mjchanged.OpenSession]]
end

---@param snapshot mjchanged.Snapshot
---@return mjchanged.OpenSession?
local function read_linked(snapshot)
  return read(snapshot, in_state(snapshot, snapshot:layout().open_session))
end

---Every session that has a file, in the order of their keys. A close that died may have left one.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.OpenSession[]
function open_sessions.stored(snapshot)
  local directory = open_sessions.directory(snapshot, "open_sessions")
  local names, cause, code = internal.files.list(snapshot:absolute(snapshot:confine(directory) or directory))
  local linked = read_linked(snapshot)
  local sessions = {} ---@type mjchanged.OpenSession[]
  for _, name in ipairs(code == "missing" and {} or failure.about(quoting.path(directory), names, cause, code)) do
    local key = name:match("^([^.].*)%.yaml$") ---@type string?
    local session = key and read(snapshot, directory .. "/" .. name, key)
    if session then
      sessions[#sessions + 1] = session
    end
    linked = not (session and linked and session.session_id == linked.session_id) and linked or nil
  end
  sessions[#sessions + 1] = linked
  return sessions
end

---The record that a session has closed to, if there is one.
---@param snapshot mjchanged.Snapshot
---@param id string?
---@return string? path
function open_sessions.record_of(snapshot, id)
  local store = id and snapshot:layout().sessions.path
  local names = store and failure.about(quoting.path(store), stores.names_in(snapshot, store)) or {}
  for _, name in ipairs(names) do
    if text.starts(name:match("%-%-.*") or "", "--" .. id .. "--") then
      return store .. "/" .. name
    end
  end
  return nil
end

---The sessions that have no record yet.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.OpenSession[]
function open_sessions.all(snapshot)
  local open = {} ---@type mjchanged.OpenSession[]
  for _, session in ipairs(snapshot:layout().state.path and open_sessions.stored(snapshot) or {}) do
    if not open_sessions.record_of(snapshot, session.session_id) then
      open[#open + 1] = session
    end
  end
  return open
end

---An id that no session here has had.
---@param snapshot mjchanged.Snapshot
---@param started_at string
---@return string
function open_sessions.new_id(snapshot, started_at)
  local id = ("s-%s-%04x"):format(started_at:gsub("[^0-9]", ""), failure.check(internal.system.random()) & 0xffff)
  local is_taken = open_sessions.record_of(snapshot, id) ~= nil
  for _, other in ipairs(open_sessions.stored(snapshot)) do
    is_taken = is_taken or other.session_id == id
  end
  return is_taken and open_sessions.new_id(snapshot, started_at) or id
end

---Starts and closes take turns under this lock.
---@param snapshot mjchanged.Snapshot
---@param options mjchanged.Locking
---@return mjchanged.Lock
function open_sessions.lock(snapshot, options)
  local directory = stores.writable(snapshot:layout().state)
  return failure.about(quoting.path(directory), lock(snapshot:absolute(directory), options))
end

---Without symbolic links there is no link: only Majordomus would have followed it.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
local function link_to(snapshot, session)
  local layout = snapshot:layout()
  local target = ("%s/%s.yaml"):format(layout.open_sessions, session.key)
  local linked, cause, code = internal.files.link(snapshot:absolute(layout.state.path), layout.open_session, target)
  if not linked and code ~= "unsupported" then
    snapshot.warnings:add { file = in_state(snapshot, layout.open_session), message = "it is not linked: " .. cause }
  end
end

---Gives the session its file, and sets its `path`.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
function open_sessions.add(snapshot, session)
  local fields = {} ---@type mjchanged.Field[]
  for i, field in ipairs(FIELDS) do
    fields[i] = { field, session[field], style = field == "started_at" and "plain" or nil }
  end
  local content = emit.fields(fields)
    .. (session.reflog and REFLOG .. session.reflog .. "\n" or "")
    .. (session.baseline and BASELINE .. "\n" or "")
  local directory, name = open_sessions.directory(snapshot, "open_sessions"), session.key .. ".yaml"
  failure.about(quoting.path(directory), internal.files.publish(snapshot:absolute(directory), name, content))
  session.path = directory .. "/" .. name

  local sessions = open_sessions.all(snapshot)
  if sessions[#sessions].path ~= in_state(snapshot, snapshot:layout().open_session) then
    link_to(snapshot, session) -- but not over a session that has no other file
  end
end

---Removes the session's file, and the link if it leads there. As in Majordomus, the link then moves
---to the session that is left, if there is just one.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
function open_sessions.remove(snapshot, session)
  local linked = read_linked(snapshot)
  local link = linked and linked.session_id == session.session_id and linked.path
  if session.path == link and internal.files.kind(snapshot:absolute(session.path)) == "link" then
    return -- it leads to a file that some other tool keeps
  end
  for _, path in ipairs { link or session.path, session.path } do
    if not os.remove(snapshot:absolute(path)) and internal.files.kind(snapshot:absolute(path)) then
      snapshot.warnings:add { file = path, line = 1, message = "the session has ended, but this file cannot be removed" }
    end
  end
  local left = link and failure.catch(open_sessions.all, snapshot) or {} ---@type mjchanged.OpenSession[]
  if #left == 1 then
    link_to(snapshot, left[1])
  end
end

return open_sessions
