--- What is known of the followed sessions of a repository. Changes are held in memory until `save`,
--- so a command that may not write to the git directory can work with them too.
---
---   KEY.session       an open session and its running calls
---   KEY+ID.log        what has gone to that session; an event only adds to it
---   ID.ended          the account of a session that has ended, and then what has waited of it
---   attached          the records that `attach` has written
---   TREE.look         the last look at a work tree, and what `attach` has seen there since
---   TREE.paths        which sessions have changed which paths there
---   TREE.log          a person's changes there, the commits that were made, and what was thrown away
---   lines/TREE+HASH   the fingerprints of a file at the last look, or the look's resting files
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local journal_file = require("mjchanged.follow.journal_file")
local lists = require("mjchanged.util.lists")
local lock = require("mjchanged.util.lock")
local prints = require("mjchanged.work.prints")
local text = require("mjchanged.util.text")

---@class mjchanged.Followed
---@field key string
---@field id string
---@field worker string?
---@field model string?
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
---@field notes_told integer? In bytes.
---@field turn mjchanged.Order? Its first change of work in this turn, if it has made one.
---@field turn_sum integer? Zero if the turn has taken all its changes back. Absent where it cannot have.
---@field has_detached boolean? A call of this turn has gone to the background.
---@field handover { path: string, seconds: number }? The last that was taken into the log.
---@field log_size integer At its last event.
---@field is_damaged boolean? Something that was known of it is lost.

---Names a change, a note or a commit in the journal. They sort by their time.
---@alias mjchanged.Order string

---@class mjchanged.Journal
---@field sessions table<string, mjchanged.Followed> By key.
---@field newer table<string, string> For each key whose file is in a later format, what to say.
---@field snapshot mjchanged.Snapshot
---@field looked table<string, boolean> The trees that have been looked at since it was opened.
---@field directory string
---@field is_locked boolean Whether it can be saved.
---@field private names table<string, true> Those of its files.
---@field private opened integer When, in microseconds.
---@field private orders integer How many it has given out.
---@field private appended table<string, any[]> To be added to files, by their names.
---@field private replaced table<string, any[]> To be all that files hold.
---@field private unsaved table<string, true> The keys whose sessions have changed.
local Journal = {}
Journal.__index = Journal

---@param session mjchanged.Followed
---@return string
local function log_name(session)
  return ("%s+%s.log"):format(session.key, session.id)
end

---@param tree string
---@param path string
---@return string
local function prints_name(tree, path)
  return ("lines/%s+%s"):format(tree, text.digest(path))
end

---@param key string
---@return mjchanged.Followed
function Journal:add(key)
  local now = require("mjchanged.util.time").format(os.time()) -- few events start a session
  self.unsaved[key] = true
  self.sessions[key] = {
    key = key,
    id = require("mjchanged.records.identity").new_session_id(now),
    started = os.time(),
    last_event = os.time(),
    events = 0,
    calls = {},
    background = {},
    trees = {},
    notices = {},
    told = {},
    log_size = 0,
  }
  return self.sessions[key]
end

---@private
---@param key string
function Journal:load(key)
  local values, message = failure.catch(journal_file.read, self.directory .. "/" .. key .. ".session")
  if not values then
    self.newer[key] = message
  elseif values[1] then
    self.sessions[key] = values[1]
  else
    self.snapshot.warnings:say("the journal of the session '%s' is damaged, so its record will name more", key)
    local session = self:add(key)
    session.is_damaged = true
    for name in pairs(self.names) do
      session.id = text.starts(name, key .. "+") and name:match("%+(.*)%.log$") or session.id
    end
  end
end

---@param snapshot mjchanged.Snapshot
---@param locking mjchanged.Locking? Without it, the journal cannot be saved.
---@return mjchanged.Journal
function Journal.open(snapshot, locking)
  local directory = snapshot.common_dir .. "/mjchanged/journal"
  local self = setmetatable({ snapshot = snapshot, directory = directory, looked = {}, orders = 0 }, Journal)
  self.sessions, self.newer, self.appended, self.replaced, self.unsaved = {}, {}, {}, {}, {}
  self.is_locked = locking ~= nil
  if locking then
    snapshot:hold("journal", failure.about("the journal", lock(directory, locking)))
  end
  self.names, self.opened = lists.set(internal.files.list(directory) or {}), internal.system.microseconds()
  if locking and not self.names["lines/"] then
    failure.about("the journal", internal.files.lock(directory .. "/lines", 0)):close()
    for _, made in ipairs { "/../", "/", "/lines/" } do
      journal_file.share(snapshot, directory .. made)
    end
  end
  for _, key in ipairs(self:stems("session")) do
    self:load(key)
  end
  return self
end

---Whether anything is kept in the git directory, which is quicker to tell than what.
---@param snapshot mjchanged.Snapshot
---@return boolean
function Journal.may_have_records(snapshot)
  local directory = snapshot.common_dir .. "/mjchanged/"
  for _, part in ipairs(internal.files.list(directory) or {}) do
    for _, name in ipairs(internal.files.list(directory .. part) or {}) do
      if name:sub(-1) ~= "/" then
        return true
      end
    end
  end
  return false
end

