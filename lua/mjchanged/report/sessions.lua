--- The conversations behind a range's records, and which files and lines are theirs.
local authors = require("mjchanged.links.authors")
local followed = require("mjchanged.records.followed")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local sessions = {}

local NOBODY, set_of = {}, once(lists.set)

---A conversation, or a record that belongs to none. The manual has the fields that it takes from its records.
---@class mjchanged.ReviewSession: mjchanged.ReviewGroup, { [string]: any }
---@field notes string[]
---@field uncertain string[]
---@field hand_edited string[]

---Added lines with one author. `session` is a place in the report's `sessions`, and `notes` are places in its `notes`.
---@alias mjchanged.ReviewHunk { first: integer, last: integer, session: integer?, model: string?, notes: integer[]?, uncertain: true? }

---@class mjchanged.ReviewSessions
---@field list mjchanged.ReviewSession[] In the order in which they started.
---@field records mjchanged.Record[]
---@field numbers table<mjchanged.Record|string, integer> The place in `list` of each record and conversation.
---@field note_numbers table<string, integer>[] For each session, the place of each note.
---@field naming table<string, integer[]> By path, the sessions that name it.
---@field old_names table<string, string[]> Of each file that a commit moved without an edit, the newest first.
---@field is_deleted table<string, boolean> By the last commit to change it. A revert deletes a record with its lines.
---@field hand_edited table<string, boolean> By path, whether a record has lines that the edit added.
---@field is_gone fun(path: string): boolean Whether the range's new side lacks it.

---@param commits mjchanged.Commit[]
---@return table<string, string[]> old_names
---@return table<string, boolean> is_deleted
local function fates_in(commits)
  local old_names, is_deleted = {}, {} ---@type table<string, string[]>, table<string, boolean>
  for _, commit in ipairs(commits) do
    local by_content = {} ---@type table<string, string>
    for _, change in ipairs(commit.changes) do
      by_content[change.before or ""], is_deleted[change.path] = change.path, change.status == "deleted"
    end
    for _, change in ipairs(commit.changes) do
      local source = change.status == "added" and by_content[change.after]
      if source then
        old_names[change.path] = lists.append({ source }, old_names[source] or {})
      end
    end
  end
  return old_names, is_deleted
end

---A commit's records are all made at once, so the time of their making does not order their sessions.
---@type fun(record: mjchanged.Record): number
local start_of = once(function(record)
  return time.parse(text.given(record.fields.started_at) or "") or record.seconds
end)

---@param snapshot mjchanged.Snapshot
---@param records mjchanged.Record[] Oldest first.
---@param commits mjchanged.Commit[]
---@param to string? The range's new side. The default is the work tree.
---@return mjchanged.ReviewSessions
function sessions.of(snapshot, records, commits, to)
  local all = { list = {}, records = records, numbers = {}, note_numbers = {}, naming = {}, hand_edited = {} }
  all.old_names, all.is_deleted = fates_in(commits)
  all.is_gone = require("mjchanged.work.commits").gone_from(snapshot, to)
  ---@cast all mjchanged.ReviewSessions
  local by_start = lists.slice(records, 1)
  table.sort(by_start, function(a, b)
    return start_of(a) < start_of(b) or start_of(a) == start_of(b) and stores.is_older(a, b)
  end)
  for _, record in ipairs(by_start) do
    local number = all.numbers[record.conversation] or #all.list + 1
    local session = all.list[number] or { records = {}, notes = {}, uncertain = {}, hand_edited = {} }
    local places, edited = all.note_numbers[number] or {}, record.hand_edited or {}
    all.list[number], all.note_numbers[number] = session, places
    all.numbers[record], all.numbers[record.conversation or record] = number, number
    table.insert(session.records, record.path)
    session.conversation, session.session_id, session.worker = record.conversation, record.session_id, record.worker
    session.record, session.closed_at = record.path, record.created_at
    session.started_at = session.started_at or text.given(record.fields.started_at)
    session.outcome = text.given(record.fields.outcome)
    session.model, session.waiting = record.model or session.model, record.waiting or session.waiting
    lists.append(session.uncertain, record.uncertain or {})
    lists.append(session.hand_edited, edited)
    for _, note in ipairs(record.notes or text.trim(record.body) ~= "" and { { text = record.body } } or {}) do
      places[note.text] = places[note.text] or #session.notes + 1
      session.notes[places[note.text]] = note.text
    end
    for _, path in ipairs(followed.paths(record.changed_files, edited)) do
      lists.add_under(all.naming, path, number)
    end
    for _, path in ipairs(edited) do
      local runs = (followed.runs(record) or {})[path] or {}
      all.hand_edited[path] = all.hand_edited[path] or table.concat(lists.pluck(runs, "lines")) ~= ""
    end
  end
  for _, session in ipairs(all.list) do
    session.note = table.concat(session.notes, "\n\n")
    session.uncertain, session.hand_edited = lists.distinct(session.uncertain), lists.distinct(session.hand_edited)
  end
  return all
