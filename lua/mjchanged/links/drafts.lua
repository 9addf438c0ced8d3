--- Derives from the journal the records that are due: for the commit that is being made, for earlier
--- ones that ran no hook, and for notes that came after their commits. `attach` writes them, and until
--- then readers are answered from them.
local accounts = require("mjchanged.follow.accounts")
local attached = require("mjchanged.follow.attached")
local change_of = require("mjchanged.work.change")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local held = require("mjchanged.links.held")
local history = require("mjchanged")._internal.history
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local ranges = require("mjchanged.links.range")
local resting = require("mjchanged.follow.resting")
local text = require("mjchanged.util.text")

---@class mjchanged.DraftPath: mjchanged.Work
---@field is_certain boolean?
---@field by_hand boolean?
---@field runs mjchanged.RecordedRun[]

---@class mjchanged.RecordDraft
---@field account mjchanged.Account
---@field paths table<string, mjchanged.DraftPath>
---@field held table<mjchanged.Order, string>
---@field passed table<string, mjchanged.Candidate[]> All of the session's changes to those paths.
---@field notes mjchanged.KeptNote[]
---@field named (mjchanged.NamedCommit|{ entry: mjchanged.Order })[]?
---@field explains string[]?

---@class mjchanged.Drafts
---@field list mjchanged.RecordDraft[]
---@field logs table<string, mjchanged.TreeEntry[]> By tree.
---@field settled table<mjchanged.TreeEntry, true> The commits that no record will ever be due for.
---@field private journal mjchanged.Journal
---@field private accounts mjchanged.Account[]
---@field private records table<string, mjchanged.Attachment[]> By session.
---@field private by_path table<string, mjchanged.Candidate[]>
local Drafts = {}
Drafts.__index = Drafts

-- A commit that was rewritten is looked for among so many, for so many seconds.
local MOST_REWRITTEN, SOUGHT_FOR = 200, 30 * 24 * 60 * 60

-- After so many seconds, a person's changes are kept only while their files are dirty.
local PERSONS_KEPT_FOR = 24 * 60 * 60

---@private
---@param change mjchanged.KeptChange
---@param fields table
function Drafts:add_candidate(change, fields)
  local candidate = setmetatable(fields, { __index = change }) ---@type mjchanged.Candidate
  candidate.before, candidate.lines, candidate.after, candidate.at =
    change.before, change.lines, change.after, math.tointeger(change.at)
  self.by_path[candidate.path] = self.by_path[candidate.path] or {}
  table.insert(self.by_path[candidate.path], candidate)
end

---@param journal mjchanged.Journal
---@param all mjchanged.Account[]
---@param records mjchanged.Attachment[] With the place "here" for those that the next commit will have.
---@return mjchanged.Drafts
function Drafts.new(journal, all, records)
  local self = { journal = journal, accounts = all, records = attached.by_session(records), by_path = {} }
  self.list, self.logs, self.settled = {}, {}, {}
  setmetatable(self, Drafts)
  local discarded = {} ---@type table<string, mjchanged.Order>
  for _, tree in ipairs(journal:stems("look")) do
    self.logs[tree] = journal:read(tree .. ".log")
    for _, entry in ipairs(self.logs[tree]) do
      for path, changes in pairs(entry.changes or {}) do
        for _, change in ipairs(changes) do
          self:add_candidate(change, { path = path, tree = tree })
        end
      end
      for _, path in ipairs(entry.is_discard and entry.paths or {}) do
        discarded[tree .. "/" .. path] = entry.id
      end
    end
  end
  for _, account in ipairs(all) do
    local own, is_spent = self.records[account.session_id] or {}, {} ---@type mjchanged.Attachment[], table<mjchanged.Order, any>
    for _, record in ipairs(own) do
      for _, id in ipairs(record.place == "here" and record.done or {}) do
        is_spent[id] = is_spent[id] or record.held[id]
      end
    end
    local is_done = attached.done(own)
    for _, change in ipairs(account.changes) do
      local was_discarded = text.before(change.id, discarded[change.tree .. "/" .. change.path] or "")
      local needs_lines = is_done[change.id] or was_discarded
      self:add_candidate(change, { account = not is_spent[change.id] and account or nil, needs_lines = needs_lines })
    end
  end
  return self
end

