--- Chooses what a session is told of a file that it has come to: the newest notes of other conversations
--- that still have a line there.
local accounts = require("mjchanged.follow.accounts")
local authors = require("mjchanged.links.authors")
local clean = require("mjchanged.notes.clean")
local find = require("mjchanged.records.find")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local prints = require("mjchanged.work.prints")
local stores = require("mjchanged.records.stores")
local trees = require("mjchanged.follow.trees")

local MOST_NOTES, LONGEST_NOTE, MOST_BYTES = 2, 1024, 8192

-- A note from before so many others on the same file is stale, and each record must be parsed.
local MOST_RECORDS = 200

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the file's tree.
---@param path string
---@return mjchanged.Record[] records Oldest first.
local function records_on(journal, snapshot, path)
  local store, records = snapshot:layout().sessions.path, {} ---@type string?, mjchanged.Record[]
  local query = { paths = { path }, newest_first = true, limit = MOST_RECORDS }
  for record in find.in_stores(snapshot, { store and { kind = "session", path = store } }, query) do
    records[#records + 1] = record
  end
  if snapshot == journal.snapshot and (journal:stems("ended")[1] or journal:all()[2]) then
    local head = snapshot:facts().head
    local sides = { [path] = { before = internal.history.side(snapshot.git, head, path) or "", after = "?" } }
    lists.append(records, require("mjchanged.links.pending")(journal, head, sides))
  end
  table.sort(records, stores.is_older)
  return records
end

---The names of the records that still have a line in a file, and the records themselves.
---@param records mjchanged.Record[]
---@param path string
---@param all string The file's fingerprints.
---@return table<mjchanged.Record|string, true>
local function with_lines(records, path, all)
  local found, blank = {}, internal.lines.fingerprints("\n") ---@type table<mjchanged.Record|string, true>, string?
  local file = { path = path, prints = all, added = { { first = 1, count = #all // prints.WIDTH } } }
  function file.is_gone()
    return false
  end
  for line, author in pairs(authors.find(records, file)) do
    if prints.at(all, line) ~= blank then
      found[author.record], found[author.record.path:match("[^/]*$")] = true, true
    end
  end
  return found
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param absolute string
return function(journal, session, absolute)
  local tree = (session.notes_told or 0) < MOST_BYTES and trees.holding(journal.snapshot, absolute)
  local snapshot = tree and (trees.open(journal.snapshot, tree.id, tree.root) or look.open(journal, tree.id))
  local path = tree and absolute:sub(#tree.root + 2) or ""
  local all = snapshot and prints.of_file(snapshot, path)
  if not snapshot or (all or "") == "" then
    return
  end
  local records, own = records_on(journal, snapshot, path), accounts.conversation(snapshot, session.key)
  local has_lines, chosen, is_counted = with_lines(records, path, all), {}, {} ---@type table, mjchanged.Notice[], table<string, true>
  for i = #records, 1, -1 do
    local record = records[i]
    local is_live = has_lines[record]
      or lists.find(record.explains or {}, function(name)
        return has_lines[name]
      end)
    for n = is_live and record.conversation ~= own and #record.notes or 0, 1, -1 do
      local note = record.notes[n]
      if #chosen < MOST_NOTES and not is_counted[note.text] and lists.set(note.paths)[path] then
        is_counted[note.text] = true
        local worker = record.worker and clean.cut(record.worker, 100)
        table.insert(
          chosen,
          { path = path, worker = worker, closed_at = record.created_at, note = clean.cut(note.text, LONGEST_NOTE) }
        )
      end
    end
  end
  for _, notice in ipairs(chosen) do
    local subject, size =
      "note " .. internal.text.sha256(notice.note):sub(1, 16), (session.notes_told or 0) + #notice.note
    if not session.told[subject] and size <= MOST_BYTES then
      session.told[subject], session.notes_told = true, size
      table.insert(session.notices, notice)
    end
  end
end
