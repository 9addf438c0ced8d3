--- Looks at a work tree, and gives the step since the last look to the sessions that are in it.
local Finder = require("mjchanged.follow.changes")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local lists = require("mjchanged.util.lists")
local reflog = require("mjchanged.work.reflog")
local resting = require("mjchanged.follow.resting")
local stashes = require("mjchanged.work.stashes")
local steps = require("mjchanged.follow.steps")
local take_handovers = require("mjchanged.follow.handovers")
local tree_state = require("mjchanged.follow.tree_state")
local trees = require("mjchanged.follow.trees")
local work = require("mjchanged.work.rule")
local written = require("mjchanged.follow.written")

local look = {}

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param tree string
---@param found mjchanged.Look|{ state: mjchanged.TreeState }
local function enter(journal, session, tree, found)
  if not session.trees[tree] then
    session.trees[tree], session.home = tree_state.clean(found.state), session.home or tree
    session.start_working_tree = session.start_working_tree or tree_state.condition(found)
    journal:touch(session)
  end
end

---A session that is first seen here in mid-call gets all that is dirty, or was committed since the call began.
---Which lines are its own is not known.
---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot
---@param late mjchanged.Followed[]
---@param began integer
---@param now mjchanged.TreeState
local function admit_late(journal, snapshot, late, began, now)
  local before = tree_state.clean_at(snapshot, now, began)
  local finder, step = Finder.new(journal, snapshot, before), work.between(snapshot, before, now)
  step.is_exact = false
  steps.log(finder, late, step, now.staged)
  for _, commit in ipairs(step.commits) do
    journal:log_tree(finder.tree, { commit = commit.id, paths = commit.paths })
  end
  take_handovers(journal, snapshot, began)
  for _, session in ipairs(late) do
    enter(journal, session, finder.tree, { state = before })
  end
end

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param newcomer mjchanged.Followed?
local function take(journal, snapshot, newcomer)
  local tree = trees.own(snapshot).id
  local present, last, rows = steps.present(journal, tree), resting.load(journal, tree)
  local late = lists.filter(present, function(session)
    return not (last and session.trees[tree])
  end)
  local began = steps.calls_began(late, tree)
  if last and (began or not journal.is_locked) then -- a late session and a reader each need every dirty path
    resting.wake(last, rows)
    rows = ""
  end
  local watched = present[1] and last
  local now ---@type mjchanged.Look
  now, rows = tree_state.take(snapshot, last, rows, not watched)
  local finder = written.in_history(journal, snapshot, last or { state = tree_state.clean(now.state) }, now.state)
  finder.has_git_run = not last or last.git_time ~= now.git_time
  written.in_work_tree(finder, now.state)
  local step = watched and work.between(snapshot, watched.state, now.state)
  local paths = step and step.paths or {}
  for path in pairs(paths) do
    if now.state.held[path] and finder:is_popped(path) then
      paths[path] = nil
    end
  end
  steps.log(finder, present, step, now.state.staged)
  if watched then
    take_handovers(journal, snapshot, watched.state.time)
  end
  if began then
    admit_late(journal, snapshot, late, began, now.state)
  end
  if newcomer then
    enter(journal, newcomer, tree, now)
  end
  resting.store(journal, tree, now, rows, last)
end

---Finds the changes in the index, and in new commits, of the journal's own tree. The work tree is left to the
---next look, as a hook manager may have put its other edits aside.
---@param journal mjchanged.Journal
---@param staged table<string, mjchanged.Holding>
function look.at_index(journal, staged)
  local last = resting.load(journal, trees.own(journal.snapshot).id)
  if not last then
    return
  end
  local snapshot, old_head = journal.snapshot, (last.mark or last.state).head
  local mark = { head = snapshot:facts().head, reflog = reflog.mark(snapshot), time = os.time() } ---@type mjchanged.Mark
  mark.stashes = stashes.list(snapshot)
  local finder = written.in_history(journal, snapshot, last, mark)
  finder:take(staged)
  local present = steps.present(journal, finder.tree)
  local step = { paths = {}, others = {}, commits = {}, stashed = {}, is_exact = true }
  mark.seen = present[1] and finder.seen or {}
  for path, changes in pairs(finder.found) do
    local was, is = last.state.held[path], staged[path] or commits.holding(snapshot, mark.head, path)
    mark.seen[path] = (is ~= was or changes[1]) and is or nil
    if changes[1] then
      local before = was or failure.catch(commits.holding, snapshot, old_head, path) or holdings.UNKNOWN
      step.paths[path] = { before = before, after = is } ---@type mjchanged.Work
    end
  end
  steps.log(finder, present, step, {})
  take_handovers(journal, snapshot, last.state.time)
  last.mark = mark
  resting.write(journal, finder.tree, last)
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
