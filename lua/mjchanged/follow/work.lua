--- What a followed session has done, from its log.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local tree_state = require("mjchanged.follow.tree_state")
local work = require("mjchanged.work.rule")

---All the changes to one path that went to the session.
---@class mjchanged.Trail: mjchanged.Work
---@field is_unbroken boolean? There are several, and each began where the one before it ended.
---@field calls integer[]
---@field by_hand boolean?
---@field is_certain boolean?

---@class mjchanged.TreeWork
---@field paths table<string, mjchanged.Trail>
---@field others table<string, true>
---@field kept table<string, boolean> Where a commit or the index has had a change of the session's.

---@class mjchanged.SessionWork
---@field trees table<string, mjchanged.TreeWork>
---@field commits string[] Its own, oldest first.
---@field handover string?

---@param tree mjchanged.TreeWork
---@param change mjchanged.Credited
local function add_change(tree, change)
  local trail = tree.paths[change.path]
  if trail then
    trail.is_unbroken = trail.is_unbroken ~= false and trail.after == change.before
  else
    trail = { before = change.before, calls = {} }
  end
  trail.after, trail.by_hand = change.after, trail.by_hand or change.by_hand
  tree.paths[change.path] = trail
  lists.append(trail.calls, change.calls)
end

---@param tree mjchanged.TreeWork
---@param entry mjchanged.LogEntry
local function add_step(tree, entry)
  for _, path in ipairs(entry.kept or {}) do
    local trail = tree.paths[path]
    tree.kept[path] = tree.kept[path] or trail and trail.after ~= trail.before
  end
  for _, change in ipairs(entry.own or {}) do
    add_change(tree, change)
  end
  for _, change in ipairs(entry.missed or {}) do
    tree.others[change.path] = true
  end
  for old, new in pairs(entry.renamed or {}) do
    if tree.paths[old] then
      add_change(tree, { path = new, before = "", calls = tree.paths[old].calls })
    end
  end
  for _, path in ipairs(entry.others or {}) do
    tree.others[path] = true
  end
  for _, commit in ipairs(entry.commits or {}) do
    for _, path in ipairs(commit.paths) do
      tree.kept[path] = true
    end
  end
end

---Drops what was taken back, and settles what is certain.
---@param tree mjchanged.TreeWork
---@param lingered table<integer, true>
local function conclude(tree, lingered)
  for path, trail in pairs(tree.paths) do
    tree.others[path] = nil
    for _, call in ipairs(trail.calls) do
      trail.is_certain = trail.is_certain or not lingered[call]
    end
    if trail.is_unbroken and trail.after == trail.before and not tree.kept[path] then
      tree.paths[path] = nil
    end
  end
end

---In place of a damaged log: all that is dirty, or was committed since the session came to the tree.
---@param journal mjchanged.Journal
---@param id string
---@param found mjchanged.TreeState
---@param tree mjchanged.TreeWork
local function add_everything(journal, id, found, tree)
  local snapshot = look.open(journal, id)
  local step = snapshot and work.between(snapshot, found, tree_state.take(snapshot).state)
  for path, change in pairs(step and step.paths or {}) do
    tree.paths[path] = tree.paths[path] or { before = change.before, after = change.after, calls = {} }
    tree.others[path] = nil
  end
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@return mjchanged.SessionWork
return function(journal, session)
  local done, lingered = { trees = {}, commits = {} }, {} ---@type mjchanged.SessionWork, table<integer, true>
  ---@param id string
  ---@return mjchanged.TreeWork
  local function tree_of(id)
    done.trees[id] = done.trees[id] or { paths = {}, others = {}, kept = {} }
    return done.trees[id]
  end

  local entries, is_damaged = journal:read_log(session)
  local is_listed = {} ---@type table<string, true>
  for _, entry in ipairs(entries) do
    if entry.tree then
      add_step(tree_of(entry.tree), entry)
    end
    for _, commit in ipairs(entry.commits or {}) do
      if not is_listed[commit.id] then -- an event that died leaves its step twice
        is_listed[commit.id], done.commits[#done.commits + 1] = true, commit.id
      end
    end
    for _, call in ipairs(entry.lingered or {}) do
      lingered[call] = true
    end
    done.handover = entry.handover or done.handover
  end
  for _, tree in pairs(done.trees) do
    conclude(tree, lingered)
  end
  if is_damaged or session.is_damaged then
    local message = "the journal of the session '%s' is damaged, so all that has changed is named, as uncertain"
    journal.snapshot.warnings:say(message, session.key)
    for id, found in pairs(session.trees) do
      failure.catch(add_everything, journal, id, found, tree_of(id))
    end
  end
  return done
end
