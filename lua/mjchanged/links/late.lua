--- Finds the commits in a history that may hold waiting changes, as they ran no hook.
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local ranges = require("mjchanged.links.range")
local text = require("mjchanged.util.text")

local late = {}

-- A commit is looked for among so many.
local MOST_COMMITS = 200

---@param snapshot mjchanged.Snapshot
---@param since string?
---@param tip string
---@return string[]
local function newest_between(snapshot, since, tip)
  local all = failure.check(snapshot.git:between(since, tip))
  return lists.slice(all, math.max(#all - MOST_COMMITS, 1))
end

---The commits in a history that a logged one is, or may have become by a rebase, an amend or a squash.
---@param snapshot mjchanged.Snapshot
---@param entry mjchanged.TreeEntry
---@param tip string
---@return string[]
function late.find_commits(snapshot, entry, tip)
  local git, made, path = snapshot.git, assert(entry.commit), entry.paths[1]
  if commits.has(snapshot, tip, made) then
    return { made }
  end
  local written = git:commit_time(made, true)
  return lists.filter(newest_between(snapshot, made, tip), function(other)
    local side = git:side(other, path)
    local is_changed = side ~= git:side(commits.parents(snapshot, other)[1], path)
    return git:commit_time(other, true) == written or (is_changed and side == git:side(made, path))
  end)
end

---Another tree's commits are logged only when it is looked at, and it may be merged and removed before that.
---So this makes an entry for each commit since its last look, where one has changed a path that waits.
---@param journal mjchanged.Journal
---@param candidates mjchanged.Candidates
---@param tree string
---@param tip string
---@return mjchanged.TreeEntry[]
function late.unseen(journal, candidates, tree, tip)
  local snapshot, head = journal.snapshot, journal:last_look(tree).state.head
  local paths = lists.filter(text.sorted_keys(commits.diff(snapshot, head, tip)), function(path)
    return lists.find(candidates.by_path[path] or {}, function(change)
      return change.account and change.tree == tree and not change.is_put_away
    end)
  end)
  local is_logged, entries = {}, {} ---@type table<string, true>, mjchanged.TreeEntry[]
  for _, entry in ipairs(candidates.logs[tree]) do
    is_logged[entry.commit or ""] = true
  end
  for _, id in ipairs(paths[1] and newest_between(snapshot, head, tip) or {}) do
    if not is_logged[id] then
      entries[#entries + 1] = { id = journal:next_order(), commit = id, paths = paths, is_fetched = true }
    end
  end
  return entries
end

---@param snapshot mjchanged.Snapshot
---@param id string
---@param tree string
---@param is_rewritten boolean?
---@return mjchanged.Proposed
function late.proposed(snapshot, id, tree, is_rewritten)
  local after = {} ---@type table<string, mjchanged.Holding>
  for _, change in ipairs(ranges.changes_of(snapshot, id)) do
    after[change.path] = change.after or ""
  end
  local parent = commits.parents(snapshot, id)[1]
  return {
    parent = parent,
    after = after,
    tree = tree,
    is_rewritten = is_rewritten,
    is_gone = commits.gone_from(snapshot, id),
  }
end

---The changes that a commit may hold: the older ones, less those that it has a record for.
---@param by_path table<string, mjchanged.Candidate[]>
---@param records table<string, mjchanged.Attachment[]> By session.
---@param entry mjchanged.TreeEntry
---@param after table<string, mjchanged.Holding>
---@return table<string, mjchanged.Candidate[]>
function late.unrecorded(by_path, records, entry, after)
  local recorded, older = {}, {} ---@type table<string, mjchanged.Order>, table<string, mjchanged.Candidate[]>
  for session, own in pairs(records) do
    for _, record in ipairs(own) do
      local names_it = record.named and lists.set(record.named)[entry.commit] and record.place == "here"
      if names_it or (after[record.path] and not (record.named or record.explains)) then
        recorded[session] = record.id
      end
    end
  end
  for path, changes in pairs(by_path) do
    older[path] = lists.filter(changes, function(change)
      local is_recorded = change.account and text.before(change.id, recorded[change.account.session_id] or "")
      return text.before(change.id, entry.id) and not is_recorded
    end)
  end
  return older
end

return late
