--- `ws:attach`: stages the records that belong in the commit that is being made. They are derived from
--- the journal each time, so one that is left from a commit that was given up is simply taken out again.
local Drafts = require("mjchanged.links.drafts")
local Journal = require("mjchanged.follow.journal")
local accounts = require("mjchanged.follow.accounts")
local adopt_released = require("mjchanged.follow.released")
local attached = require("mjchanged.follow.attached")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local quoting = require("mjchanged.util.quoting")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")
local write = require("mjchanged.records.write")

---@class mjchanged.Attaching
---@field journal mjchanged.Journal
---@field snapshot mjchanged.Snapshot
---@field store string
---@field staged table<string, mjchanged.Holding>
---@field records mjchanged.Attachment[]
---@field left_over table<string, mjchanged.Attachment> Those of ours that are in the store but in no commit, by path.
---@field chosen mjchanged.Attachment[]
---@field texts table<mjchanged.Attachment, string> Of those that are new.
---@field may_add boolean? A hook adds no record to a commit that has nothing else.

---Finds the records that earlier runs have left in this tree. One that is staged stays if someone has
---edited it or asked for it, or if it comes with another branch's work. One that is being removed never comes back.
---@param run mjchanged.Attaching
local function find_left_over(run)
  for _, record in ipairs(run.records) do
    record.is_untracked = record.is_untracked or (record.place == "here" and run.staged[record.path] == "") or nil
    local content = record.place ~= "here"
      and internal.files.read(run.snapshot:absolute(record.path), stores.LARGEST_RECORD)
    local is_edited = content and internal.text.sha256(content) ~= record.digest
    local is_staged = record.place ~= "here" and (run.staged[record.path] or "") ~= ""
    if is_staged and (is_edited or record.is_asked or record.place == "elsewhere") then
      record.place = "here"
    elseif (content or is_staged) and not is_edited then
      run.left_over[record.path], record.place = record, record.place == "elsewhere" and "elsewhere" or "lost"
    end
  end
end

---@param run mjchanged.Attaching
---@return string[] paths
local function staged_left_over(run)
  return lists.filter(text.sorted_keys(run.left_over), function(path)
    return run.staged[path]
  end)
end

