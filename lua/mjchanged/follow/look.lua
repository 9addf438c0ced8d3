--- Looks at a work tree, and gives the step since the last look to the sessions that are in it.
local credit = require("mjchanged.follow.credit")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local take_handovers = require("mjchanged.follow.handovers")
local tree_state = require("mjchanged.follow.tree_state")
local trees = require("mjchanged.follow.trees")
local work = require("mjchanged.sessions.work")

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

---Only a commit that the session has not been attached to is its own: that one is its earlier record's.
---@param session mjchanged.Followed
---@param commit { paths: string[] }
---@return boolean
local function adds_earlier_record(session, commit)
  for _, path in ipairs(commit.paths) do
    if session.attached[path:match("[^/]*$")] then
      return true
    end
  end
  return false
end

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot
---@param present mjchanged.Followed[]
---@param step mjchanged.Step
---@param is_first boolean
local function log_step(journal, snapshot, present, step, is_first)
  if not (next(step.paths) or step.others[1] or step.commits[1]) then
    return
  end
  local tree = trees.own(snapshot)
  local entries = credit.share(present, tree, step, is_first)
  require("mjchanged.follow.changed_paths").update(journal, snapshot, tree.id, step, entries)
  for session, entry in pairs(entries) do
    entry.commits = lists.filter(entry.commits, function(commit)
      return not adds_earlier_record(session, commit)
    end)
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

---Cuts a step down to some staged paths, and gives the look from which the rest of it will be found later.
---@param step mjchanged.Step
---@param before mjchanged.TreeState
---@param now mjchanged.Look
---@param paths table<string, any>
---@return mjchanged.Look
local function narrow(step, before, now, paths)
  local kept = {} ---@type table<string, mjchanged.Work>
  for path in pairs(paths) do
    -- What was staged by the last look holds no later change, and a hook manager may now hide the file's other edits.
    local is_newly_staged = before.staged[path] ~= now.state.staged[path]
    if is_newly_staged and step.paths[path] then
      kept[path] = step.paths[path]
      require("mjchanged.sessions.state").carry(before, now.state, path)
    end
  end
  step.paths, step.others, step.commits = kept, {}, {}
  return { root = now.root, state = before, stamps = {} }
end

---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param options { newcomer: mjchanged.Followed?, only: table<string, any>? }
local function take(journal, snapshot, options)
  local tree = trees.own(snapshot).id
  local last = journal:read_tree(tree, "look") ---@type mjchanged.Look?
  local now = tree_state.take(snapshot, last)
  local present = lists.filter(journal:all(), function(session)
    return session.trees[tree] or calls_began({ session }, tree)
  end)
  local began = calls_began(present, tree)
  local before = last and last.state or began and tree_state.clean_at(snapshot, now.state, began)
  if present[1] and before then
    take_handovers(journal, snapshot, before.time)
    local step = work.between(snapshot, before, now.state)
    now = options.only and narrow(step, before, now, options.only) or now
    log_step(journal, snapshot, present, step, not last)
    for _, session in ipairs(present) do
      enter(journal, session, tree, before)
    end
  end
  if options.newcomer then
    enter(journal, options.newcomer, tree, now.state)
  end
  journal:write_tree(tree, "look", now)
end

---Looks at the tree of the journal's own snapshot, but at some paths only.
---@param journal mjchanged.Journal
---@param paths table<string, any>
function look.at_paths(journal, paths)
  take(journal, journal.snapshot, { only = paths })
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
      take(journal, snapshot, { newcomer = newcomer })
    end
  end)
  if message then
    journal.snapshot.warnings:say("a work tree cannot be looked at, so a record may lack its last changes: %s", message)
  end
  journal.looked[tree.id] = not message
  return not message
end

return look
