--- Looks at a work tree, and gives the step since the last look to the sessions that are in it.
local credit = require("mjchanged.follow.credit")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local state = require("mjchanged.work.state")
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

---The paths whose earlier changes cannot just be taken back, as a commit or the index has them.
---@param step mjchanged.Step
---@param now mjchanged.TreeState
---@return string[]
local function find_kept(step, now)
  local kept = lists.filter(step.others, function(path)
    return step.edited[path]
  end)
  for path, change in pairs(step.paths) do
    if now.staged[path] == change.before then
      kept[#kept + 1] = path
    end
  end
  return kept
end

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot
---@param present mjchanged.Followed[]
---@param step mjchanged.Step
---@param now mjchanged.TreeState
local function log_step(journal, snapshot, present, step, now)
  if not (next(step.paths) or step.others[1] or step.commits[1]) then
    return
  end
  local tree = trees.own(snapshot)
  local entries, kept = credit.share(present, tree, step), find_kept(step, now)
  require("mjchanged.follow.changed_paths").update(journal, snapshot, tree.id, step, entries)
  for session, entry in pairs(entries) do
    -- A commit that adds one of the key's earlier records belongs to that record.
    entry.commits = lists.filter(entry.commits, function(commit)
      return not lists.find(commit.paths, function(path)
        return session.attached[path:match("[^/]*$")]
      end)
    end)
    entry.kept = kept
    journal:log(session, entry)
    if entry.own[1] and session.home ~= tree.id then
      session.home = tree.id
      journal:touch(session)
    end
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

---A session that is first seen here in mid-call gets all that is dirty, or was committed since the call began.
---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param newcomer mjchanged.Followed?
local function take(journal, snapshot, newcomer)
  local tree = trees.own(snapshot).id
  local last = journal:read_tree(tree, "look") ---@type mjchanged.Look?
  local now, present = tree_state.take(snapshot, last), sessions_in(journal, tree)
  if last and present[1] then
    take_handovers(journal, snapshot, last.state.time)
    log_step(journal, snapshot, present, work.between(snapshot, last.state, now.state), now.state)
  end
  local late = lists.filter(present, function(session)
    return not (last and session.trees[tree])
  end)
  local began = calls_began(late, tree)
  if began then
    local before = tree_state.clean_at(snapshot, now.state, began)
    local step = work.between(snapshot, before, now.state)
    step.is_exact = false
    take_handovers(journal, snapshot, began)
    log_step(journal, snapshot, late, step, now.state)
    for _, session in ipairs(late) do
      enter(journal, session, tree, before)
    end
  end
  if newcomer then
    enter(journal, newcomer, tree, now.state)
  end
  journal:write_tree(tree, "look", now)
end

---Looks at some staged paths of the journal's own tree. The next look finds the rest of the step.
---@param journal mjchanged.Journal
---@param paths table<string, any>
function look.at_staged(journal, paths)
  local snapshot, tree = journal.snapshot, trees.own(journal.snapshot).id
  local last = journal:read_tree(tree, "look") ---@type mjchanged.Look?
  if not last then
    return
  end
  local before, now = last.state, tree_state.take(snapshot, last).state
  local step, narrowed = work.between(snapshot, before, now), {} ---@type mjchanged.Step, table<string, mjchanged.Work>
  for path in pairs(paths) do
    -- What was staged by the last look holds no later change, and a hook manager may now hide the file's other edits.
    if step.paths[path] and before.staged[path] ~= now.staged[path] then
      narrowed[path] = step.paths[path]
      state.carry(before, now, path)
    end
  end
  step.paths, step.others, step.commits = narrowed, {}, {}
  take_handovers(journal, snapshot, before.time)
  log_step(journal, snapshot, sessions_in(journal, tree), step, now)
  journal:write_tree(tree, "look", { root = snapshot.root, state = before, stamps = {} })
end

---A snapshot of a tree, unless it has gone.
---@param journal mjchanged.Journal
---@param tree string
---@return mjchanged.Snapshot?
function look.open(journal, tree)
  local last = journal:read_tree(tree, "look") ---@type mjchanged.Look?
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
