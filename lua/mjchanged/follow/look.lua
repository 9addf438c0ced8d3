--- Looks at a work tree, and gives the step since the last look to the sessions that are in it.
local Finder = require("mjchanged.follow.changes")
local credit = require("mjchanged.follow.credit")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local lists = require("mjchanged.util.lists")
local reflog = require("mjchanged.work.reflog")
local stashes = require("mjchanged.work.stashes")
local take_handovers = require("mjchanged.follow.handovers")
local tree_state = require("mjchanged.follow.tree_state")
local trees = require("mjchanged.follow.trees")
local work = require("mjchanged.work.rule")

local look = {}

---When the oldest of these sessions' calls in a tree began, if one is running.
---@param sessions mjchanged.Followed[]
---@param tree string
---@return integer?
local function calls_began(sessions, tree)
  local began ---@type integer?
  for _, session in ipairs(sessions) do
    if session.background[tree] then
      began = math.min(began or math.huge, session.last_event)
    end
    for _, call in ipairs(session.calls) do
      began = call.trees[tree] and math.min(began or math.huge, call.started) or began
    end
  end
  return began
end

---The paths whose earlier changes cannot just be taken back, as a commit, a stash or the index has them.
---@param step mjchanged.Step
---@param staged table<string, mjchanged.Holding>
---@return string[]
local function find_kept(step, staged)
  local kept = lists.filter(step.others, function(path)
    return step.edited[path]
  end)
  for path, change in pairs(step.paths) do
    if staged[path] == change.before or step.stashed[path] then
      kept[#kept + 1] = path
    end
  end
  return kept
end

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot
---@param present mjchanged.Followed[]
---@param step mjchanged.Step
---@param found { id: mjchanged.Order, changes: table<string, mjchanged.KeptChange[]>, staged: table<string, mjchanged.Holding> }
---@return table<string, true> paths Those that went to a session.
local function log_step(journal, snapshot, present, step, found)
  local credited = {} ---@type table<string, true>
  if not (next(step.paths) or step.others[1] or step.commits[1]) then
    return credited
  end
  local tree = trees.own(snapshot)
  local entries, kept = credit.share(present, tree, step, found.changes), find_kept(step, found.staged)
  for session, entry in pairs(entries) do
    entry.id, entry.kept = found.id, kept
    for _, change in ipairs(entry.own) do
      credited[change.path], session.home = true, tree.id
      journal:touch(session)
    end
    journal:log(session, entry)
  end
  require("mjchanged.follow.changed_paths").update(journal, snapshot, tree.id, step, entries)
  return credited
end

---A person's lines are kept too, so that no session gets them for looking like its own.
---@param journal mjchanged.Journal
---@param tree string
---@param changes table<string, mjchanged.KeptChange[]>
---@param credited table<string, true>
local function log_persons(journal, tree, changes, credited)
  local persons = {} ---@type table<string, mjchanged.KeptChange[]>
  for path, all in pairs(changes) do
    local with_lines = lists.filter(credited[path] and {} or all, function(change)
      return (change.lines or "") ~= ""
    end)
    persons[path] = with_lines[1] and with_lines
  end
  if next(persons) then
    journal:append(tree .. ".log", { id = journal:next_order(), changes = persons })
  end
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param tree string
---@param found mjchanged.TreeState
local function enter(journal, session, tree, found)
  if not session.trees[tree] then
    session.trees[tree], session.home = tree_state.clean(found), session.home or tree
    session.start_working_tree = session.start_working_tree or (next(found.held) and "dirty" or "clean")
    journal:touch(session)
  end
end

---@param journal mjchanged.Journal
---@param tree string
---@return mjchanged.Followed[]
local function sessions_in(journal, tree)
  return lists.filter(journal:all(), function(session)
    return session.trees[tree] or calls_began({ session }, tree)
  end)
end

---The paths whose edits have been thrown away: they are as HEAD had them, and has.
---@param snapshot mjchanged.Snapshot
---@param last mjchanged.TreeState
---@param now mjchanged.TreeState
---@param paths table<string, mjchanged.Holding> What the changed ones hold now.
---@return string[]
local function find_discarded(snapshot, last, now, paths)
  local discarded = {} ---@type string[]
  for path, holding in pairs(paths) do
    local is_stashed = now.stashes[1] and stashes.holding(snapshot, now.stashes[1], path) == last.held[path]
    if not now.held[path] and holding == last.committed[path] and not is_stashed then
      discarded[#discarded + 1] = path
    end
  end
  return discarded
end

---The lines that were written between two looks.
---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot
---@param last mjchanged.TreeState
---@param now mjchanged.TreeState
---@return table<string, mjchanged.KeptChange[]>
local function find_changes(journal, snapshot, last, now)
  local tree = trees.own(snapshot).id
  local mark = journal:read(tree .. ".mark")[1] ---@type mjchanged.Mark?
  local finder, changed = Finder.new(journal, snapshot, last, mark or last, now), {} ---@type mjchanged.Finder, table<string, string>
  for path, holding in pairs(now.held) do
    changed[path] = holding ~= last.held[path] and holding or nil
  end
  for path, holding in pairs(last.held) do
    local committed = not now.held[path] and commits.holding(snapshot, now.head, path)
    if committed and committed ~= holding then
      changed[path] = committed
    elseif committed then
      Finder.forget(journal, tree, path)
    end
  end
  finder:take(changed, now.staged)
  local discarded = find_discarded(snapshot, last, now, changed)
  if discarded[1] then
    journal:append(tree .. ".log", { id = journal:next_order(), paths = discarded, is_discard = true })
  end
  if mark then
    journal:write(tree .. ".mark", {})
    for path in pairs(mark.seen or {}) do
      finder.found[path] = finder.found[path] or {}
    end
  end
  return finder.found
end

---A session that is first seen here in mid-call gets all that is dirty, or was committed since the call began.
---Which lines are its own is not known.
---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot
---@param late mjchanged.Followed[]
---@param now mjchanged.TreeState
local function admit_late(journal, snapshot, late, now)
  local tree = trees.own(snapshot).id
  local began = calls_began(late, tree)
  if not began then
    return
  end
  local before = tree_state.clean_at(snapshot, now, began)
  local step = work.between(snapshot, before, now)
  step.is_exact = false
  log_step(journal, snapshot, late, step, { id = journal:next_order(), changes = {}, staged = now.staged })
  for _, commit in ipairs(step.commits) do
    journal:append(tree .. ".log", { id = journal:next_order(), commit = commit.id, paths = commit.paths })
  end
  take_handovers(journal, snapshot, began)
  for _, session in ipairs(late) do
    enter(journal, session, tree, before)
  end
end

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param newcomer mjchanged.Followed?
local function take(journal, snapshot, newcomer)
  local tree, id = trees.own(snapshot).id, journal:next_order()
  local last = journal:last_look(tree)
  local present = sessions_in(journal, tree)
  local now = tree_state.take(snapshot, last, not (last and present[1]))
  local changes = find_changes(journal, snapshot, last and last.state or tree_state.clean(now.state), now.state)
  local credited = {} ---@type table<string, true>
  if last and present[1] then
    local found = { id = id, changes = changes, staged = now.state.staged }
    credited = log_step(journal, snapshot, present, work.between(snapshot, last.state, now.state), found)
    take_handovers(journal, snapshot, last.state.time)
  end
  log_persons(journal, tree, changes, credited)
  local late = lists.filter(present, function(session)
    return not (last and session.trees[tree])
  end)
  admit_late(journal, snapshot, late, now.state)
  if newcomer then
    enter(journal, newcomer, tree, now.state)
  end
  journal:write(tree .. ".look", { now })
end

---Finds the changes in the index, and in new commits, of the journal's own tree. The work tree is left to the
---next look, as a hook manager may have put its other edits aside.
---@param journal mjchanged.Journal
---@param staged table<string, mjchanged.Holding>
function look.at_index(journal, staged)
  local snapshot, tree, id = journal.snapshot, trees.own(journal.snapshot).id, journal:next_order()
  local last = journal:last_look(tree)
  if not last then
    return
  end
  local mark = journal:read(tree .. ".mark")[1] or last.state ---@type mjchanged.Mark
  local now = { head = snapshot:facts().head, reflog = reflog.mark(snapshot), time = os.time(), seen = {} }
  now.stashes = stashes.list(snapshot)
  local finder = Finder.new(journal, snapshot, last.state, mark, now)
  finder:take(staged)
  local step = { paths = {}, others = {}, commits = {}, stashed = {}, is_exact = true }
  for path, changes in pairs(finder.found) do
    now.seen[path] = staged[path] or commits.holding(snapshot, now.head, path)
    if changes[1] then
      local before = last.state.held[path] or failure.catch(commits.holding, snapshot, mark.head, path)
      step.paths[path] = { before = before or holdings.UNKNOWN, after = now.seen[path] }
    end
  end
  local present = sessions_in(journal, tree)
  for path, holding in pairs(present[1] and mark.seen or {}) do
    now.seen[path] = now.seen[path] or holding
  end
  local credited = log_step(journal, snapshot, present, step, { id = id, changes = finder.found, staged = {} })
  log_persons(journal, tree, finder.found, credited)
  take_handovers(journal, snapshot, last.state.time)
  journal:write(tree .. ".mark", { now })
end

---A snapshot of a tree, unless it has gone.
---@param journal mjchanged.Journal
---@param tree string
---@return mjchanged.Snapshot?
function look.open(journal, tree)
  local last = journal:last_look(tree)
  return trees.open(journal.snapshot, tree, last and last.root)
end

---A failure is a warning. The step is then left for the next look.
---@param journal mjchanged.Journal
---@param tree { id: string, root: string? } With no root, it is looked for where it last was.
---@param newcomer mjchanged.Followed? It is in the tree from now on.
---@return boolean succeeded True too where the tree has gone.
function look.at(journal, tree, newcomer)
  if journal.looked[tree.id] and not newcomer then
    return true
  end
  local _, message = failure.catch(function()
    local snapshot = tree.root and trees.open(journal.snapshot, tree.id, tree.root) or look.open(journal, tree.id)
    if snapshot and trees.own(snapshot).id ~= tree.id then
      failure.raise("refused", "GIT_DIR names another work tree than %s", snapshot.root)
    elseif snapshot then
      take(journal, snapshot, newcomer)
    end
  end)
  if message then
    journal.snapshot.warnings:say("a work tree cannot be looked at, so a record may lack its last changes: %s", message)
  end
  journal.looked[tree.id] = not message
  return not message
end

return look