---Adds a record to those that the commit is to have. One that is left over and says the same is kept as it is.
---@param run mjchanged.Attaching
---@param content mjchanged.Content
---@param known table What the journal is to know of it, but for its file.
---@param moment mjchanged.Moment
local function choose(run, content, known, moment)
  local record, snapshot = known, run.snapshot ---@type mjchanged.Attachment, mjchanged.Snapshot
  ---@param old mjchanged.Attachment
  ---@return boolean?
  local function says_the_same(old)
    local is_there = old.session == record.session
      and run.staged[old.path]
      and internal.files.kind(snapshot:absolute(old.path))
    local then_moment = setmetatable({ time = old.time, working_tree = old.working_tree }, { __index = moment })
    return is_there and internal.text.sha256(write.text(snapshot, content, then_moment)) == old.digest
  end
  local same = lists.find(text.sorted_values(run.left_over), says_the_same) ---@type mjchanged.Attachment?
  if same then
    run.left_over[same.path], same.place, same.done = nil, "here", record.done
    table.insert(run.chosen, same)
  elseif run.may_add then
    local record_text = write.text(snapshot, content, moment)
    record.id, record.name = run.journal:next_order(), write.name(moment, record.session)
    record.path, record.root, record.head = run.store .. "/" .. record.name, snapshot.root, snapshot:facts().head
    record.digest, record.place = internal.text.sha256(record_text), "here"
    record.time, record.working_tree = moment.time, moment.working_tree
    record.is_untracked = snapshot.git:is_ignored(record.path) or nil
    run.chosen[#run.chosen + 1], run.records[#run.records + 1], run.texts[record] = record, record, record_text
  end
end

---The commit that is being made. What a merge takes whole from the other side is no change of its own.
---@param run mjchanged.Attaching
---@param merged string?
---@return mjchanged.Proposed
local function proposed(run, merged)
  local snapshot, after = run.snapshot, merged and {} or run.staged ---@type mjchanged.Snapshot, table<string, mjchanged.Holding>
  local head = snapshot:facts().head
  for path, holding in pairs(merged and run.staged or {}) do
    after[path] = holding ~= commits.holding(snapshot, merged, path) and holding or nil
  end
  return {
    parent = head,
    after = after,
    tree = trees.own(snapshot).id,
    is_gone = function(path)
      return (run.staged[path] or commits.holding(snapshot, head, path)) == ""
        and not internal.files.kind(snapshot:absolute(path))
    end,
  }
end

---@param run mjchanged.Attaching
---@param all mjchanged.Account[]
local function choose_due(run, all)
  local snapshot = run.snapshot
  local merged = (internal.files.read(snapshot.git_dir .. "/MERGE_HEAD") or ""):match("^%x+") ---@type string?
  local drafts = Drafts.new(run.journal, all, run.records)
  drafts:add_late(lists.append({ snapshot:facts().head }, { merged }))
  drafts:add_current(proposed(run, merged))
  drafts:add_notes()
  for _, draft in ipairs(drafts.list) do
    choose(run, Drafts.content(snapshot, draft), {
      session = draft.account.session_id,
      held = draft.held,
      done = draft.done,
      notes = lists.pluck(draft.notes, "id"),
      named = draft.named and lists.pluck(draft.named, "logged"),
      explains = draft.explains,
    }, write.moment(snapshot, { dirty = next(run.staged) ~= nil }))
  end
  drafts:update_logs(run.records)
end

---@param run mjchanged.Attaching
---@param all mjchanged.Account[]
local function choose_waiting(run, all)
  local by_session = attached.by_session(run.records)
  for _, account in ipairs(all) do
    local content = account.ending and accounts.waiting_content(account, by_session[account.session_id] or {})
    if content then
      local record = { session = account.session_id, is_asked = true, held = {} }
      record.done, record.notes = lists.pluck(account.changes, "id"), lists.pluck(account.notes, "id")
      local moment = { serial = write.moment(run.snapshot, {}).serial }
      choose(run, content, record, setmetatable(moment, { __index = account.ending.moment }))
    end
  end
end

---@param snapshot mjchanged.Snapshot
---@param flag string
---@param paths string[]
local function update_index(snapshot, flag, paths)
  if paths[1] then
    local command = { "git", "-C", snapshot.root, "update-index", flag, "-z", "--stdin" }
    failure.check(snapshot.git:capture(command, {}, table.concat(paths, "\0") .. "\0"))
  end
end

---Has the store and the index hold the chosen records, and no other of ours.
---@param run mjchanged.Attaching
local function stage(run)
  local snapshot, paths = run.snapshot, {} ---@type mjchanged.Snapshot, string[]
  update_index(snapshot, "--force-remove", staged_left_over(run))
  for path in pairs(run.left_over) do
    os.remove(snapshot:absolute(path))
  end
  for record, content in pairs(run.texts) do
    local directory = snapshot:absolute(run.store)
    failure.about(quoting.path(run.store), internal.files.publish(directory, record.name, content, true))
    if not record.is_untracked then
      paths[#paths + 1] = record.path
    end
  end
  update_index(snapshot, "--add", paths)
end

---@param snapshot mjchanged.Snapshot
---@param options { all: boolean? }|mjchanged.Locking
---@return string[] paths
return function(snapshot, options)
  -- `git commit PATH` gives its hooks a temporary index. A record that was staged there would be
  -- committed, and then show as deleted. So it comes late instead.
  if (os.getenv("GIT_INDEX_FILE") or ""):find("next%-index%-%d+%.lock$") then
    return {}
  end
  local journal, staged = Journal.open(snapshot, options), holdings.staged(snapshot)
  local _, message = failure.catch(look.at_index, journal, staged)
  if message then
    snapshot.warnings:say("the staged changes cannot be looked at, so a record may lack the newest: %s", message)
  end
  local store, all = stores.writable(snapshot:layout().sessions), accounts.all(journal)
  adopt_released(journal, all, store)
  ---@type mjchanged.Attaching
  local run = {
    journal = journal,
    snapshot = snapshot,
    store = store,
    staged = staged,
    records = attached.read(journal),
    left_over = {},
    chosen = {},
    texts = {},
  }
  find_left_over(run)
  run.may_add = not os.getenv("GIT_INDEX_FILE") or lists.count_keys(staged) > #staged_left_over(run)
  choose_due(run, all)
  if options.all then
    choose_waiting(run, all)
  end
  journal:write("attached", run.records)
  journal:save() -- first, so that no record is ever in the store that the journal does not know

  _, message = failure.catch(stage, run)
  if message then
    snapshot.warnings:say("the records cannot be attached, so they go on waiting: %s", message)
    for record in pairs(run.texts) do
      os.remove(snapshot:absolute(record.path))
      record.place = "lost"
    end
  end
  local by_session = attached.by_session(run.records)
  for _, account in ipairs(all) do
    if account.ending then
      accounts.refresh(journal, account, by_session[account.session_id] or {})
    end
  end
  accounts.sweep(journal, all, run.records)
  return message and {} or lists.pluck(run.chosen, "path")
end
