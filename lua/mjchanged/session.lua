--- The one interface to the two kinds of session: those that a command starts, and those that are followed.
local Journal = require("mjchanged.follow.journal")
local failure = require("mjchanged.util.failure")
local keys = require("mjchanged.sessions.keys")
local lists = require("mjchanged.util.lists")
local open_sessions = require("mjchanged.sessions.open_sessions")
local time = require("mjchanged.util.time")

local session = {}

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

---The followed session of a key. With none, that of the variable of an agent's shell.
---@param snapshot mjchanged.Snapshot
---@param key string?
---@return mjchanged.OpenSession?
local function followed_meant(snapshot, key)
  local journal = Journal.open(snapshot)
  local meant = key and journal:session(key)
  for _, agent in ipairs(key and {} or require("mjchanged.agents.list")) do
    local other = journal:session(agent.key_variable and os.getenv(agent.key_variable) or "")
    if other and (not meant or other.last_event > meant.last_event) then
      meant = other -- one agent has started another, which inherits its variable
    end
  end
  return meant and describe(journal, meant)
end

---The session that a call means. One that a command started comes first, so a script means the same in an
---agent's shell. Raises "missing" where there is none, and "refused" where there are several or it is another checkout's.
---@param snapshot mjchanged.Snapshot
---@param options { session_key: any }
---@param or_recorded boolean? With none open, take one whose record is written but whose file is left.
---@return mjchanged.OpenSession
function session.meant(snapshot, options, or_recorded)
  local key, open = keys.choose(options.session_key), open_sessions.all(snapshot)
  local meant = open_sessions.among(open, key) or followed_meant(snapshot, key)
  local open_keys = table.concat(lists.pluck(open, "key"), ", ")
  if not meant and not key and open[1] then
    failure.raise("refused", "several sessions are open (%s); choose one with --key", open_keys)
  elseif not meant and or_recorded then
    meant = open_sessions.among(open_sessions.stored(snapshot), key)
  end
  if not meant then
    local advice = open[1] and "the open ones are " .. open_keys or "start one with 'mjchanged session start'"
    local which = key and (" with the key '%s'"):format(key) or ""
    return failure.raise("missing", "no session is open%s; %s", which, advice)
  elseif meant.fault then
    failure.raise("invalid", "%s", meant.fault)
  elseif open_sessions.is_elsewhere(snapshot, meant) then
    failure.raise("refused", "session %s belongs to the checkout %s; close it there", meant.session_id, meant.worktree)
  end
  return meant
end

---For a record that can do without a session: a doubt is a warning.
---@param snapshot mjchanged.Snapshot
---@param options { session_key: any }
---@return mjchanged.OpenSession?
function session.if_any(snapshot, options)
  local meant, message, code = failure.catch(session.meant, snapshot, options) ---@type mjchanged.OpenSession?, string, string
  if not meant and (code ~= "missing" or options.session_key) then
    snapshot.warnings:say("the record names what is uncommitted, and belongs to no session: %s", message)
  end
  return meant
end

---Opens the journal, and brings a followed session's log up to now.
---@param snapshot mjchanged.Snapshot
---@param key string
---@param locking mjchanged.Locking?
---@return mjchanged.Journal
---@return mjchanged.Followed
local function catch_up(snapshot, key, locking)
  local journal = Journal.open(snapshot, locking)
  local followed = journal:session(key) or failure.raise("missing", "no session is open with the key '%s'", key)
  for tree in pairs(followed.trees) do
    require("mjchanged.follow.look").at(journal, { id = tree })
  end
  return journal, followed
end

---Its work so far. It writes nothing.
---@param snapshot mjchanged.Snapshot
---@param open mjchanged.OpenSession
---@param options mjchanged.ChangedOptions
---@return mjchanged.Result
function session.changed(snapshot, open, options)
  if not open.followed then
    return require("mjchanged.sessions.changed")(snapshot, open, options)
  end
  local journal, followed = catch_up(snapshot, open.key)
  local done = require("mjchanged.follow.work")(journal, followed)
  return require("mjchanged.follow.changed")(journal, followed, done, options)
end

---@param snapshot mjchanged.Snapshot
---@param open mjchanged.OpenSession
---@param options mjchanged.WriteOptions
---@param draft mjchanged.Draft
---@return mjchanged.Written
function session.close(snapshot, open, options, draft)
  if not open.followed then
    return require("mjchanged.sessions.close")(snapshot, open, options, draft)
  end
  local journal, followed = catch_up(snapshot, open.key, options)
  local closing = { outcome = options.outcome, worker = options.worker, since = options.since, body = draft.body }
  return require("mjchanged.follow.close")(journal, followed, closing)
end

return session
