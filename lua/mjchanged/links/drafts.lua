--- Derives from the journal the records that are due: for the commit that is being made, for earlier
--- ones that ran no hook, and for notes that came after their commits. `attach` writes them, and until
--- then readers are answered from them.
local Candidates = require("mjchanged.links.candidates")
local accounts = require("mjchanged.follow.accounts")
local attached = require("mjchanged.follow.attached")
local change_of = require("mjchanged.work.change")
local each_held = require("mjchanged.links.held")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local late = require("mjchanged.links.late")
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")

---@class mjchanged.RecordDraft
---@field account mjchanged.Account
---@field after table<string, mjchanged.Holding> By path, as the next four are.
---@field before table<string, mjchanged.Holding> Where there was a file.
---@field runs table<string, mjchanged.RecordedRun[]>
---@field is_certain table<string, boolean>
---@field by_hand table<string, boolean>
---@field held table<mjchanged.Order, string>
---@field done mjchanged.Order[] The changes that need not wait once it is published.
---@field notes mjchanged.KeptNote[]
---@field named (mjchanged.NamedCommit|{ logged: string })[]?
---@field explains string[]?

---@class mjchanged.Drafts
---@field list mjchanged.RecordDraft[]
---@field private journal mjchanged.Journal
---@field private accounts mjchanged.Account[]
---@field private records table<string, mjchanged.Attachment[]> By session.
---@field private candidates mjchanged.Candidates
---@field private passed mjchanged.Candidate[] Those that a commit is now seen to leave out.
---@field private settled table<mjchanged.TreeEntry, true> The commits that no record will ever be due for.
local Drafts = {}
Drafts.__index = Drafts

-- A commit that is not in the history is looked for during so many seconds.
local SOUGHT_FOR = 30 * 24 * 60 * 60

---@param journal mjchanged.Journal
---@param all mjchanged.Account[]
---@param records mjchanged.Attachment[] With the place "here" for those that the next commit will have.
---@return mjchanged.Drafts
function Drafts.new(journal, all, records)
  local self = { journal = journal, accounts = all, records = attached.by_session(records), list = {} }
  self.candidates, self.passed, self.settled = Candidates.read(journal, all, self.records), {}, {}
  return setmetatable(self, Drafts)
end

