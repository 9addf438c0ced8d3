--- The open sessions of a work tree, laid out as Majordomus lays them out. Each has a file that is named
--- for its key. The *current file* is a link to the one that was opened last, or else is a session's only file.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local keys = require("mjchanged.sessions.keys")
local lists = require("mjchanged.util.lists")
local lock = require("mjchanged.util.lock")
local quoting = require("mjchanged.util.quoting")
local session_file = require("mjchanged.sessions.session_file")
local stores = require("mjchanged.records.stores")

local open_sessions = {}

---@param snapshot mjchanged.Snapshot
---@return string path
local function current_file(snapshot)
  return stores.writable(snapshot:layout().state) .. "/" .. snapshot:layout().open_session
end

---The directory of the sessions' files, or of their baselines. It is refused if it leads out of the work tree.
---@param snapshot mjchanged.Snapshot
---@param name "open_sessions"|"baselines"
---@return string path
function open_sessions.directory(snapshot, name)
  local path = stores.writable(snapshot:layout().state) .. "/" .. snapshot:layout()[name] ---@type string
  failure.about(quoting.path(path), snapshot:confine(path, true))
  return path
end

---Every session that has a file, in the order of their keys, and last one that has only the current
---file. A close that died may have left the file of a session that has its record.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.OpenSession[]
function open_sessions.stored(snapshot)
  local directory = open_sessions.directory(snapshot, "open_sessions")
  local names, cause, code = internal.files.list(snapshot:absolute(snapshot:confine(directory) or directory))
  local current = session_file.read(snapshot, current_file(snapshot))
  local sessions = {} ---@type mjchanged.OpenSession[]
  for _, name in ipairs(code == "missing" and {} or failure.about(quoting.path(directory), names, cause, code)) do
    local key = name:match("^([^.].*)%.yaml$") ---@type string?
    local session = key and session_file.read(snapshot, directory .. "/" .. name)
    if key and session then
      session.key, sessions[#sessions + 1] = key, session
      if current and current.session_id == session.session_id then
        current = nil -- it only leads to this one
      end
    end
  end
  if current then
    current.key, sessions[#sessions + 1] = current.provider_session or keys.DEFAULT, current
  end
  return sessions
end

---The records that sessions have closed to. A record is named "<time>--<session id>--<more>".
---@param snapshot mjchanged.Snapshot
---@param ids string[]
---@return table<string, string> paths By those of `ids` that have one.
local function records_of(snapshot, ids)
  local store = ids[1] and snapshot:layout().sessions.path
  local names = store and failure.about(quoting.path(store), stores.names_in(snapshot, store)) or {}
  local is_wanted, paths = lists.set(ids), {} ---@type table<string, true>, table<string, string>
  for _, name in ipairs(names) do
    local _, first = name:find("--", 1, true)
    local second = first and name:find("--", first + 2, true)
    while second do -- an id may itself hold "--", or end in "-"
      local id = name:sub(first + 1, second - 1)
      if is_wanted[id] and not paths[id] then
        paths[id] = store .. "/" .. name
      end
      second = name:find("--", second + 1, true)
    end
  end
  return paths
end

---The record that a session has closed to, if there is one.
---@param snapshot mjchanged.Snapshot
---@param id string?
---@return string? path
function open_sessions.record_of(snapshot, id)
  return records_of(snapshot, { id })[id]
end

---The sessions that have no record yet.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.OpenSession[]
function open_sessions.all(snapshot)
  local stored = snapshot:layout().state.path and open_sessions.stored(snapshot) or {}
  local ids = {} ---@type string[]
  for _, session in ipairs(stored) do
    ids[#ids + 1] = session.session_id
  end
  local records = records_of(snapshot, ids)
  return lists.filter(stored, function(session)
    return not records[session.session_id]
  end)
end

---The session of a key. With no key, that of the default key, or else the only one.
---@param sessions mjchanged.OpenSession[]
---@param key string?
---@return mjchanged.OpenSession?
function open_sessions.among(sessions, key)
  for _, session in ipairs(sessions) do
    if session.key == (key or keys.DEFAULT) then
      return session
    end
  end
  return not key and #sessions == 1 and sessions[1] or nil
end

---Whether its file came along in a copy of another checkout. If that one has gone, this is no copy: it was moved.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@return boolean
function open_sessions.is_elsewhere(snapshot, session)
  local root = session.worktree and not session.worktree:find("\0") and internal.files.resolve(session.worktree)
  return root and root ~= snapshot.root and internal.files.kind(root .. "/.git") ~= nil or false
end

---An id that no session here has had.
---@param snapshot mjchanged.Snapshot
---@param started_at string
---@return string
function open_sessions.new_id(snapshot, started_at)
  local id = require("mjchanged.records.identity").new_session_id(started_at)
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

---Makes the current file a link to the session's. Only Majordomus needs it, so a file system without links is no fault.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
local function link_to(snapshot, session)
  local layout = snapshot:layout()
  local target = ("%s/%s.yaml"):format(layout.open_sessions, session.key)
  local linked, cause, code = internal.files.link(snapshot:absolute(layout.state.path), layout.open_session, target)
  if not linked and code ~= "unsupported" then
    snapshot.warnings:add { file = current_file(snapshot), message = "it is not linked: " .. cause }
  end
end

---Gives the session its file, and sets its `path`.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
function open_sessions.add(snapshot, session)
  local directory, name = open_sessions.directory(snapshot, "open_sessions"), session.key .. ".yaml"
  local content = session_file.text_of(session)
  failure.about(quoting.path(directory), internal.files.publish(snapshot:absolute(directory), name, content))
  session.path = directory .. "/" .. name

  local paths = lists.set(lists.pluck(open_sessions.all(snapshot), "path"))
  if not paths[current_file(snapshot)] then -- else it is another session's only file, and must stay
    link_to(snapshot, session)
  end
end

---Removes the session's file, and the current file if that is the same session. As in Majordomus,
---the current file then leads to the session that is left, if there is just one.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
function open_sessions.remove(snapshot, session)
  local current = session_file.read(snapshot, current_file(snapshot))
  local is_current = current ~= nil and current.session_id == session.session_id
  if session.path == current_file(snapshot) and internal.files.kind(snapshot:absolute(session.path)) == "link" then
    return -- it leads to a file that some other tool keeps
  end
  for _, path in ipairs(is_current and { current_file(snapshot), session.path } or { session.path }) do
    if not os.remove(snapshot:absolute(path)) and internal.files.kind(snapshot:absolute(path)) then
      snapshot.warnings:add { file = path, line = 1, message = "the session has ended, but this file cannot be removed" }
    end
  end
  local left = is_current and failure.catch(open_sessions.all, snapshot) or {} ---@type mjchanged.OpenSession[]
  if #left == 1 then
    link_to(snapshot, left[1])
  end
end

return open_sessions
