--- The one interface to the two kinds of session: those that a command starts, and those that are followed.
local Journal = require("mjchanged.follow.journal")
local choose = require("mjchanged.sessions.choose")
local failure = require("mjchanged.util.failure")
local open_sessions = require("mjchanged.sessions.open_sessions")
local time = require("mjchanged.util.time")

local session = {}

---@class mjchanged.Session
---@field open mjchanged.OpenSession
---@field changed fun(options: mjchanged.ChangedOptions): mjchanged.Result Its work so far. It writes nothing.
---@field close fun(options: mjchanged.WriteOptions, draft: mjchanged.Draft): mjchanged.Written

---@param journal mjchanged.Journal
---@param followed mjchanged.Followed
---@return mjchanged.OpenSession
local function describe(journal, followed)
  local found = followed.trees[followed.home] or {} ---@type mjchanged.TreeState
  return {
    key = followed.key,
    path = ("%s/%s.session"):format(journal.directory, followed.key),
    session_id = followed.id,
    started_at = time.format(followed.started),
    worker = followed.worker,
    branch = found.branch,
    start_head = found.head or "NONE",
    baseline = true,
    followed = true,
  }
end

---The open sessions: those that a command started, and then the followed ones.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.OpenSession[]
function session.all(snapshot)
  local journal, all = Journal.open(snapshot), open_sessions.all(snapshot)
  for _, followed in ipairs(journal:all()) do
    all[#all + 1] = describe(journal, followed)
  end
  for key, message in pairs(journal.newer) do
    table.insert(all, { key = key, path = journal.directory, followed = true, fault = message })
  end
  return all
end

---The followed session that a command means: by its key, or by a variable of an agent's shell. A
---session that a command started comes first, so a script means the same in an agent's shell.
---@param snapshot mjchanged.Snapshot
---@param options { session_key: any }
---@return mjchanged.OpenSession?
local function followed_meant(snapshot, options)
  local key, journal = choose.key(options), Journal.open(snapshot)
  local meant = key and journal:session(key)
  for _, agent in ipairs(key and {} or require("mjchanged.agents.list")) do
    local other = journal:session(agent.key_variable and os.getenv(agent.key_variable) or "")
    if other and (not meant or other.last_event > meant.last_event) then
      meant = other -- one agent has started another, which inherits its variable
    end
  end
  return meant and not choose.among(open_sessions.all(snapshot), key) and describe(journal, meant) or nil
end

---@param snapshot mjchanged.Snapshot
---@param open mjchanged.OpenSession
---@return mjchanged.Session
local function as_followed(snapshot, open)
  ---Opens the journal, and brings the session's log up to now.
  ---@param locking mjchanged.Locking?
  ---@return mjchanged.Journal
  ---@return mjchanged.Followed
  local function catch_up(locking)
    local journal = Journal.open(snapshot, locking)
    local followed = journal:session(open.key)
      or failure.raise("missing", "no session is open with the key '%s'", open.key)
    for tree in pairs(followed.trees) do
      require("mjchanged.follow.look").at(journal, { id = tree })
    end
    return journal, followed
  end
  return {
    open = open,
    changed = function(options)
      local journal, followed = catch_up()
      local done = require("mjchanged.follow.work")(journal, followed)
      return require("mjchanged.follow.changed")(journal, followed, done, options)
    end,
    close = function(options, draft)
      local journal, followed = catch_up(options)
      local closing = { outcome = options.outcome, worker = options.worker, since = options.since, body = draft.body }
      return require("mjchanged.follow.close")(journal, followed, closing)
    end,
  }
end

---@param snapshot mjchanged.Snapshot
---@param open mjchanged.OpenSession
---@return mjchanged.Session
local function as_started(snapshot, open)
  return {
    open = open,
    changed = function(options)
      return require("mjchanged.sessions.changed")(snapshot, open, options)
    end,
    close = function(options, draft)
      return require("mjchanged.sessions.close")(snapshot, open, options, draft)
    end,
  }
end

---Raises "missing" where there is none, and "refused" where it is unclear which is meant.
---@param snapshot mjchanged.Snapshot
---@param options { session_key: any }
---@param or_recorded boolean? With none open, take one whose close has died.
---@return mjchanged.Session
function session.meant(snapshot, options, or_recorded)
  local followed = followed_meant(snapshot, options)
  return followed and as_followed(snapshot, followed)
    or as_started(snapshot, choose.session(snapshot, options, or_recorded))
end

---For a record that can do without a session: a doubt is a warning.
---@param snapshot mjchanged.Snapshot
---@param options { session_key: any }
---@return mjchanged.Session?
function session.if_any(snapshot, options)
  local meant, message, code = failure.catch(session.meant, snapshot, options) ---@type mjchanged.Session?, string, string
  if not meant and (code ~= "missing" or options.session_key) then
    snapshot.warnings:say("the record names what is uncommitted, and belongs to no session: %s", message)
  end
  return meant
end

return session
