--- What a coding agent is told.
local quoting = require("mjchanged.util.quoting")
local reading = require("mjchanged.cli.records.reading")

local words = {}

local LARGEST = 4096
local MOST_LINES = 20

-- A note from before so many sessions is stale, and each record that is tried must be parsed.
local MOST_SESSIONS = 100

local SESSION = [[
mjchanged records this session as %s, under the key %s.
To leave a note for whoever works here next, run: mjchanged handover --key %s -m TEXT
Write it before you commit, so that the commit carries it.
]]
local NOTE = "\nThe latest %s on this branch was written at %s%s%s. It says:\n\n"
local CUT = "\n[Cut here. For all of it, run: mjchanged show --kind %s]\n"
local HAND_EDITED = "mjchanged: you edited %s by hand, but %s declares it generated."
  .. " The next run of its generator will undo the edit: change its source instead."
local SHARED = "mjchanged: another open session, of %s, has also changed %s. Read it again before you rely on it."

---A record that cannot be found must not cost the agent its key.
---@param ws mjchanged.Workspace
---@param kind string
---@return mjchanged.Located?
local function latest(ws, kind)
  local record, message, code = ws:latest { kind = kind, on_warning = reading.warn }
  if not record and code ~= "missing" then
    reading.warn { message = tostring(message) }
  end
  return record
end

---@param ws mjchanged.Workspace
---@return mjchanged.Located|mjchanged.Record|nil session The newest on this branch that has a body.
local function latest_session_note(ws)
  local newest = latest(ws, "session")
  if not newest or newest.body:find("%S") then
    return newest
  end
  local older =
    ws:records { kind = "session", branch = newest.fields.branch, newest_first = true, limit = MOST_SESSIONS }
  for record in older or function() end do
    if record.body:find("%S") then
      return record
    end
  end
  return nil
end

---@param ws mjchanged.Workspace
---@param key string
---@param session_id string
---@return string text Valid UTF-8, of at most 4 KiB.
function words.briefing(ws, key, session_id)
  local told = SESSION:format(session_id, key, key)
  local note = latest(ws, "handover") ---@type mjchanged.Located|mjchanged.Record|nil
  local noun, selection = "handover", "handover"
  local session = latest_session_note(ws)
  if session and (not note or session.seconds > note.seconds) then
    note, noun = session, "session note"
    selection = ("session %.64s"):format((session.session_id or ""):match("^[%w-]*"))
  end
  if note then
    local author = note.worker and " by " .. quoting.printable(note.worker) or ""
    local relation = note.relation and "; " .. reading.relation(note --[[@as mjchanged.Located]]) or ""
    told = told .. NOTE:format(noun, note.created_at, author, relation) .. reading.body(note.body)
  end
  if #told <= LARGEST then
    return told
  end
  local cut = CUT:format(selection)
  return told:sub(1, utf8.offset(told, 0, LARGEST - #cut + 1) - 1) .. cut
end

---@param followed { hand_edited: { path: string, rule: mjchanged.Rule }[], shared: { path: string, key: string, worker: string? }[] }
---@return string
function words.notices(followed)
  local lines = {} ---@type string[]
  for _, edit in ipairs(followed.hand_edited) do
    lines[#lines + 1] = HAND_EDITED:format(quoting.path(edit.path), quoting.place(edit.rule) or edit.rule.source)
  end
  for _, other in ipairs(followed.shared) do
    lines[#lines + 1] = SHARED:format(quoting.printable(other.worker or other.key), quoting.path(other.path))
  end
  local rest = #lines > MOST_LINES and ("\nmjchanged: and %d more like these."):format(#lines - MOST_LINES) or ""
  return table.concat(lines, "\n", 1, math.min(#lines, MOST_LINES)) .. rest
end

return words
