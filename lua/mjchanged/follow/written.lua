--- What has been written in a tree since it was last seen: in commits, in stashes, and then in the work
--- tree or the index. The tree's log gets the commits and what was thrown away.
local Finder = require("mjchanged.follow.changes")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local reflog = require("mjchanged.work.reflog")
local stashes = require("mjchanged.work.stashes")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")

local written = {}

---How far a tree has been searched for changes.
---@class mjchanged.Mark
---@field head string?
---@field reflog string?
---@field time integer
---@field stashes string[]?
---@field seen table<string, mjchanged.Holding>? What `attach` has found staged since the last look.

---A line of a tree's log. It has one of the last four.
---@class mjchanged.TreeEntry
---@field id mjchanged.Order
---@field paths string[]? Those that the commit changed, or that were put back as HEAD has them.
---@field is_fetched true? The commit may not have been made here.
---@field commit string?
---@field changes table<string, mjchanged.KeptChange[]>? A person's.
---@field is_discard true?
---@field passed mjchanged.Order? A change that a commit has left out.

local MOST_COMMITS, MOST_BRANCHES = 100, 10

-- These make a commit of what someone else wrote.
local IMPORTS = { "^cherry%-pick", "^revert", "^am" }

-- Git's files that name a commit which is being brought in, each with the suffix that gives its lines.
local UNFINISHED = { MERGE_HEAD = "", CHERRY_PICK_HEAD = "", REBASE_HEAD = "", REVERT_HEAD = "^" }

---@param held table<string, mjchanged.Holding>
---@param changes table<string, mjchanged.Work>
---@return table<string, mjchanged.Holding> held With the new side of each change.
local function add_new_sides(held, changes)
  for path, change in pairs(changes) do
    held[path] = change.after
  end
  return held
end

