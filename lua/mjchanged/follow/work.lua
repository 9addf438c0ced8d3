--- What a followed session has done, from its log.
local credit = require("mjchanged.follow.credit")
local failure = require("mjchanged.util.failure")
local left = require("mjchanged.records.left")
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local text = require("mjchanged.util.text")
local tree_state = require("mjchanged.follow.tree_state")
local work = require("mjchanged.work.rule")

---All the changes to one path that went to the session.
---@class mjchanged.Trail: mjchanged.Work
---@field is_unbroken boolean? There are several, and each began where the one before it ended.
---@field by_hand boolean?
---@field is_certain boolean?
---@field is_committed boolean? It was last changed in a commit.
---@field has_changes boolean?

---@class mjchanged.OwnChange: mjchanged.KeptChange
---@field tree string
---@field path string
---@field by_hand boolean?

---It is about the session's changes from `first` up to its own place in the journal.
---@class mjchanged.KeptNote
---@field id mjchanged.Order
---@field first mjchanged.Order? Absent from a handover, which is about all of them.
---@field text string

---@class mjchanged.TreeWork
---@field paths table<string, mjchanged.Trail>
---@field changes mjchanged.OwnChange[]
---@field others table<string, true>
---@field with_lines table<string, mjchanged.OwnChange[]> Those of them that have lines, by path.
---@field kept table<string, boolean> Where a commit or the index has had a change of the session's.

---@class mjchanged.SessionWork
---@field trees table<string, mjchanged.TreeWork>
---@field commits string[] Its own, oldest first.
---@field notes mjchanged.KeptNote[] Oldest first.

---What later lines of a log say of earlier ones.
---@class mjchanged.Hindsight
---@field lingered table<integer, true>
---@field disowned table<string, true> By the step's id and the path, joined.

---@param tree mjchanged.TreeWork
---@param change mjchanged.Credited
---@param is_certain boolean?
---@return mjchanged.Trail
local function extend_trail(tree, change, is_certain)
  local trail = tree.paths[change.path]
  if trail then
    trail.is_unbroken = trail.is_unbroken ~= false and trail.after == change.before
  else
    trail = { before = change.before }
  end
  trail.after, trail.by_hand = change.after, trail.by_hand or change.by_hand
  trail.is_certain, trail.is_committed = trail.is_certain or is_certain, nil
  tree.paths[change.path] = trail
  return trail
end

---Git never saw the old name of a file that the session made and has moved, so its lines take the new one.
---@param tree mjchanged.TreeWork
---@param move mjchanged.OwnChange
---@param step mjchanged.Order
local function move_lines(tree, move, step)
  local is_made = tree.paths[move.from] and tree.paths[move.from].before == "" and not tree.kept[move.from]
  for _, change in ipairs(tree.with_lines[is_made and move.from or ""] or {}) do
    if change.path == move.from and text.before(change.id, step) then
      change.path = move.path
      lists.add_under(tree.with_lines, move.path, change)
    end
  end
end