---@param file mjchanged.HeldFile
---@param own table<mjchanged.Order, mjchanged.Candidate> One session's changes.
---@return mjchanged.RecordedRun[]
local function runs_of(file, own)
  local runs, first = {}, 1 ---@type mjchanged.RecordedRun[], integer
  for line = 1, next(file.owners) and #file.prints // prints.WIDTH or 0 do
    local change, following = own[file.owners[line]], own[file.owners[line + 1]]
    if change and not (following and following.uncertain == change.uncertain) then
      local run = prints.run(file.prints, first, line - first + 1) --[[@as mjchanged.RecordedRun]]
      runs[#runs + 1], run.uncertain = run, change.uncertain
    end
    if not (change and following and following.uncertain == change.uncertain) then
      first = line + 1
    end
  end
  return runs
end

---Adds what a commit holds to one draft for each session.
---@private
---@param drafts table<mjchanged.Account, mjchanged.RecordDraft>
---@param commit mjchanged.Proposed
---@param by_path table<string, mjchanged.Candidate[]>
---@return table<mjchanged.RecordDraft, true> drafts Those that it has added to.
function Drafts:take(drafts, commit, by_path)
  local added = {} ---@type table<mjchanged.RecordDraft, true>
  for path, file in pairs(held.find(self.journal.snapshot, by_path, commit)) do
    local sides, own = commit.sides[path], {} ---@type mjchanged.Work, table<mjchanged.RecordDraft, table>
    for change, how in pairs(file.held) do
      local account = change.account --[[@as mjchanged.Account]]
      if not drafts[account] then
        drafts[account] = { account = account, paths = {}, held = {}, passed = {}, notes = {} }
        table.insert(self.list, drafts[account])
      end
      local draft = drafts[account]
      local listed = draft.paths[path] or { before = sides.before, runs = {} }
      listed.after, listed.by_hand = sides.after, listed.by_hand or change.by_hand
      listed.is_certain = listed.is_certain or (how == "surely" and not change.uncertain)
      draft.paths[path], draft.held[change.id], own[draft] = listed, path, own[draft] or {}
      own[draft][change.id], change.needs_lines, change.is_reworked = change, true, how == "reworked"
    end
    for draft, changes in pairs(own) do
      lists.append(draft.paths[path].runs, runs_of(file, changes))
      added[draft] = true
      draft.passed[path] = lists.filter(file.candidates, function(change)
        return change.account == draft.account
      end)
    end
  end
  return added
end

---The commits in a history that a logged one is, or may have become by a rebase, an amend or a squash.
---@param snapshot mjchanged.Snapshot
---@param entry mjchanged.TreeEntry
---@param tip string
---@return string[]
local function find_commits(snapshot, entry, tip)
  local git, made = snapshot.git, entry.commit --[[@as string]]
  if commits.has(snapshot, tip, made) then
    return { made }
  end
  local written, since = history.commit_time(git, made, true), failure.check(history.between(git, made, tip))
  local path = entry.paths[1]
  return lists.filter(table.move(since, math.max(#since - MOST_REWRITTEN, 1), #since, 1, {}), function(other)
    local side = history.side(git, other, path)
    return history.commit_time(git, other, true) == written
      or (
        side == history.side(git, made, path) and side ~= history.side(git, commits.parents(snapshot, other)[1], path)
      )
  end)
end

---The changes that a commit may hold: the older ones, less those that it has a record for.
---@private
---@param entry mjchanged.TreeEntry
---@param sides table<string, mjchanged.Work>
---@return table<string, mjchanged.Candidate[]>
function Drafts:older_than(entry, sides)
  local recorded, by_path = {}, {} ---@type table<string, mjchanged.Order>, table<string, mjchanged.Candidate[]>
  for session, records in pairs(self.records) do
    for _, record in ipairs(records) do
      local is_its = record.named and lists.set(record.named)[entry.id] and record.place == "here"
      recorded[session] = (is_its or sides[record.path] and not (record.named or record.explains)) and record.id
        or recorded[session]
    end
  end
  for path, changes in pairs(self.by_path) do
    by_path[path] = lists.filter(changes, function(change)
      local is_recorded = change.account and text.before(change.id, recorded[change.account.session_id] or "")
      return text.before(change.id, entry.id) and not is_recorded
    end)
  end
  return by_path
end

---Whether a session changed any of an entry's paths before it, in a way that is not yet published.
---@private
---@param entry mjchanged.TreeEntry
---@return boolean
function Drafts:has_older_changes(entry)
  for _, path in ipairs(entry.paths) do
    for _, change in ipairs(self.by_path[path] or {}) do
      if change.account and text.before(change.id, entry.id) then
        return true
      end
    end
  end
  return false
end

---@private
---@param drafts table<mjchanged.Account, mjchanged.RecordDraft>
---@param entry mjchanged.TreeEntry
---@param tree string?
---@param tips string[]
---@return boolean is_due Whether a record is due for it, or may be on another branch.
function Drafts:take_made(drafts, entry, tree, tips)
  local snapshot = self.journal.snapshot
  if not self:has_older_changes(entry) then
    return false
  end
  local found = {} ---@type string[]
  for _, tip in ipairs(tips) do
    found = found[1] and found or find_commits(snapshot, entry, tip)
  end
  local is_due = found[1] ~= entry.commit and os.time() - self.journal.time_of(entry.id) < SOUGHT_FOR
  for _, id in ipairs(found) do
    local commit = { sides = {}, tree = id == entry.commit and tree or nil, id = entry.id } ---@type mjchanged.Proposed
    for _, change in ipairs(ranges.changes_of(snapshot, id)) do
      commit.sides[change.path] = { before = change.before or "", after = change.after or "" }
    end
    ---@param path string
    ---@return boolean
    function commit.is_gone(path)
      return not history.side(snapshot.git, id, path)
    end
    local named =
      { id = id, author_time = failure.check(history.commit_time(snapshot.git, id, true)), entry = entry.id }
    for draft in pairs(self:take(drafts, commit, self:older_than(entry, commit.sides))) do
      draft.named, is_due = lists.append(draft.named or {}, { named }), true
    end
  end
  return is_due
end

---Adds the late records of the commits in a history that ran no hook.
---@param tips string[]
function Drafts:add_late(tips)
  local drafts = {} ---@type table<mjchanged.Account, mjchanged.RecordDraft>
  for _, tree in ipairs(text.sorted_keys(self.logs)) do
    for _, entry in ipairs(self.logs[tree]) do
      if entry.commit then
        local is_due, _, code =
          failure.catch(self.take_made, self, drafts, entry, not entry.is_fetched and tree or nil, tips)
        self.settled[entry] = (is_due == false or code == "bad-revision") or nil
      end
    end
  end
end

---Adds the records of the commit that is being made.
---@param commit mjchanged.Proposed
function Drafts:add_current(commit)
  self:take({}, commit, self.by_path)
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
      local draft = { account = account, paths = {}, held = {}, passed = {}, notes = { note }, explains = {} }
      for i, record in ipairs(accounts.unexplained(note, records)) do
        draft.explains[i] = record.name
        for _, path in ipairs(accounts.paths_of(note, record.held)) do
          draft.paths[path] = { before = "", runs = {}, is_certain = true }
        end
      end
      if draft.explains[1] then
        table.insert(self.list, draft)
      end
    end
  end
end

---The changes that need not wait once a draft is published: all of its session's to its paths, but for those
---that are left in the work tree or a stash, or are later than the commits that it is late for.
---@param draft mjchanged.RecordDraft
---@param tree string
---@param last mjchanged.Look?
---@return mjchanged.Order[]
function Drafts:done_by(draft, tree, last)
  local done, snapshot = {}, self.journal.snapshot ---@type mjchanged.Order[], mjchanged.Snapshot
  for path, changes in pairs(draft.passed) do
    local after, looked = draft.paths[path].after or "", last and last.state.held[path]
    local is_plain = #changes == 1 and draft.held[changes[1].id] and not changes[1].lines
    local seen = not is_plain
      and looked
      and looked ~= after
      and { holding = looked, prints = self.journal:prints(tree, path, looked) }
    local is_left_out = not is_plain
      and held.left_out(snapshot, path, after, prints.of_holding(snapshot, after), seen or nil)
    for _, change in ipairs(changes) do
      local is_whole_held = draft.held[change.id] and (change.is_reworked or (change.lines or "") == "")
      local is_from_here = draft.held[change.id] or change.tree == tree or draft.named
      if is_whole_held or (is_from_here and not (is_left_out and is_left_out(change))) then
        done[#done + 1] = change.id
      end
    end
  end
  return done
end

---Takes out of the trees' logs what no record can need any more.
---@param records mjchanged.Attachment[]
function Drafts:prune_logs(records)
  local is_named = {} ---@type table<mjchanged.Order, true>
  for _, record in ipairs(records) do
    for _, id in ipairs(record.named or {}) do
      is_named[id] = true
    end
  end
  for tree, entries in pairs(self.logs) do
    local dirty ---@type table<string, mjchanged.Holding>?
    local kept = lists.filter(entries, function(entry)
      if entry.changes and os.time() - self.journal.time_of(entry.id) > PERSONS_KEPT_FOR then
        dirty = dirty or (resting.load(self.journal, tree) or { state = { held = {} } }).state.held
        return lists.find(text.sorted_keys(entry.changes), function(path)
          return dirty[path]
        end)
      end
      return entry.changes or is_named[entry.id] or (not self.settled[entry] and self:has_older_changes(entry))
    end)
    if #kept < #entries then
      self.journal:write(tree .. ".log", kept)
    end
  end
end

---@param snapshot mjchanged.Snapshot
---@param draft mjchanged.RecordDraft
---@return mjchanged.Content
function Drafts.content(snapshot, draft)
  local changed = snapshot:classifier():classify(text.sorted_keys(draft.paths))
  if lists.find(changed.excluded, function(rule)
    return rule.mode == "region"
  end) then -- only then are the files' two sides needed
    changed = snapshot:part(
      lists.map(text.sorted_keys(draft.paths), function(path)
        return change_of(path, draft.paths[path])
      end),
      { files_only = true }
    )
  end
  local facts = { runs = {}, hand_edited = {}, named = draft.named, explains = draft.explains }
  facts.uncertain = lists.filter(changed.files, function(path)
    return not draft.paths[path].is_certain
  end)
  for _, exclusion in ipairs(changed.excluded) do
    if draft.paths[exclusion.path].by_hand then
      table.insert(facts.hand_edited, exclusion.path)
    end
  end
  for path, listed in pairs(draft.paths) do
    facts.runs[path] = listed.runs
  end
  facts.notes = lists.map(draft.notes, function(note)
    return { text = note.text, paths = draft.explains and changed.files or accounts.paths_of(note, draft.held) }
  end)
  return accounts.content(draft.account, changed, facts, lists.pluck(draft.named or {}, "id"))
end

return Drafts
