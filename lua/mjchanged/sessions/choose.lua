--- Which session a call means.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local open_sessions = require("mjchanged.sessions.open_sessions")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local choose = {}

local LONGEST_KEY = 128

---A key becomes a file's name.
---@param key any
---@return boolean
function choose.is_key(key)
  return type(key) == "string" and #key <= LONGEST_KEY and key:find("^[A-Za-z0-9][A-Za-z0-9._-]*$") ~= nil
end

---The key that the caller or the environment gives, if either does.
---@param options { session_key: any }
---@return string?
function choose.key(options)
  local key = options.session_key
    or text.given(os.getenv("MJCHANGED_SESSION"))
    or text.given(os.getenv("MAJORDOMUS_PROVIDER_SESSION"))
  if key and not choose.is_key(key) then
    local form = "up to %d letters, digits, '.', '_' and '-', and starts with a letter or a digit"
    failure.raise("invalid", "'%s' is no session key: a key is " .. form, tostring(key):sub(1, 200), LONGEST_KEY)
  end
  return key
end

---Whether its file came along in a copy of another checkout. If that one has gone, this is no copy: it was moved.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@return boolean
function choose.is_elsewhere(snapshot, session)
  local root = session.worktree and not session.worktree:find("\0") and internal.files.resolve(session.worktree)
  return root and root ~= snapshot.root and internal.files.kind(root .. "/.git") ~= nil or false
end

---@param sessions mjchanged.OpenSession[]
---@return string
function choose.keys_of(sessions)
  return table.concat(lists.pluck(sessions, "key"), ", ")
end

---@param sessions mjchanged.OpenSession[]
---@param key string?
---@return mjchanged.OpenSession?
function choose.among(sessions, key)
  for _, session in ipairs(sessions) do
    if session.key == (key or open_sessions.DEFAULT_KEY) then
      return session
    end
  end
  return not key and #sessions == 1 and sessions[1] or nil
end

---Raises "missing" where there is none, and "refused" where there are several or it is another
---checkout's.
---@param snapshot mjchanged.Snapshot
---@param options { session_key: any }
---@param or_recorded boolean? With none open, take one whose record is written but whose file is left.
---@return mjchanged.OpenSession session
function choose.session(snapshot, options, or_recorded)
  local key, open = choose.key(options), open_sessions.all(snapshot)
  local session = choose.among(open, key)
  if not session and not key and open[1] then
    failure.raise("refused", "several sessions are open (%s); choose one with --key", choose.keys_of(open))
  end
  session = session or or_recorded and choose.among(open_sessions.stored(snapshot), key) or nil
  if not session then
    local advice = open[1] and "the open ones are " .. choose.keys_of(open)
      or "start one with 'mjchanged session start'"
    local which = key and (" with the key '%s'"):format(key) or ""
    return failure.raise("missing", "no session is open%s; %s", which, advice)
  elseif session.fault then
    failure.raise("invalid", "%s", session.fault)
  elseif choose.is_elsewhere(snapshot, session) then
    local message = "session %s belongs to the checkout %s; close it there"
    failure.raise("refused", message, session.session_id, session.worktree)
  end
  return session
end

return choose
