--- The account of each session, open or ended: its changes and its notes, and what of them still waits.
local attached = require("mjchanged.follow.attached")
local failure = require("mjchanged.util.failure")
local find_work = require("mjchanged.follow.work")
local followed = require("mjchanged.records.followed")
local internal = require("mjchanged")._internal
local journal_file = require("mjchanged.follow.journal_file")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local session_fields = require("mjchanged.sessions.fields")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")
local write = require("mjchanged.records.write")

local accounts = {}

---@class mjchanged.Account: mjchanged.SessionFacts
---@field conversation string
---@field model string?
---@field changes mjchanged.OwnChange[]
---@field notes mjchanged.KeptNote[]
---@field key string? While it is open.
---@field ending mjchanged.Ending? Once it has ended.
---@field waits string? Sums up what its record that waits has now. Absent while there is none.

---What the record that waits is made from.
---@class mjchanged.Ending
---@field name string
---@field moment mjchanged.Moment
---@field listed { files: string[], uncertain: string[], hand_edited: string[], counts: table<string, integer> }

-- For so many seconds, a commit can be lost without the loss of its record.
accounts.KEPT_FOR = 7 * 24 * 60 * 60

---All the sessions of a key in one clone share it, and it does not give the key away.
---@param snapshot mjchanged.Snapshot
---@param key string
---@return string
function accounts.conversation(snapshot, key)
  return text.digest(snapshot.common_dir .. "\0" .. key)
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param done mjchanged.SessionWork
---@return mjchanged.Account
function accounts.of_open(journal, session, done)
  local changes, home = {}, session.trees[session.home] ---@type mjchanged.OwnChange[], mjchanged.TreeState?
  for _, tree in pairs(done.trees) do
    lists.append(changes, tree.changes)
  end
  return {
    session_id = session.id,
    key = session.key,
    conversation = accounts.conversation(journal.snapshot, session.key),
    worker = session.worker,
    model = session.model,
    started_at = time.format(session.started),
    start_head = home and home.head,
    start_working_tree = session.start_working_tree,
    commits = done.commits,
    changes = changes,
    notes = done.notes,
  }
end

---@param snapshot mjchanged.Snapshot
---@param account mjchanged.Account One that has ended.
---@return string
function accounts.waiting_path(snapshot, account)
  return stores.waiting_directory(snapshot) .. "/" .. account.ending.name
end