---The names of its files of one kind, less the suffix.
---@param suffix string
---@return string[]
function Journal:stems(suffix)
  local stems = {} ---@type string[]
  for name in pairs(self.names) do
    if name:sub(-#suffix - 1) == "." .. suffix then
      stems[#stems + 1] = name:sub(1, -#suffix - 2)
    end
  end
  table.sort(stems, text.before)
  return stems
end

---@return mjchanged.Order
function Journal:next_order()
  self.orders = self.orders + 1
  return ("%016d%07d"):format(self.opened, self.orders)
end

---@param order mjchanged.Order
---@return integer seconds
function Journal.time_of(order)
  return tonumber(order:sub(1, 10), 10)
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

---Has `save` write the session, whose fields have changed, or remove it if it is no longer in `sessions`.
---@param session mjchanged.Followed
function Journal:touch(session)
  self.unsaved[session.key] = true
end

---@param name string
---@param value table
function Journal:append(name, value)
  lists.add_under(self.appended, name, value)
end

---@param name string
---@param values table[] With none, the file is removed.
function Journal:write(name, values)
  self.replaced[name], self.appended[name], self.names[name] = values, nil, values[1] and true
end

---@param name string
function Journal:report_damage(name)
  self.snapshot.warnings:say("the journal's file %s is damaged, so a record may name more", name)
end

---What is damaged is left out, with a warning.
---@param name string
---@return any[] values
function Journal:read(name)
  local values, is_damaged = self.replaced[name], false
  if not values then
    values, is_damaged = journal_file.read(self.directory .. "/" .. name)
  end
  if is_damaged then
    self:report_damage(name)
  end
  return lists.append(lists.slice(values, 1), self.appended[name] or {})
end

---@param tree string
---@return mjchanged.Look?
function Journal:last_look(tree)
  return self:read(tree .. ".look")[1]
end

---A version's fingerprints: those that a look has kept, or else those of git's blob.
---@param tree string
---@param path string
---@param holding mjchanged.Holding
---@return string?
function Journal:prints(tree, path, holding)
  local kept = self:read(prints_name(tree, path))[1] ---@type { holding: string, prints: string }?
  return kept and kept.holding == holding and kept.prints or prints.of_holding(self.snapshot, holding)
end

---@param tree string
---@param path string
---@param holding mjchanged.Holding?
---@param all string? Without them, the path's are forgotten.
function Journal:keep_prints(tree, path, holding, all)
  local name = prints_name(tree, path)
  if all or self.replaced[name] or internal.files.kind(self.directory .. "/" .. name) then
    self:write(name, { all and { holding = holding, prints = all } })
  end
end

---@param tree string
---@param entry table A mjchanged.TreeEntry, which gets its id here.
function Journal:log_tree(tree, entry)
  entry.id = self:next_order()
  self:append(tree .. ".log", entry)
end

---@param session mjchanged.Followed
---@param entry mjchanged.LogEntry
function Journal:log(session, entry)
  self:append(log_name(session), entry)
end

---@param session mjchanged.Followed
---@param offset integer? How many bytes of its log to pass over.
---@return mjchanged.LogEntry[] entries The caller may change them.
---@return boolean is_damaged
function Journal:read_log(session, offset)
  local name = log_name(session)
  local entries, is_damaged = journal_file.read(self.directory .. "/" .. name, offset)
  local size = self:log_size(session) -- an event that dies as it starts a log leaves that empty
  is_damaged = (is_damaged and size > 0) or size < session.log_size
  return lists.append(entries, lists.map(self.appended[name] or {}, journal_file.copy)), is_damaged
end

---@param session mjchanged.Followed
---@return integer bytes That are saved.
function Journal:log_size(session)
  local file <close> = io.open(self.directory .. "/" .. log_name(session), "rb")
  return file and file:seek("end") or 0
end

---Removes the logs of the sessions that have ended, and the files of the trees that are no longer needed.
---@param trees table<string, any> Those that an ended session still has changes in.
function Journal:sweep(trees)
  local needed = setmetatable({ attached = true }, { __index = trees }) ---@type table<string, any>
  for _, session in pairs(self.sessions) do
    needed[session.key .. ".session"], needed[log_name(session)] = true, true
    for tree in pairs(session.trees) do
      needed[tree] = true
    end
  end
  for _, directory in ipairs(next(self.newer) and {} or { self.directory .. "/lines/", self.directory .. "/" }) do
    for _, name in ipairs(internal.files.list(directory) or {}) do
      local tree = name:match("^(%w+)%.%l+$") or name:match("^(%w+)%+%x+$") ---@type string?
      if not (needed[name] or needed[tree] or name:find("%.ended$")) then
        os.remove(directory .. name)
      end
    end
  end
end

---The logs come first, then the looks, what those no longer need, and last the calls. So after a save that
---dies, the next event finds a step once more or a call still running, and nothing is lost.
---@param sender mjchanged.Followed? The session whose event this was.
function Journal:save(sender)
  local snapshot, directory, encode = self.snapshot, self.directory .. "/", journal_file.encode
  for name, values in pairs(self.appended) do
    if self.replaced[name] then
      lists.append(self.replaced[name], values)
    else
      journal_file.write(snapshot, directory .. name, "ab", encode(values))
    end
  end
  for _, is_removal in ipairs { false, true } do
    for name, values in pairs(self.replaced) do
      if is_removal == not values[1] then
        journal_file.replace(snapshot, directory .. name, encode(values))
      end
    end
  end
  if sender then
    local size = self:log_size(sender)
    sender.is_damaged, sender.log_size = sender.is_damaged or size < sender.log_size, size
    self:touch(sender)
  end
  for key in pairs(self.unsaved) do
    journal_file.replace(snapshot, directory .. key .. ".session", encode { self.sessions[key] })
  end
  self.appended, self.replaced, self.unsaved = {}, {}, {}
end

return Journal
