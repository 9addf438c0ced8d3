--- Chooses what a session is told of a file that it has come to: the newest notes of other conversations
--- that still have a line there.
local accounts = require("mjchanged.follow.accounts")
local authors = require("mjchanged.links.authors")
local clean = require("mjchanged.notes.clean")
local find = require("mjchanged.records.find")
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local prints = require("mjchanged.work.prints")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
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
    lists.append(records, require("mjchanged.links.pending")(journal, snapshot:facts().head, { [path] = "?" }))
  end
  table.sort(records, stores.is_older)
  return records
end

---The records that still have a line in a file, and the late notes that explain those.
---@param records mjchanged.Record[]
---@param path string
---@param all string The file's fingerprints.
---@return mjchanged.Record[]
local function with_lines(records, path, all)
  local has_lines = {} ---@type table<mjchanged.Record|string, true>
  local file = { path = path, prints = all, added = { { first = 1, count = #all // prints.WIDTH } } }
  local by_line = authors.match(authors.runs(records, path)[path] or {}, file) ---@type table<integer, mjchanged.Author>
  for line, author in pairs(by_line) do
    if prints.at(all, line) ~= prints.BLANK and not has_lines[author.record] then
      has_lines[author.record], has_lines[text.name(author.record.path)] = true, true
    end
  end
  return lists.filter(records, function(record)
    return has_lines[record] or lists.find(record.explains or {}, function(name)
      return has_lines[name]
    end)
  end)
end

---@param records mjchanged.Record[]
---@param path string
---@param own string The conversation that is to be told.
---@return mjchanged.Notice[]
local function newest_notes(records, path, own)
  local notices, is_counted = {}, {} ---@type mjchanged.Notice[], table<string, true>
  for _, record in ipairs(lists.reversed(records)) do
    for _, note in ipairs(record.conversation ~= own and lists.reversed(record.notes) or {}) do
      if #notices < MOST_NOTES and not is_counted[note.text] and lists.set(note.paths)[path] then
        local notice = { path = path, closed_at = record.created_at, note = clean.cut(note.text, LONGEST_NOTE) }
        notice.worker = record.worker and clean.cut(record.worker, 100)
        notices[#notices + 1], is_counted[note.text] = notice, true
      end
    end
  end
  return notices
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param absolute string
return function(journal, session, absolute)
  local tree = (session.notes_told or 0) < MOST_BYTES and trees.holding(journal.snapshot, absolute)
  local snapshot = tree and (trees.open(journal.snapshot, tree.id, tree.root) or look.open(journal, tree.id))
  local path = tree and absolute:sub(#tree.root + 2) or ""
  local all = snapshot and prints.of_file(snapshot, path) or ""
  if not snapshot or all == "" then
    return
  end
  local records = with_lines(records_on(journal, snapshot, path), path, all)
  for _, notice in ipairs(newest_notes(records, path, accounts.conversation(snapshot, session.key))) do
    local subject, size = "note " .. text.digest(notice.note), (session.notes_told or 0) + #notice.note
    if not session.told[subject] and size <= MOST_BYTES then
      session.told[subject], session.notes_told = true, size
      table.insert(session.notices, notice)
    end
  end
end
