--- The commits of a range, or one commit, with what each changed.
local failure = require("mjchanged.util.failure")
local files = require("mjchanged")._internal.files
local lists = require("mjchanged.util.lists")

local range = {}

---@class mjchanged.Commit
---@field id string
---@field changes mjchanged.SidedChange[] With no search for renames. A merge has those that differ from every parent.

---@class mjchanged.Range
---@field tip string The id of its last commit.
---@field base string? Where the tip's history left that of `since`. One commit alone has none.
---@field commits mjchanged.Commit[] Oldest first.

---What a merge takes whole from one side was changed by a commit of that side.
---@param snapshot mjchanged.Snapshot
---@param id string
---@return mjchanged.SidedChange[]
function range.changes_of(snapshot, id)
  local parents = failure.check(snapshot.git:parents(id))
  local own ---@type mjchanged.SidedChange[]?
  for i = 1, math.max(#parents, 1) do
    local changes, message, code = snapshot.git:diff(parents[i], id)
    if code == "bad-revision" then
      local warning = "this shallow clone ends at %s, so what that commit changed is unknown; "
        .. "run 'git fetch --deepen=1'"
      snapshot.warnings:say(warning, id:sub(1, 7))
      return {}
    end
    local differs = lists.set(lists.pluck(failure.check(changes, message, code), "path"))
    own = lists.filter(own or changes or {}, function(change)
      return differs[change.path]
    end)
  end
  return own or {}
end

---@param snapshot mjchanged.Snapshot
---@param revision string
---@return mjchanged.Range
function range.of_commit(snapshot, revision)
  local id = failure.check(snapshot.git:resolve(revision))
  return { tip = id, commits = { { id = id, changes = range.changes_of(snapshot, id) } } }
end

---A shallow clone often has one branch alone, so the revision may be right and only not fetched.
---@param snapshot mjchanged.Snapshot
---@param since string
---@return string id
local function resolve_start(snapshot, since)
  local id, message, code = snapshot.git:resolve(since)
  if code == "bad-revision" and files.kind(snapshot.common_dir .. "/shallow") then
    message = message .. "; this clone is shallow, so fetch that branch with its history (in CI, 'fetch-depth: 0')"
  end
  return failure.check(id, message, code)
end

---The commits that `to` has and `since` has not, as in git's `since..to`.
---@param snapshot mjchanged.Snapshot
---@param since string
---@param to string? The default is HEAD.
---@return mjchanged.Range
function range.between(snapshot, since, to)
  to = to or "HEAD"
  local start = resolve_start(snapshot, since)
  local tip = failure.check(snapshot.git:resolve(to))
  local base, message, code = snapshot.git:merge_base(start, tip)
  if not (base or message) then
    local cause = "'%s' and '%s' have no merge base here; in a shallow clone, run 'git fetch --unshallow'"
    failure.raise("bad-revision", cause, since, to)
  end
  local found = { tip = tip, base = failure.check(base, message, code), commits = {} } ---@type mjchanged.Range
  for i, id in ipairs(failure.check(snapshot.git:between(start, tip))) do
    found.commits[i] = { id = id, changes = range.changes_of(snapshot, id) }
  end
  return found
end

return range
