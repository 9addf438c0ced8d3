--- Questions about commits. A nil commit stands for the empty tree, and a failure is raised.
local failure = require("mjchanged.util.failure")
local files = require("mjchanged")._internal.files

local commits = {}

---For a question whose answer may be nil.
---@param value string?
---@param message string?
---@param code mjchanged.Code?
---@return string?
local function optional(value, message, code)
  return code and failure.raise(code, "%s", message) or value
end

---@param snapshot mjchanged.Snapshot
---@param commit string?
---@param path string
---@return mjchanged.Holding
function commits.holding(snapshot, commit, path)
  return optional(snapshot.git:side(commit, path)) or ""
end

---@param snapshot mjchanged.Snapshot
---@param commit string? Nil, here, for the work tree.
---@return fun(path: string): boolean is_gone Whether it lacks a path.
function commits.gone_from(snapshot, commit)
  return function(path)
    if commit then
      return not snapshot.git:side(commit, path)
    end
    return not files.kind(snapshot:absolute(path))
  end
end

---@param snapshot mjchanged.Snapshot
---@param from string?
---@param to string?
---@return table<string, mjchanged.Work> by_path
function commits.diff(snapshot, from, to)
  local changes = {} ---@type table<string, mjchanged.Work>
  for _, change in ipairs(from ~= to and failure.check(snapshot.git:diff(from, to)) or {}) do
    changes[change.path] = { before = change.before or "", after = change.after or "" }
  end
  return changes
end

---Their merge base, if they share any history.
---@param snapshot mjchanged.Snapshot
---@param a string?
---@param b string?
---@return string?
function commits.base(snapshot, a, b)
  if not (a and b) then
    return nil
  end
  return a == b and a or optional(snapshot.git:merge_base(a, b))
end

---Whether `commit` is `tip` or one of its ancestors.
---@param snapshot mjchanged.Snapshot
---@param tip string?
---@param commit string?
---@return boolean
function commits.has(snapshot, tip, commit)
  return commits.base(snapshot, tip, commit) == commit
end

---What a commit has changed since it parted from HEAD.
---@param snapshot mjchanged.Snapshot
---@param commit string
---@return table<string, mjchanged.Work> by_path
function commits.beside_head(snapshot, commit)
  return commits.diff(snapshot, commits.base(snapshot, snapshot:facts().head, commit), commit)
end

---@param snapshot mjchanged.Snapshot
---@param commit string
---@return string[]
function commits.parents(snapshot, commit)
  return failure.check(snapshot.git:parents(commit))
end

---@param snapshot mjchanged.Snapshot
---@param commit string
---@return integer
function commits.time(snapshot, commit)
  return failure.check(snapshot.git:commit_time(commit))
end

---The commits at the tips of the branches, remote branches and tags.
---@param snapshot mjchanged.Snapshot
---@return string[]
function commits.tips(snapshot)
  return failure.check(snapshot.git:branches())
end

---@param snapshot mjchanged.Snapshot
---@return boolean
function commits.is_rebasing(snapshot)
  local git_dir = snapshot.git_dir
  return (files.kind(git_dir .. "/rebase-merge") or files.kind(git_dir .. "/rebase-apply")) ~= nil
end

---The first commit on HEAD's line of first parents that is older than `time`, if there is one.
---@param snapshot mjchanged.Snapshot
---@param time number
---@return string?
function commits.last_before(snapshot, time)
  local commit = snapshot:facts().head
  while commit do
    local committed = snapshot.git:commit_time(commit)
    if not committed or committed < time then
      return committed and commit -- a shallow clone may lack it
    end
    commit = commits.parents(snapshot, commit)[1]
  end
  return nil
end

return commits