---@param tree mjchanged.TreeWork
---@param entry mjchanged.LogEntry With an id.
---@param change mjchanged.Credited
---@param is_certain boolean
local function add_change(tree, entry, change, is_certain)
  local changes = change.changes
  if not changes then
    local id = entry.id .. text.digest(change.path)
    changes = { { id = id, left = change.after and left.word(change.after) } }
  end
  local trail = extend_trail(tree, change, is_certain and not (changes[1] and changes[1].uncertain))
  for _, kept in ipairs(changes) do
    ---@cast kept mjchanged.OwnChange
    kept.tree, kept.path, kept.by_hand = entry.tree, change.path, change.by_hand
    kept.uncertain = kept.uncertain or not is_certain or nil
    tree.changes[#tree.changes + 1], trail.has_changes = kept, true
    if kept.lines then
      lists.add_under(tree.with_lines, change.path, kept)
    elseif kept.from then
      move_lines(tree, kept, entry.id)
    end
  end
end

---@param tree mjchanged.TreeWork
---@param entry mjchanged.LogEntry
---@param hindsight mjchanged.Hindsight
local function add_step(tree, entry, hindsight)
  for _, path in ipairs(entry.kept or {}) do
    local trail = tree.paths[path]
    tree.kept[path] = tree.kept[path] or trail and trail.after ~= trail.before
  end
  for i, change in ipairs(entry.own or {}) do
    entry.own[i] = nil -- there may be very many
    if hindsight.disowned[entry.id .. change.path] then
      tree.others[change.path] = true
    else
      add_change(tree, entry, change, credit.is_certain(change, hindsight.lingered))
    end
  end
  for _, change in ipairs(entry.missed or {}) do
    tree.others[change.path] = true
  end
  for old, new in pairs(entry.renamed or {}) do
    if tree.paths[old] then
      extend_trail(tree, { path = new, before = "", calls = {} }, tree.paths[old].is_certain)
    end
  end
  for _, path in ipairs(entry.others or {}) do
    tree.others[path] = true
  end
  for _, commit in ipairs(entry.commits or {}) do
    for _, path in ipairs(commit.paths) do
      tree.kept[path] = true
      if tree.paths[path] then
        tree.paths[path].is_committed = true
      end
    end
  end
end

---Drops what was taken back.
---@param tree mjchanged.TreeWork
local function conclude(tree)
  for path, trail in pairs(tree.paths) do
    tree.others[path] = nil
    if trail.is_unbroken and trail.after == trail.before and not tree.kept[path] then
      tree.paths[path] = nil
    end
  end
  tree.changes = lists.filter(tree.changes, function(change)
    return tree.paths[change.path]
  end)
end

---@param entries mjchanged.LogEntry[]
---@return mjchanged.Hindsight
local function find_hindsight(entries)
  local hindsight = { lingered = {}, disowned = {} } ---@type mjchanged.Hindsight
  for _, entry in ipairs(entries) do
    for _, call in ipairs(entry.lingered or {}) do
      hindsight.lingered[call] = true
    end
    for _, change in ipairs(entry.disowned or {}) do
      hindsight.disowned[change.step .. change.path] = true
    end
  end
  return hindsight
end

---In place of a damaged log: all that is dirty, or was committed since the session came to the tree.
---@param journal mjchanged.Journal
---@param id string
---@param found mjchanged.TreeState
---@param tree mjchanged.TreeWork
local function add_everything(journal, id, found, tree)
  local snapshot = look.open(journal, id)
  local step = snapshot and work.between(snapshot, found, tree_state.take(snapshot, nil, "").state)
  for path, change in pairs(step and step.paths or {}) do
    if not tree.paths[path] then
      local credited = { path = path, before = change.before, after = change.after, calls = {} }
      add_change(tree, { id = "", tree = id }, credited, false)
    end
    tree.others[path] = nil
  end
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@return mjchanged.SessionWork
return function(journal, session)
  local done = { trees = {}, commits = {}, notes = {} } ---@type mjchanged.SessionWork
  ---@param id string
  ---@return mjchanged.TreeWork
  local function tree_of(id)
    done.trees[id] = done.trees[id] or { paths = {}, changes = {}, with_lines = {}, others = {}, kept = {} }
    return done.trees[id]
  end

  local entries, is_damaged = journal:read_log(session)
  local hindsight, is_listed = find_hindsight(entries), {} ---@type mjchanged.Hindsight, table<string, true>
  for number, entry in ipairs(entries) do
    entry.id = entry.id or ("%023d"):format(number + (entry.handover and 2 or 0)) -- the first format has none, and logs a step after its handover
    if entry.tree then
      add_step(tree_of(entry.tree), entry, hindsight)
    end
    for _, commit in ipairs(entry.commits or {}) do
      if not is_listed[commit.id] then -- an event that died leaves its step twice
        is_listed[commit.id], done.commits[#done.commits + 1] = true, commit.id
      end
    end
    local note, last = entry.handover and entry.handover:match("^.*[^ \t\n]"), done.notes[#done.notes] or {}
    if note and (note ~= last.text or text.before(last.id, entry.turn or "")) then -- a later turn may say the same
      table.insert(done.notes, { id = entry.id, first = entry.turn, text = note })
    end
  end
  for _, tree in pairs(done.trees) do
    conclude(tree)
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
