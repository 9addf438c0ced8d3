--- Writes a step into the logs of the sessions that are in its tree.
local credit = require("mjchanged.follow.credit")
local lists = require("mjchanged.util.lists")

local steps = {}

---When the oldest of these sessions' calls in a tree began, if one is running.
---@param sessions mjchanged.Followed[]
---@param tree string
---@return integer?
function steps.calls_began(sessions, tree)
  local times = {} ---@type integer[]
  for _, session in ipairs(sessions) do
    if session.background[tree] then
      times[#times + 1] = session.last_event
    end
    for _, call in ipairs(session.calls) do
      if call.trees[tree] then
        times[#times + 1] = call.started
      end
    end
  end
  table.sort(times)
  return times[1]
end

---@param journal mjchanged.Journal
---@param tree string
---@return mjchanged.Followed[]
function steps.present(journal, tree)
  return lists.filter(journal:all(), function(session)
    return session.trees[tree] or steps.calls_began({ session }, tree)
  end)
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

---A person's lines are kept too, so that no session gets them for looking like its own.
---@param finder mjchanged.Finder
---@param is_credited table<string, true>
local function log_persons(finder, is_credited)
  local persons = {} ---@type table<string, mjchanged.KeptChange[]>
  for path, changes in pairs(finder.found) do
    for _, change in ipairs(changes) do
      if not is_credited[path] and (change.lines or "") ~= "" then
        lists.add_under(persons, path, change)
      end
    end
  end
  if next(persons) then
    finder.journal:log_tree(finder.tree, { changes = persons })
  end
end

---@param finder mjchanged.Finder With the step's changes.
---@param sessions mjchanged.Followed[]
---@param step mjchanged.Step?
---@param staged table<string, mjchanged.Holding>
function steps.log(finder, sessions, step, staged)
  local journal, is_credited = finder.journal, {} ---@type mjchanged.Journal, table<string, true>
  if step and (next(step.paths) or step.others[1] or step.commits[1]) then
    local tree, kept = { id = finder.tree, root = finder.snapshot.root }, find_kept(step, staged)
    local entries = credit.share(sessions, tree, step, finder.found)
    for session, entry in pairs(entries) do
      entry.id, entry.kept = finder.id, kept
      for _, change in ipairs(entry.own) do
        is_credited[change.path], session.home = true, tree.id
        journal:touch(session)
      end
      journal:log(session, entry)
    end
    require("mjchanged.follow.changed_paths").update(journal, finder.snapshot, tree.id, step, entries)
  end
  log_persons(finder, is_credited)
end

return steps
