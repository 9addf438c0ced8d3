--- The journal's changes that a commit may hold, by path, with what the trees' logs say of them.
local attached = require("mjchanged.follow.attached")
local lists = require("mjchanged.util.lists")
local resting = require("mjchanged.follow.resting")
local text = require("mjchanged.util.text")

---@class mjchanged.Candidate: mjchanged.OwnChange
---@field account mjchanged.Account? Absent from one that only keeps others from its lines: a person's, or one that is published.
---@field is_drafted boolean? It has lost its account to a record that is yet to be written.
---@field is_put_away boolean? It was thrown away, or another branch has it. Only its lines can show that a commit holds it.
---@field is_passed boolean? A commit has left it out, so a change in its place is not taken for a reworking of it.
---@field left_by mjchanged.Proposed? The commit that is found to leave it out, perhaps under its file's new name.

---@class mjchanged.Candidates
---@field by_path table<string, mjchanged.Candidate[]>
---@field logs table<string, mjchanged.TreeEntry[]> By tree.
---@field journal mjchanged.Journal
---@field private dirty table<string, table<string, mjchanged.Holding>>
local Candidates = {}
Candidates.__index = Candidates

-- After so many seconds, a person's changes are kept only while their files are dirty.
local PERSONS_KEPT_FOR = 24 * 60 * 60

---@private
---@param change mjchanged.Candidate
function Candidates:add(change)
  lists.add_under(self.by_path, change.path, change)
end

---@param records mjchanged.Attachment[]
---@return table<mjchanged.Order, any> is_spent For the changes that HEAD's history has.
local function find_spent(records)
  local is_spent = {} ---@type table<mjchanged.Order, any>
  for _, record in ipairs(records) do
    for _, id in ipairs(record.place == "here" and record.done or {}) do
      is_spent[id] = is_spent[id] or record.held[id]
    end
  end
  return is_spent
end

---@param journal mjchanged.Journal
---@param all mjchanged.Account[] Their changes become the candidates, so they cannot be stored afterwards.
---@param records table<string, mjchanged.Attachment[]> By session.
---@return mjchanged.Candidates
function Candidates.read(journal, all, records)
  local self = setmetatable({ journal = journal, by_path = {}, logs = {}, dirty = {} }, Candidates)
  local discarded, is_passed = {}, {} ---@type table<string, mjchanged.Order>, table<mjchanged.Order, true>
  for _, tree in ipairs(journal:stems("look")) do
    self.logs[tree] = journal:read(tree .. ".log")
    for _, entry in ipairs(self.logs[tree]) do
      for path, changes in pairs(entry.changes or {}) do
        for _, change in ipairs(changes) do
          ---@cast change mjchanged.Candidate
          change.tree, change.path = tree, path
          self:add(change)
        end
      end
      for _, path in ipairs(entry.is_discard and entry.paths or {}) do
        discarded[tree .. "/" .. path] = entry.id
      end
      is_passed[entry.passed or ""] = true
    end
  end
  for _, account in ipairs(all) do
    local own = records[account.session_id] or {}
    local is_spent, is_done = find_spent(own), attached.done(own)
    for _, change in ipairs(account.changes) do
      ---@cast change mjchanged.Candidate
      local discard = discarded[change.tree .. "/" .. change.path]
      change.account, change.is_passed = not is_spent[change.id] and account or nil, is_passed[change.id]
      change.is_put_away = is_done[change.id] or discard and text.before(change.id, discard)
      self:add(change)
    end
  end
  return self
end

---Whether a session changed any of an entry's paths before it, in a way that is not yet published.
---@param entry mjchanged.TreeEntry
---@return boolean
function Candidates:has_older(entry)
  for _, path in ipairs(entry.paths) do
    for _, change in ipairs(self.by_path[path] or {}) do
      if (change.account or change.is_drafted) and text.before(change.id, entry.id) then
        return true
      end
    end
  end
  return false
end

---What a tree's dirty paths held at its last look.
---@param tree string
---@return table<string, mjchanged.Holding>
function Candidates:dirty_in(tree)
  if not self.dirty[tree] then
    local last = resting.load(self.journal, tree)
    self.dirty[tree] = last and last.state.held or {}
  end
  return self.dirty[tree]
end

---Takes out of the trees' logs what no record can need any more.
---@param records mjchanged.Attachment[]
---@param settled table<mjchanged.TreeEntry, true> The commits that no record will ever be due for.
function Candidates:prune_logs(records, settled)
  local named = {} ---@type string[]
  for _, record in ipairs(records) do
    lists.append(named, record.named or {})
  end
  local is_named = lists.set(named)
  for tree, entries in pairs(self.logs) do
    local kept = lists.filter(entries, function(entry)
      if entry.changes and os.time() - self.journal.time_of(entry.id) > PERSONS_KEPT_FOR then
        return lists.find(text.sorted_keys(entry.changes), function(path)
          return self:dirty_in(tree)[path]
        end)
      end
      return entry.changes or is_named[entry.commit] or (not settled[entry] and self:has_older(entry))
    end)
    if #kept < #entries then
      self.journal:write(tree .. ".log", kept)
    end
  end
end

return Candidates
