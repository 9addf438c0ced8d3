--- The file that says a session is open.
local emit = require("mjchanged.record.emit")
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal
local moment_of = require("mjchanged.record.moment")
local quoting = require("mjchanged.quoting")
local stores = require("mjchanged.record.stores")
local text = require("mjchanged.text")

local open_session = {}

---@class mjchanged.OpenSession
---@field session_id string
---@field started_at string?
---@field owner string?
---@field worker string?
---@field repository_id string?
---@field worktree string?
---@field branch string?
---@field start_head string?
---@field start_working_tree string?
---@field path string The file, relative to the root.
---@field warnings mjchanged.Warning[]?

local KEYS = {
  "session_id",
  "started_at",
  "owner",
  "worker",
  "repository_id",
  "worktree",
  "branch",
  "start_head",
  "start_working_tree",
}

---@param view mjchanged.View
---@return string directory
---@return string path
local function locate(view)
  local directory = stores.writable(view:layout().state)
  return directory, directory .. "/" .. view:layout().open_session
end

---Starts and closes take turns under this lock, which lasts as long as the view.
---@param view mjchanged.View
function open_session.lock(view)
  local directory = locate(view)
  view:hold(failure.about(quoting.path(directory), internal.lock(view:absolute(directory))))
end

---@param view mjchanged.View
---@return mjchanged.OpenSession
function open_session.read(view)
  local _, path = locate(view)
  local content, cause, code = view:read_named(path)
  if code == "missing" then
    failure.raise("missing", "no session is open; start one with 'mjchanged session start'")
  end
  local fields, warnings = internal.yaml(failure.about(quoting.path(path), content, cause, code), path)
  local session = { path = path } ---@type table<string, string>
  for _, key in ipairs(KEYS) do
    local value = type(fields) == "table" and fields[key] ---@type any
    session[key] = type(value) == "string" and value ~= "" and value or nil
  end
  -- The id becomes part of a file name.
  if #(session.session_id or "") > 64 or not (session.session_id or ""):find("^[A-Za-z0-9._-]+$") then
    local fault = warnings[1] or { file = path, message = "it has no usable 'session_id'" }
    failure.raise("invalid", "%s: %s; mend or delete the file", quoting.place(fault), fault.message)
  end
  view:warn_all(warnings)
  return session --[[@as mjchanged.OpenSession]]
end

---The record that a session has closed to, if there is one.
---@param view mjchanged.View
---@param id string
---@return string? path
function open_session.record_of(view, id)
  local store = view:layout().sessions.path
  local names = store and failure.about(quoting.path(store), stores.names_in(view, store)) or {}
  for _, name in ipairs(names) do
    if text.starts(name:match("%-%-.*") or "", "--" .. id .. "--") then
      return store .. "/" .. name
    end
  end
  return nil
end

---Removes the file, unless Majordomus owns it as a link or it has come to hold another session.
---@param view mjchanged.View
---@param session mjchanged.OpenSession
function open_session.remove(view, session)
  local now = failure.catch(open_session.read, view) ---@type mjchanged.OpenSession?
  local path = view:absolute(session.path)
  if now and now.session_id == session.session_id and internal.kind(path) == "file" and not os.remove(path) then
    view:warn { file = session.path, line = 1, message = "the session is recorded, but this file cannot be removed" }
  end
end

---@param view mjchanged.View
---@param path string
local function refuse_if_open(view, path)
  local kind = internal.kind(view:absolute(path))
  local open = kind and failure.catch(open_session.read, view) ---@type mjchanged.OpenSession?
  if kind == "link" and (not open or open_session.record_of(view, open.session_id)) then
    failure.raise(
      "refused",
      "%s is a link that Majordomus owns; start the session there, or remove the link",
      quoting.path(path)
    )
  elseif kind then
    local which = open and "session " .. open.session_id or "a session"
    failure.raise(
      "refused",
      "%s is already open (%s); close it with 'mjchanged session close'",
      which,
      quoting.path(path)
    )
  end
end

---@param view mjchanged.View
---@return mjchanged.OpenSession
function open_session.start(view)
  local directory, path = locate(view)
  local changed = view:changed { for_record = true }
  open_session.lock(view)
  refuse_if_open(view, path)

  local moment, id ---@type mjchanged.Moment, string
  repeat
    moment = moment_of(view, changed)
    id = ("s-%s-%04x"):format(moment.time:gsub("[^0-9]", ""), moment.noise & 0xffff)
  until not open_session.record_of(view, id)
  ---@type mjchanged.OpenSession
  local session = {
    session_id = id,
    started_at = moment.time,
    owner = moment.task.owner or "",
    worker = view.options.worker or "",
    repository_id = moment.common_dir,
    worktree = view.root,
    branch = moment.branch,
    start_head = moment.head,
    start_working_tree = moment.working_tree,
    path = path,
    warnings = view.warnings,
  }
  local fields = {} ---@type mjchanged.Field[]
  for i, key in ipairs(KEYS) do
    fields[i] = { key, session[key], style = key == "started_at" and "plain" or nil }
  end
  local name = view:layout().open_session
  failure.about(quoting.path(directory), internal.publish(view:absolute(directory), name, emit.fields(fields)))
  return session
end

return open_session
