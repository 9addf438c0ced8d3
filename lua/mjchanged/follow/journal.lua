--- What is known of the followed sessions of a repository. Changes are held in memory until `save`,
--- so a command that may not write to the git directory can work with them too.
---
---   KEY.session   an open session and its running calls
---   KEY+ID.log    what has gone to that session; an event only adds to it
---   TREE.look     the last look at a work tree
---   TREE.paths    which sessions have changed which paths there
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local journal_file = require("mjchanged.follow.journal_file")
local lists = require("mjchanged.util.lists")
local lock = require("mjchanged.util.lock")
local text = require("mjchanged.util.text")
local waiting = require("mjchanged.records.waiting")

---@class mjchanged.Followed
---@field key string
---@field id string
---@field worker string?
---@field started integer
---@field last_event integer When it came.
---@field events integer How many there have been.
---@field calls mjchanged.ToolCall[] Those that are running, oldest first.
---@field background table<string, true> The trees in which a call has gone on in the background.
---@field trees table<string, mjchanged.TreeState> Those that it has been in, as it found them, but for the dirty paths.
---@field start_working_tree string?
---@field home string? The tree that it last changed, or else started in.
---@field notices mjchanged.Notice[] What it is still to be told.
---@field told table<string, true>
---@field handover { path: string, seconds: number }? The last that was taken into the log.
---@field attached table<string, true> The names of this key's earlier records.
---@field log_size integer At its last event.
---@field closing "end"|"renew"|nil Its record may have been written.
---@field is_damaged boolean? Something that was known of it is lost.

---@class mjchanged.Journal
---@field sessions table<string, mjchanged.Followed> By key.
---@field newer table<string, string> For each key whose file is in a later format, what to say.
---@field snapshot mjchanged.Snapshot
---@field looked table<string, boolean> The trees that have been looked at since it was opened.
---@field private directory string
---@field private entries table<string, mjchanged.LogEntry[]> To be added, by the name of their log.
---@field private tree_files table<string, table> To be written, by name.
---@field private unsaved table<string, true> The keys whose sessions have changed.
local Journal = {}
Journal.__index = Journal

---@param snapshot mjchanged.Snapshot
---@return string
function Journal.directory_of(snapshot)
  return snapshot.common_dir .. "/mjchanged/journal"
end

---@param session mjchanged.Followed
---@return string
local function log_name(session)
  return ("%s+%s.log"):format(session.key, session.id)
end

---Few events start a session, so its modules are loaded only here.
---@return string
local function new_id()
  local now = require("mjchanged.util.time").format(os.time())
  return require("mjchanged.records.identity").new_session_id(now)
end

---@param key string
---@return mjchanged.Followed
function Journal:add(key)
  self.unsaved[key] = true
  self.sessions[key] = {
    key = key,
    id = new_id(),
    started = os.time(),
    last_event = os.time(),
    events = 0,
    calls = {},
    background = {},
    trees = {},
    notices = {},
    told = {},
    attached = {},
    log_size = 0,
  }
  return self.sessions[key]
end

---The name of a session's waiting record, if it has one.
---@param session mjchanged.Followed
---@return string?
function Journal:record_of(session)
  return lists.find(internal.files.list(waiting.directory(self.snapshot)) or {}, function(name)
    return name:find("--" .. session.id .. "--", 1, true)
  end)
end

---Ends a session, or has its key go on under a new id with an empty log.
---@param session mjchanged.Followed
---@param record string? The name of its record.
function Journal:finish(session, record)
  self:touch(session)
  if session.closing == "end" then
    self.sessions[session.key] = nil
    return
  end
  session.id, session.started, session.log_size = new_id(), os.time(), 0
  session.closing, session.handover, session.is_damaged = nil, nil, nil
  if record then
    session.attached[record] = true
  end
end

---@private
---@param key string
---@param names string[] All the journal's files.
function Journal:load(key, names)
  local values, message = failure.catch(journal_file.read, self.directory .. "/" .. key .. ".session")
  local session = values and values[1] ---@type mjchanged.Followed?
  if not values then
    self.newer[key] = message
  elseif not session then
    self.snapshot.warnings:say("the journal of the session '%s' is damaged, so its record will name more", key)
    session = self:add(key)
    session.is_damaged = true
    for _, name in ipairs(names) do
      session.id = text.starts(name, key .. "+") and name:match("%+(.*)%.log$") or session.id
    end
  else
    self.sessions[key] = session
    local record = session.closing and self:record_of(session)
    if record then -- the close died after it had written the record
      self:finish(session, record)
    end
    session.closing = nil
  end
end

