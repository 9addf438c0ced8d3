--- Takes in the records that wait but have no account in the journal: those from the time of
--- mjchanged-journal/1, and any whose account is damaged. Each counts as changes to whole files.
local accounts = require("mjchanged.follow.accounts")
local followed = require("mjchanged.records.followed")
local identity = require("mjchanged.records.identity")
local internal = require("mjchanged")._internal
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")
local write = require("mjchanged.records.write")

local MOST_COMMITS = 100

---@param journal mjchanged.Journal
---@param record mjchanged.Record
---@return mjchanged.Account
local function account_of(journal, record)
  local said, changes, is_uncertain = {}, {}, lists.set(record.uncertain) ---@type table<string, string>, table[], table<string, true>
  for key, value in pairs(record.fields) do
    said[key] = text.given(value)
  end
  for i, path in ipairs(followed.paths(record.changed_files, record.hand_edited)) do
    local change = { id = journal:next_order(), tree = said.worktree_id or "", left = left.words(record)[path] }
    change.path, change.uncertain, change.by_hand = path, is_uncertain[path], i > #record.changed_files
    changes[i] = change
  end
  local moment = write.moment(journal.snapshot, { dirty = said.working_tree == "dirty" })
  moment.time, moment.head, moment.branch = record.created_at, said.head or "NONE", said.branch or "DETACHED"
  local listed =
    { files = record.changed_files, uncertain = record.uncertain, hand_edited = record.hand_edited, counts = {} }
  return {
    session_id = record.session_id,
    conversation = record.conversation or accounts.conversation(journal.snapshot, record.session_id),
    worker = record.worker,
    model = record.model,
    outcome = said.outcome,
    started_at = said.started_at,
    start_head = said.start_head,
    start_working_tree = said.start_working_tree,
    commits = lists.is_list(record.fields.commits, lists.is_string) and record.fields.commits or {},
    changes = changes,
    notes = lists.map(record.notes, function(note)
      return {
        id = journal:next_order(),
        text = require("mjchanged.notes.clean").for_record(journal.snapshot, note.text):sub(1, -2),
      }
    end),
    ending = { name = text.name(record.path), moment = moment, listed = listed },
  }
end

---Logs the commits that may have its work already: its own, and those since its start.
---@param journal mjchanged.Journal
---@param account mjchanged.Account
local function log_commits(journal, account)
  local git, log = journal.snapshot.git, trees.own(journal.snapshot).id .. ".log"
  local paths, start = account.ending.listed.files, (account.start_head or ""):match("^%x+$") ---@type string[], string?
  local since = (start or account.start_head == "NONE") and git:commits(start) or {}
  for _, own in ipairs(account.commits) do
    local id = own:find("^%x+$") and git:resolve(own)
    journal:append(log, { id = journal:next_order(), commit = id or nil, paths = paths })
  end
  for i = 1, math.min(#since, MOST_COMMITS) do
    journal:append(log, { id = journal:next_order(), commit = since[i], paths = paths, is_fetched = true })
  end
end

---@param journal mjchanged.Journal
---@param record mjchanged.Record
---@param store string
---@return mjchanged.Account
local function adopt(journal, record, store)
  local snapshot, account = journal.snapshot, account_of(journal, record)
  local name, ids = account.ending.name, lists.pluck(account.changes, "id")
  local held = {} ---@type table<mjchanged.Order, string>
  for _, change in ipairs(account.changes) do
    held[change.id] = change.path
  end
  journal:append("attached", { -- it may be in the store, or in a commit, as it is
    id = journal:next_order(),
    session = account.session_id,
    name = name,
    path = store .. "/" .. name,
    root = snapshot.root,
    head = account.ending.moment.head:match("^%x+$"),
    digest = internal.text.sha256(internal.files.read(record.path, stores.LARGEST_RECORD) or ""),
    held = held,
    done = ids,
    notes = lists.pluck(account.notes, "id"),
  })
  if not journal:last_look(trees.own(snapshot).id) then
    look.at(journal, trees.own(snapshot))
  end
  log_commits(journal, account)
  if record.path == accounts.waiting_path(snapshot, account) then
    account.waits = accounts.summary(accounts.waiting_content(account, {}))
  end
  journal:write(account.session_id .. ".ended", { account })
  return account
end

---@param journal mjchanged.Journal
---@param all mjchanged.Account[] It gets the new ones.
---@param store string
return function(journal, all, store)
  local snapshot, is_known = journal.snapshot, lists.set(lists.pluck(all, "session_id"))
  local copies = {} ---@type string[]
  local spare = snapshot.common_dir .. "/mjchanged/attached" -- with that format, a copy of each record that was staged
  for _, directory in ipairs { stores.waiting_directory(snapshot), spare } do
    for _, name in ipairs(not next(journal.newer) and stores.names_in(snapshot, directory) or {}) do
      local id, path = name:match("^%w+%-%-(s%-%d+%-%x+)%-%-"), directory .. "/" .. name ---@type string?, string
      local record = id and not is_known[id] and stores.read(snapshot, { kind = "session" }, path)
      if id and record and record.followed and record.session_id == id then
        all[#all + 1], is_known[id] = adopt(journal, record, store), true
      end
      if is_known[id] and directory == spare then
        copies[#copies + 1] = path
      end
    end
  end
  journal:save()
  lists.map(copies, os.remove)
  local here = identity.worktree_id(snapshot.root) -- which is all that a record says of its tree
  for _, account in ipairs(all) do
    for _, change in ipairs(account.changes) do
      change.tree = change.tree == here and trees.own(snapshot).id or change.tree
    end
  end
end