---@param file mjchanged.HeldFile
---@param own table<mjchanged.Order, mjchanged.Candidate> One session's changes.
---@return mjchanged.RecordedRun[]
local function runs_of(file, own)
  local runs, first = {}, 1 ---@type mjchanged.RecordedRun[], integer
  for line = 1, #file.diff.prints // prints.WIDTH do
    local change, following = own[(file.owners[line] or {}).id], own[(file.owners[line + 1] or {}).id]
    if not (change and following and following.uncertain == change.uncertain) then
      if change then
        local run = prints.run(file.diff.prints, first, line - first + 1) --[[@as mjchanged.RecordedRun]]
        runs[#runs + 1], run.uncertain = run, change.uncertain
      end
      first = line + 1
    end
  end
  return runs
end

---A hook manager may have put the unstaged edits aside, so the last look counts as the work tree too.
---@private
---@param file mjchanged.HeldFile
---@return table<mjchanged.Order, true> ids
function Drafts:in_last_look(file)
  local path, tree = file.diff.path, trees.own(file.snapshot).id
  local holding = self.candidates:dirty_in(tree)[path]
  return holding and file:find_in(holding, self.journal:prints(tree, path, holding)) or {}
end

---Adds one session's part of a file to its draft. Of its other changes there, only what is left out waits on.
---@private
---@param draft mjchanged.RecordDraft
---@param file mjchanged.HeldFile
function Drafts:add_file(draft, file)
  local path, own = file.diff.path, {} ---@type string, table<mjchanged.Order, mjchanged.Candidate>
  local looked ---@type table<mjchanged.Order, true>?
  if not draft.after[path] then
    draft.before[path] = file.snapshot.git:side(file.commit.parent, path)
  end
  draft.after[path] = file.diff.holding
  local changes = lists.filter(file.candidates, function(change)
    return change.account == draft.account
  end)
  for _, change in ipairs(changes) do
    local hold, remains = file.held[change], false
    if hold then
      own[change.id], draft.held[change.id], draft.by_hand[path] = change, path, draft.by_hand[path] or change.by_hand
      draft.is_certain[path] = draft.is_certain[path] or (hold ~= "reworked" and not change.uncertain)
    end
    if not hold or hold == "part" then
      looked = looked or self:in_last_look(file)
      remains = change.left_by == file.commit or looked[change.id] or file:is_left_out(change)
    end
    if remains then
      table.insert(file.left_out, change)
    elseif hold or change.tree == file.commit.tree then
      table.insert(draft.done, change.id)
      change.account, change.is_drafted = nil, true
    end
  end
  if next(file.owners) then
    draft.runs[path] = lists.append(draft.runs[path] or {}, runs_of(file, own))
  end
end

---Adds what a commit holds to one draft for each session.
---@private
---@param drafts table<mjchanged.Account, mjchanged.RecordDraft>
---@param commit mjchanged.Proposed
---@param by_path table<string, mjchanged.Candidate[]>
---@return table<mjchanged.RecordDraft, true> drafts Those that it has added to.
function Drafts:take(drafts, commit, by_path)
  local added = {} ---@type table<mjchanged.RecordDraft, true>
  each_held(self.journal.snapshot, by_path, commit, function(file)
    local holders = {} ---@type table<mjchanged.Account, true>
    for change in pairs(file.held) do
      holders[assert(change.account)] = true
    end
    for account in pairs(holders) do
      local draft = drafts[account] or self:add_draft(account)
      drafts[account], added[draft] = draft, true
      self:add_file(draft, file)
    end
    for _, change in ipairs(file.left_out) do
      if not change.is_passed then
        self.passed[#self.passed + 1], change.is_passed = change, true
      end
      change.left_by = commit
    end
  end)
  return added
end

---@private
---@param account mjchanged.Account
---@return mjchanged.RecordDraft
function Drafts:add_draft(account)
  local draft = { account = account, held = {}, done = {}, notes = {} }
  draft.before, draft.after, draft.runs, draft.is_certain, draft.by_hand = {}, {}, {}, {}, {}
  table.insert(self.list, draft)
  return draft
end

---@private
---@param drafts table<mjchanged.Account, mjchanged.RecordDraft>
---@param entry mjchanged.TreeEntry
---@param tree string
---@param tips string[]
---@return boolean is_due Whether a record is due for it, or may be on another branch.
function Drafts:take_made(drafts, entry, tree, tips)
  local snapshot, found = self.journal.snapshot, {} ---@type mjchanged.Snapshot, string[]
  for _, tip in ipairs(tips) do
    lists.append(found, found[1] and {} or late.find_commits(snapshot, entry, tip))
  end
  local is_due = found[1] ~= entry.commit and os.time() - self.journal.time_of(entry.id) < SOUGHT_FOR
  for _, id in ipairs(found) do
    local commit = late.proposed(snapshot, id, tree, entry.is_fetched or id ~= entry.commit)
    local by_path = late.unrecorded(self.candidates.by_path, self.records, entry, commit.after)
    for draft in pairs(self:take(drafts, commit, by_path)) do
      local written = failure.check(snapshot.git:commit_time(id, true))
      draft.named = lists.append(draft.named or {}, { { id = id, author_time = written, logged = entry.commit } })
      is_due = true
    end
  end
  return is_due
end

---Adds the late records of the commits in a history that ran no hook.
---@param tips string[]
function Drafts:add_late(tips)
  local drafts, own = {}, trees.own(self.journal.snapshot).id ---@type table<mjchanged.Account, mjchanged.RecordDraft>, string
  for _, tree in ipairs(text.sorted_keys(self.candidates.logs)) do
    local unseen = tree ~= own and tips[1] and failure.catch(late.unseen, self.journal, self.candidates, tree, tips[1])
    for _, entry in ipairs(lists.append(lists.slice(self.candidates.logs[tree], 1), unseen or {})) do
      if entry.commit and self.candidates:has_older(entry) then
        local is_due, _, code = failure.catch(self.take_made, self, drafts, entry, tree, tips)
        self.settled[entry] = (is_due == false or code == "bad-revision") or nil
      end
    end
  end
end

---Adds the records of the commit that is being made.
---@param commit mjchanged.Proposed
function Drafts:add_current(commit)
  self:take({}, commit, self.candidates.by_path)
end

---Gives the drafts their notes, and adds a record for each note that has come after its commit.
function Drafts:add_notes()
  for _, draft in ipairs(self.list) do
    draft.notes = lists.filter(draft.account.notes, function(note)
      return accounts.paths_of(note, draft.held)[1]
    end)
  end
  for _, account in ipairs(self.accounts) do
    local records = lists.filter(self.records[account.session_id] or {}, function(record)
      return record.place == "here"
    end)
    for _, note in ipairs(account.notes) do
      local unexplained = accounts.unexplained(note, records)
      if unexplained[1] then
        local draft = self:add_draft(account)
        draft.notes, draft.explains = { note }, lists.pluck(unexplained, "name")
        for _, record in ipairs(unexplained) do
          for _, path in ipairs(accounts.paths_of(note, record.held)) do
            draft.after[path], draft.is_certain[path] = holdings.UNKNOWN, true
          end
        end
      end
    end
  end
end

---Brings the trees' logs up to date, once the drafts are among the records.
---@param records mjchanged.Attachment[]
function Drafts:update_logs(records)
  self.candidates:prune_logs(records, self.settled)
  for _, change in ipairs(self.passed) do
    self.journal:log_tree(change.tree, { paths = { change.path }, passed = change.id })
  end
end

---@param snapshot mjchanged.Snapshot
---@param draft mjchanged.RecordDraft
---@return mjchanged.Content
function Drafts.content(snapshot, draft)
  local paths = text.sorted_keys(draft.after)
  local changed = snapshot:classifier():classify(paths)
  if lists.set(lists.pluck(changed.excluded, "mode")).region then -- only then are the files' two sides needed
    changed = snapshot:part(paths, { files_only = true }, function(path)
      return change_of(path, { before = draft.before[path] or "", after = draft.after[path] })
    end)
  end
  local facts = { runs = draft.runs, hand_edited = {}, uncertain = {}, notes = {} } ---@type mjchanged.FollowedFacts
  facts.named, facts.explains = draft.named, draft.explains
  facts.uncertain = lists.filter(changed.files, function(path)
    return not draft.is_certain[path]
  end)
  for _, exclusion in ipairs(changed.excluded) do
    if draft.by_hand[exclusion.path] then
      table.insert(facts.hand_edited, exclusion.path)
    end
  end
  facts.notes = lists.map(draft.notes, function(note)
    return { text = note.text, paths = draft.explains and changed.files or accounts.paths_of(note, draft.held) }
  end)
  return accounts.content(draft.account, changed, facts, lists.pluck(draft.named or {}, "id"))
end

return Drafts