---@param snapshot mjchanged.Snapshot
---@param locking mjchanged.Locking? Without it, the journal cannot be saved.
---@return mjchanged.Journal
function Journal.open(snapshot, locking)
  local self = setmetatable({ snapshot = snapshot, directory = Journal.directory_of(snapshot), looked = {} }, Journal)
  self.sessions, self.newer, self.entries, self.tree_files, self.unsaved = {}, {}, {}, {}, {}
  if locking then
    snapshot:hold("journal", failure.about("the journal", lock(self.directory, locking)))
  end
  local names = internal.files.list(self.directory) or {}
  for _, name in ipairs(names) do
    local key = name:match("^(.*)%.session$") ---@type string?
    if key then
      self:load(key, names)
    end
  end
  return self
end

---The session of a key, if it is open. Raises where a later release keeps it.
---@param key string
---@return mjchanged.Followed?
function Journal:session(key)
  if self.newer[key] then
    failure.raise("unsupported", "%s", self.newer[key])
  end
  return self.sessions[key]
end

---In the order of their keys.
---@return mjchanged.Followed[]
function Journal:all()
  return text.sorted_values(self.sessions)
end

---Has `save` write the session, whose fields have changed.
---@param session mjchanged.Followed
function Journal:touch(session)
  self.unsaved[session.key] = true
end

---@param session mjchanged.Followed
---@param entry mjchanged.LogEntry
function Journal:log(session, entry)
  local name = log_name(session)
  self.entries[name] = lists.append(self.entries[name] or {}, { entry })
end

---@param session mjchanged.Followed
---@param offset integer? How many bytes of its log to pass over.
---@return mjchanged.LogEntry[] entries
---@return boolean is_damaged
function Journal:read_log(session, offset)
  local name = log_name(session)
  local entries, is_damaged = journal_file.read(self.directory .. "/" .. name, offset)
  local size = self:log_size(session) -- an event that dies as it starts a log leaves that empty
  is_damaged = (is_damaged and size > 0) or size < session.log_size
  return lists.append(entries, self.entries[name] or {}), is_damaged
end

---@param session mjchanged.Followed
---@return integer bytes That are saved.
function Journal:log_size(session)
  local file <close> = io.open(self.directory .. "/" .. log_name(session), "rb")
  return file and file:seek("end") or 0
end

---A damaged file counts as absent, with a warning.
---@param tree string
---@param kind "look"|"paths"
---@return any
function Journal:read_tree(tree, kind)
  local name = tree .. "." .. kind ---@type string
  if self.tree_files[name] then
    return self.tree_files[name]
  end
  local values, is_damaged = journal_file.read(self.directory .. "/" .. name)
  if is_damaged then
    self.snapshot.warnings:say("the journal's file %s is damaged, so a record may name more", name)
  end
  return values[1]
end

---@param tree string
---@param kind "look"|"paths"
---@param value table
function Journal:write_tree(tree, kind, value)
  self.tree_files[tree .. "." .. kind] = value
end

---Removes the files that no open session needs.
function Journal:sweep()
  local needed = {} ---@type table<string, boolean>
  for _, session in pairs(self.sessions) do
    needed[session.key .. ".session"], needed[log_name(session)] = true, true
    for tree in pairs(session.trees) do
      needed[tree .. ".look"], needed[tree .. ".paths"] = true, true
    end
  end
  for _, name in ipairs(not next(self.newer) and internal.files.list(self.directory) or {}) do
    if not needed[name] then
      os.remove(self.directory .. "/" .. name)
    end
  end
end

---The logs come before the looks, and those before the calls. So after a save that dies, the next
---event finds a step once more or a call still running, and nothing is lost.
---@param sender mjchanged.Followed? The session whose event this was.
function Journal:save(sender)
  for name, entries in pairs(self.entries) do
    journal_file.append(self.directory .. "/" .. name, entries)
  end
  for _, name in ipairs(text.sorted_keys(self.tree_files)) do
    journal_file.replace(self.directory .. "/" .. name, self.tree_files[name])
  end
  if sender then
    local size = self:log_size(sender)
    sender.is_damaged, sender.log_size = sender.is_damaged or size < sender.log_size, size
    self:touch(sender)
  end
  for key in pairs(self.unsaved) do
    local path = self.directory .. "/" .. key .. ".session"
    if self.sessions[key] then
      journal_file.replace(path, self.sessions[key])
    else
      failure.about("the journal cannot be written", os.remove(path) or not internal.files.kind(path) or nil)
    end
  end
  self.entries, self.tree_files, self.unsaved = {}, {}, {}
end

return Journal
