--- Followed sessions, for the commands that work on any session.
local Journal = require("mjchanged.follow.journal")
local choose = require("mjchanged.sessions.choose")
local failure = require("mjchanged.util.failure")
local open_sessions = require("mjchanged.sessions.open_sessions")
local time = require("mjchanged.util.time")

local commands = {}

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@return mjchanged.OpenSession
local function describe(journal, session)
  local found = session.trees[session.home] or {} ---@type mjchanged.TreeState
  return {
    key = session.key,
    path = ("%s/%s.session"):format(Journal.directory_of(journal.snapshot), session.key),
    session_id = session.id,
    started_at = time.format(session.started),
    worker = session.worker,
    branch = found.branch,
    start_head = found.head or "NONE",
    baseline = true,
    followed = true,
  }
end

---The open sessions: those that a command started, and then the followed ones.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.OpenSession[]
function commands.all(snapshot)
  local journal, all = Journal.open(snapshot), open_sessions.all(snapshot)
  for _, session in ipairs(journal:all()) do
    all[#all + 1] = describe(journal, session)
  end
  for key, message in pairs(journal.newer) do
    table.insert(all, { key = key, path = Journal.directory_of(snapshot), followed = true, fault = message })
  end
  return all
end

---The followed session that a command means: by its key, or by a variable of an agent's shell. A
---session that a command started comes first, so a script means the same in an agent's shell.
---@param snapshot mjchanged.Snapshot
---@param options { session_key: any }
---@param agents { key_variable: string? }[]
---@return mjchanged.OpenSession?
function commands.meant(snapshot, options, agents)
  local key, journal = choose.key(options), Journal.open(snapshot)
  local meant = key and journal:session(key)
  for _, agent in ipairs(key and {} or agents) do
    local session = journal:session(agent.key_variable and os.getenv(agent.key_variable) or "")
    if session and (not meant or session.last_event > meant.last_event) then
      meant = session -- one agent has started another, which inherits its variable
    end
  end
  return meant and not choose.among(open_sessions.all(snapshot), key) and describe(journal, meant) or nil
end

---Opens the journal, and brings a session's log up to now.
---@param snapshot mjchanged.Snapshot
---@param key string
---@param locking mjchanged.Locking?
---@return mjchanged.Journal journal
---@return mjchanged.Followed session
local function catch_up(snapshot, key, locking)
  local journal = Journal.open(snapshot, locking)
  local session = journal:session(key) or failure.raise("missing", "no session is open with the key '%s'", key)
  for tree in pairs(session.trees) do
    require("mjchanged.follow.look").at(journal, { id = tree })
  end
  return journal, session
end

---The session's work so far. It writes nothing.
---@param snapshot mjchanged.Snapshot
---@param key string
---@param options mjchanged.ChangedOptions
---@return mjchanged.FollowedResult
function commands.changed(snapshot, key, options)
  local journal, session = catch_up(snapshot, key)
  local done = require("mjchanged.follow.work")(journal, session)
  return require("mjchanged.follow.changed")(journal, session, done, options)
end

---@param snapshot mjchanged.Snapshot
---@param key string
---@param options mjchanged.WriteOptions
---@param body string
---@return mjchanged.Written
function commands.close(snapshot, key, options, body)
  local journal, session = catch_up(snapshot, key, options)
  local closing = { outcome = options.outcome, worker = options.worker, since = options.since, body = body }
  return require("mjchanged.follow.close").session(journal, session, closing)
end

return commands