end

---@param all mjchanged.ReviewSessions
---@param author { record: mjchanged.Record?, path: string?, uncertain: boolean? }
---@return mjchanged.ReviewHunk hunk Yet without its lines. It has the record's notes on that file, if there are any.
local function hunk_by(all, author)
  local record, notes = author.record, {} ---@type mjchanged.Record?, integer[]
  local number, model = all.numbers[record], record and record.model ---@type integer, string?
  for _, note in ipairs(record and record.notes or {}) do
    if set_of(note.paths)[author.path] then
      table.insert(notes, all.note_numbers[number][note.text])
    end
  end
  local uncertain = author.uncertain or record and all.is_deleted[record.path] or nil
  return { session = number, model = model, notes = notes[1] and notes, uncertain = uncertain }
end

---@param all mjchanged.ReviewSessions
---@param file mjchanged.ReviewFile
---@param prints string
---@return table<integer, mjchanged.Author> by_line From what was written under any of the file's names.
local function find_authors(all, file, prints)
  local sought = { path = file.path, from = file.from, prints = prints, added = file.patch.runs, is_gone = all.is_gone }
  local found = authors.find(all.records, sought)
  for _, name in ipairs(all.old_names[file.path] or {}) do
    sought.from = name
    for line, author in pairs(authors.find(all.records, sought)) do
      found[line] = found[line] or author
    end
  end
  return found
end

---Gives a file its `hunks`, and its `sessions`: those that wrote a line, or name it, an old name or a "dir/" above it.
---@param all mjchanged.ReviewSessions
---@param file mjchanged.ReviewFile
---@param prints string? Its fingerprints.
function sessions.credit(all, file, prints)
  local found, numbers = prints and find_authors(all, file, prints) or {}, {} ---@type table[], integer[]
  file.authors, file.hunks = {}, {}
  for _, run in ipairs(file.patch and file.patch.runs or {}) do
    local hunk, previous ---@type mjchanged.ReviewHunk, table?
    for line = run.first, run.first + run.count - 1 do
      local author = found[line] or NOBODY
      if not (previous and previous.record == author.record and previous.uncertain == author.uncertain) then
        hunk = hunk_by(all, author)
        file.hunks[#file.hunks + 1], hunk.first, numbers[#numbers + 1] = hunk, line, hunk.session
      end
      hunk.last, previous, file.authors[line] = line, author, hunk
    end
  end
  local names = lists.append({ file.path, file.from }, lists.filter(all.old_names[file.path] or {}, all.is_gone))
  for slash in file.path:gmatch("()/") do
    table.insert(names, file.path:sub(1, slash --[[@as integer]]))
  end
  for _, name in ipairs(names) do
    lists.append(numbers, all.naming[name] or {})
  end
  table.sort(lists.append(file.sessions, lists.distinct(numbers)))
end

return sessions
