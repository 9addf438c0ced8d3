--- What a session's commits changed.
local failure = require("mjchanged.util.failure")
local history = require("mjchanged")._internal.history

local commits = {}

---@param list mjchanged.SidedChange[]
---@param more mjchanged.SidedChange[]
local function append(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---The last change to each path.
---@param changes mjchanged.SidedChange[]
---@return table<string, mjchanged.SidedChange>
function commits.by_path(changes)
  local map = {} ---@type table<string, mjchanged.SidedChange>
  for _, change in ipairs(changes) do
    map[change.path] = change
  end
  return map
end

---A merge commit changes only the paths that differ from all its parents.
---@param snapshot mjchanged.Snapshot
---@param commit string
---@param parents string[]
---@return mjchanged.SidedChange[]
local function of_commit(snapshot, commit, parents)
  local changes = failure.check(history.diff(snapshot.git, parents[1], commit))
  for i = 2, #parents do
    local differs = commits.by_path(failure.check(history.diff(snapshot.git, parents[i], commit)))
    local kept = {} ---@type mjchanged.SidedChange[]
    for _, change in ipairs(changes) do
      if differs[change.path] then
        kept[#kept + 1] = change
      end
    end
    changes = kept
  end
  return changes
end

---@param snapshot mjchanged.Snapshot
---@param move mjchanged.OwnMove
---@return mjchanged.SidedChange[]
local function of_move(snapshot, move)
  local parents = move.how == "made" and move.to and failure.check(history.parents(snapshot.git, move.to)) or {}
  if parents[1] and parents[1] == move.from then
    return of_commit(snapshot, move.to, parents)
  end
  return failure.check(history.diff(snapshot.git, move.from, move.to))
end

---What the making moves changed, oldest first.
---@param snapshot mjchanged.Snapshot
---@param own mjchanged.OwnMove[]
---@return mjchanged.SidedChange[]? changes Nil where one of the commits has gone.
function commits.made(snapshot, own)
  local made = {} ---@type mjchanged.SidedChange[]
  for _, move in ipairs(own) do
    if move.how ~= "replayed" then
      local changes, message, code = failure.catch(of_move, snapshot, move)
      if code == "bad-revision" then
        return nil
      end
      append(made, failure.check(changes, message, code))
    end
  end
  return made
end

---What those moves changed whose commits are on a branch or a tag, but not in HEAD. A commit that
---was amended or rebased lives on in its successor, which is the session's too.
---@param snapshot mjchanged.Snapshot
---@param own mjchanged.OwnMove[]
---@return mjchanged.SidedChange[]
function commits.kept_elsewhere(snapshot, own)
  local ids, changes = {}, {} ---@type string[], mjchanged.SidedChange[]
  for _, move in ipairs(own) do
    ids[#ids + 1] = move.to
  end
  local is_kept = ids[1] and failure.check(history.kept_elsewhere(snapshot.git, ids)) or {}
  for _, move in ipairs(own) do
    if is_kept[move.to] then
      append(changes, of_move(snapshot, move))
      append(changes, of_commit(snapshot, move.to, failure.check(history.parents(snapshot.git, move.to))))
    end
  end
  return changes
end

---What a commit has changed since it parted from HEAD: all that it holds, if they share no history.
---@param snapshot mjchanged.Snapshot
---@param commit string
---@return mjchanged.SidedChange[]
function commits.beside_head(snapshot, commit)
  local head = snapshot:facts().head
  local base, message, code ---@type string?, string?, mjchanged.Code?
  if head then
    base, message, code = history.merge_base(snapshot.git, head, commit)
  end
  return code and failure.raise(code, "%s", message) or failure.check(history.diff(snapshot.git, base, commit))
end

---The same for each branch, remote branch and tag whose commit is no older than `time`.
---@param snapshot mjchanged.Snapshot
---@param time number
---@return mjchanged.SidedChange[]
function commits.on_recent_branches(snapshot, time)
  local changes = {} ---@type mjchanged.SidedChange[]
  for _, tip in ipairs(failure.check(history.branches(snapshot.git))) do
    if failure.check(history.commit_time(snapshot.git, tip)) >= time then
      append(changes, commits.beside_head(snapshot, tip))
    end
  end
  return changes
end

---The first commit on HEAD's line of first parents that is older than `time`, if there is one.
---@param snapshot mjchanged.Snapshot
---@param time number
---@return string?
function commits.last_before(snapshot, time)
  local commit = snapshot:facts().head
  while commit do
    local committed = history.commit_time(snapshot.git, commit)
    if not committed or committed < time then
      return committed and commit -- a shallow clone may lack it
    end
    commit = failure.check(history.parents(snapshot.git, commit))[1]
  end
  return nil
end

return commits