---To delete a record that waits is to give its work up.
---@param journal mjchanged.Journal
---@param id string
---@return mjchanged.Account?
local function read_ended(journal, id)
  local lines = journal:read(id .. ".ended")
  local account = lines[1] and lines[1].ending and lines[1] ---@type mjchanged.Account?
  if account then
    account.waits = lines[#lines].waits
    if not account.waits or internal.files.kind(accounts.waiting_path(journal.snapshot, account)) then
      return account
    end
  end
  journal:write(id .. ".ended", {})
  return nil
end

---A session whose close died is still open.
---@param journal mjchanged.Journal
---@param known mjchanged.Account? One that need not be read.
---@return mjchanged.Account[] accounts In the order of their ids.
function accounts.all(journal, known)
  local by_id = known and { [known.session_id] = known } or {} ---@type table<string, mjchanged.Account>
  for _, id in ipairs(journal:stems("ended")) do
    by_id[id] = by_id[id] or read_ended(journal, id)
  end
  for _, session in pairs(journal.sessions) do
    by_id[session.id] = accounts.of_open(journal, session, find_work(journal, session))
  end
  return text.sorted_values(by_id)
end

---@param note mjchanged.KeptNote
---@param id mjchanged.Order A change's.
---@return boolean
function accounts.is_about(note, id)
  return text.before(id, note.id) and not text.before(id, note.first or "")
end

---The paths of some changes that a note is about.
---@param note mjchanged.KeptNote
---@param paths table<mjchanged.Order, string> By the changes' ids.
---@return string[]
function accounts.paths_of(note, paths)
  local found = {} ---@type table<string, true>
  for id, path in pairs(paths) do
    if accounts.is_about(note, id) then
      found[path] = true
    end
  end
  return text.sorted_keys(found)
end

---The records that hold work which a note is about, but were written before it.
---@param note mjchanged.KeptNote
---@param records mjchanged.Attachment[] The session's.
---@return mjchanged.Attachment[]
function accounts.unexplained(note, records)
  local is_explained = {} ---@type table<string, true>
  for _, record in ipairs(records) do
    for _, name in ipairs(lists.set(record.notes)[note.id] and (record.explains or { record.name }) or {}) do
      is_explained[name] = true
    end
  end
  return lists.filter(records, function(record)
    return not is_explained[record.name] and accounts.paths_of(note, record.held)[1]
  end)
end

---What a record says, less its list.
---@param account mjchanged.Account
---@param changed { files: string[], counts: table<string, integer> }
---@param facts mjchanged.FollowedFacts It gets the conversation and the model.
---@param commits string[]
---@return mjchanged.Content
function accounts.content(account, changed, facts, commits)
  facts.conversation, facts.model = account.conversation, account.model
  return {
    changed = changed,
    followed = facts,
    body = followed.body(facts.notes),
    fields = function(moment)
      return session_fields(moment, setmetatable({ commits = commits }, { __index = account }))
    end,
  }
end

---What no record has taken yet.
---@param account mjchanged.Account One that has ended.
---@param records mjchanged.Attachment[] Its own.
---@return table<mjchanged.Order, string> paths By the ids of the changes.
---@return mjchanged.KeptNote[] notes
---@return fun(path: string): boolean waits
function accounts.waiting(account, records)
  local is_done, paths = attached.done(records), {} ---@type table<mjchanged.Order, true>, table<mjchanged.Order, string>
  local waits = {} ---@type table<string, boolean>
  for _, change in ipairs(account.changes) do
    waits[change.path] = waits[change.path] or not is_done[change.id]
    paths[change.id] = not is_done[change.id] and change.path or nil
  end
  local is_published, is_asked = {}, false ---@type table<mjchanged.Order, true>, boolean?
  for _, record in ipairs(records) do
    is_asked = is_asked or record.is_asked
    for _, id in ipairs(record.notes) do
      is_published[id] = true
    end
  end
  local notes = lists.filter(account.notes, function(note)
    local is_unpublished_handover = not note.first and not is_published[note.id]
    local is_late = not is_asked and accounts.unexplained(note, records)[1]
    return is_unpublished_handover or is_late or accounts.paths_of(note, paths)[1]
  end)
  return paths, notes, function(path)
    return waits[path] or (waits[path] == nil and not is_asked)
  end
end

---The record of what waits, unless nothing does.
---@param account mjchanged.Account One that has ended.
---@param records mjchanged.Attachment[] Its own.
---@return mjchanged.Content?
function accounts.waiting_content(account, records)
  local paths, notes, waits = accounts.waiting(account, records)
  local listed = account.ending.listed
  local files = lists.filter(listed.files, waits)
  if not (files[1] or notes[1] or next(paths)) then
    return nil
  end
  return accounts.content(account, { files = files, counts = listed.counts }, {
    uncertain = lists.filter(listed.uncertain, waits),
    hand_edited = lists.filter(listed.hand_edited, waits),
    notes = lists.map(notes, function(note)
      return { text = note.text, paths = accounts.paths_of(note, paths) }
    end),
  }, account.commits)
end

---Sums up what a record that waits has, to tell whether it must be written again.
---@param content mjchanged.Content?
---@return string?
function accounts.summary(content)
  return content and internal.text.sha256(table.concat(content.changed.files, "\0") .. "\0\0" .. content.body)
end

---Brings an ended session's record that waits up to date. The journal never says that there is a file
---which there is not, as that would mean that someone had deleted it.
---@param journal mjchanged.Journal
---@param account mjchanged.Account
---@param records mjchanged.Attachment[] Its own.
---@return string? path Of that record, if anything waits.
function accounts.refresh(journal, account, records)
  local snapshot, ending = journal.snapshot, account.ending --[[@as mjchanged.Ending]]
  local content, path = accounts.waiting_content(account, records), accounts.waiting_path(snapshot, account)
  local directory, summary = stores.waiting_directory(snapshot), accounts.summary(content)
  if summary ~= account.waits then
    if content then
      local record = write.text(snapshot, content, ending.moment)
      failure.about(quoting.path(directory), internal.files.replace(directory, ending.name, record))
      journal_file.share(snapshot, directory .. "/")
      journal_file.share(snapshot, path)
    end
    account.waits = summary
    journal:append(account.session_id .. ".ended", { waits = summary })
    journal:save()
  end
  if not content then
    os.remove(path)
  end
  return content and path
end

---Forgets the ended sessions that have nothing left to publish, and then the files that no session needs.
---@param journal mjchanged.Journal
---@param all mjchanged.Account[]
---@param records mjchanged.Attachment[]
function accounts.sweep(journal, all, records)
  local is_recent, is_kept, trees = {}, {}, {} ---@type table<string, boolean>, table<string, true>, table<string, true>
  for _, record in ipairs(records) do
    is_recent[record.session] = is_recent[record.session] or os.time() - journal.time_of(record.id) < accounts.KEPT_FOR
  end
  for _, account in ipairs(all) do
    if not account.ending or account.waits or is_recent[account.session_id] then
      is_kept[account.session_id] = true
      for _, change in ipairs(account.changes) do
        trees[change.tree] = true
      end
    else
      journal:write(account.session_id .. ".ended", {})
    end
  end
  local kept = lists.filter(records, function(record)
    return is_kept[record.session] or next(journal.newer)
  end)
  if #kept < #records then
    journal:write("attached", kept)
  end
  journal:save()
  journal:sweep(trees)
end

return accounts