---The commits that one may be a pick of. A pick keeps its author's time.
---@param finder mjchanged.Finder
---@param pick string
---@return string[]
local function originals_of(finder, pick)
  local git, found = finder.snapshot.git, {} ---@type mjchanged.GitReader, string[]
  local time = git:commit_time(pick, true)
  for _, tip in ipairs(lists.append({ "ORIG_HEAD" }, lists.slice(trees.newest_tips(finder.snapshot), 1, MOST_BRANCHES))) do
    local beside = not finder.moved_to[tip] and git:between(pick, tip) or {}
    for i = math.max(#beside - MOST_COMMITS, 1), #beside do
      if not finder.moved_to[beside[i]] and git:commit_time(beside[i], true) == time then
        found[#found + 1] = beside[i]
      end
    end
  end
  return found
end

---A commit that was made here is logged for `attach`, as it may have run no hook.
---@param finder mjchanged.Finder
---@param move mjchanged.ReflogEntry
local function take_commit(finder, move)
  local kind, step = reflog.kind_of(move.message)
  local settles_conflict = step == "continue" or text.starts(move.message, "commit (cherry-pick)")
  if kind ~= "commit" and kind ~= "unknown" and not settles_conflict then
    return
  end
  local parents = commits.parents(finder.snapshot, move.to)
  local held = add_new_sides({}, commits.diff(finder.snapshot, parents[1], move.to))
  if text.matches_any(move.message, IMPORTS) then
    for path in pairs(held) do
      finder.found[path] = finder.found[path] or Finder.NO_CHANGES
    end
    return
  end
  local originals = settles_conflict and originals_of(finder, move.to) or {}
  if originals[1] or (kind == "commit" and not settles_conflict) then -- else it is not known whose lines it has
    lists.append(lists.append(finder.visited, originals), parents)
    finder:take(held)
  end
  finder.journal:log_tree(finder.tree, { commit = move.to, paths = text.sorted_keys(held) })
end

---@param finder mjchanged.Finder
---@param stash string
local function take_stash(finder, stash)
  local head, _, untracked = table.unpack(commits.parents(finder.snapshot, stash))
  local held = add_new_sides({}, commits.diff(finder.snapshot, head, stash))
  lists.append(finder.visited, { head })
  finder:take(add_new_sides(held, commits.diff(finder.snapshot, nil, untracked)))
end

---Where the reflog does not reach back to the mark, any commit that HEAD has gained may have been made here.
---@param snapshot mjchanged.Snapshot
---@param mark mjchanged.Mark
---@param now mjchanged.Mark|mjchanged.TreeState
---@return mjchanged.ReflogEntry[]
local function moves_since(snapshot, mark, now)
  if mark.reflog == now.reflog and mark.head == now.head then
    return {}
  end
  local log = reflog.read(snapshot)
  local place = reflog.place_of(log, mark --[[@as mjchanged.TreeState]])
  if not (place and log[1]) then
    place, log = 0, {}
    for i, id in ipairs(now.head and snapshot.git:between(mark.head, now.head) or {}) do
      log[i] = { to = id, message = "", time = now.time }
    end
  end
  return lists.filter(lists.slice(log, math.max(place, #log - MOST_COMMITS) + 1), function(move)
    return move.to
  end)
end

---A finder that has taken the commits and the stashes since the last look, or its mark. Any of them may have gone.
---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param last { state: mjchanged.TreeState, mark: mjchanged.Mark? }
---@param now mjchanged.Mark|mjchanged.TreeState
---@return mjchanged.Finder
function written.in_history(journal, snapshot, last, now)
  local finder, mark = Finder.new(journal, snapshot, last.state), last.mark or last.state --[[@as mjchanged.Mark]]
  local moves, is_there = moves_since(snapshot, mark, now), lists.set(now.stashes)
  local old_stashes =
    lists.append(lists.slice(last.state.stashes or now.stashes or {}, 1), last.mark and mark.stashes or {})
  for _, stash in ipairs(old_stashes) do
    table.insert(is_there[stash] and finder.old_stashes or finder.stashes, stash)
  end
  finder.seen, finder.visited = mark.seen or {}, { mark.head }
  finder.moved_to = lists.set(lists.pluck(moves, "to"))
  for _, move in ipairs(moves) do
    failure.catch(take_commit, finder, move)
    table.insert(finder.visited, move.to)
  end
  local is_old = lists.set(old_stashes)
  for i = #now.stashes, 1, -1 do
    if not is_old[now.stashes[i]] then
      failure.catch(take_stash, finder, now.stashes[i])
      table.insert(finder.stashes, now.stashes[i])
    end
  end
  for name, suffix in pairs(UNFINISHED) do
    for id in (internal.files.read(snapshot.git_dir .. "/" .. name) or ""):gmatch("%x+") do
      table.insert(finder.visited, id .. suffix)
    end
  end
  lists.append(finder.visited, { now.head })
  return finder
end

---Takes the files that differ between two looks, and keeps their fingerprints for the next.
---@param finder mjchanged.Finder
---@param now mjchanged.TreeState
function written.in_work_tree(finder, now)
  local journal, snapshot, last = finder.journal, finder.snapshot, finder.last
  local changed, outdated, discarded = {}, {}, {} ---@type table<string, mjchanged.Holding>, string[], string[]
  for path, holding in pairs(now.held) do
    if holding ~= last.held[path] then
      changed[path] = holding
    end
  end
  for path, was in pairs(last.held) do
    if now.held[path] ~= was then
      outdated[#outdated + 1] = path
    end
    local committed = not now.held[path] and commits.holding(snapshot, now.head, path)
    if committed and committed ~= was then
      changed[path] = committed
      local is_stashed = now.stashes[1] and stashes.holding(snapshot, now.stashes[1], path) == was
      if committed == last.committed[path] and not is_stashed then
        discarded[#discarded + 1] = path
      end
    end
  end
  local versions = finder:take(changed, now.staged)
  for _, path in ipairs(outdated) do
    journal:keep_prints(finder.tree, path)
  end
  for _, version in ipairs(versions) do
    journal:keep_prints(finder.tree, version.path, version.holding, version.prints)
  end
  if discarded[1] then
    journal:log_tree(finder.tree, { paths = discarded, is_discard = true })
  end
  for path in pairs(finder.seen) do
    finder.found[path] = finder.found[path] or Finder.NO_CHANGES
  end
end

return written
