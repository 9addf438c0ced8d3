--- Takes new handovers into the journal. The shell that writes one may not be able to write there.
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")

-- A record's name starts with its time, which is taken a little before the record appears.
local MARGIN = 10

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of a tree.
---@param since integer When that was last looked at.
return function(journal, snapshot, since)
  local store = snapshot:layout().handovers.path
  local earliest = os.date("!%Y%m%dT%H%M%S", since - MARGIN) --[[@as string]]
  for _, name in ipairs(next(journal.sessions) and store and stores.names_in(snapshot, store) or {}) do
    local record = text.before(earliest, name) and stores.read(snapshot, { kind = "handover" }, store .. "/" .. name)
    for _, session in pairs(record and journal.sessions or {}) do
      ---@cast record mjchanged.Record
      if record.session_id == session.id and (not session.handover or stores.is_older(session.handover, record)) then
        session.handover = { path = record.path, seconds = record.seconds }
        local note = require("mjchanged.notes.clean").for_record(snapshot, record.body)
        journal:log(session, { id = journal:next_order(), handover = note })
        journal:touch(session)
      end
    end
  end
end
