--- The fields of a closed session's record. It is committed and published, so it names no local path
--- and no person.
local identity = require("mjchanged.records.identity")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

---@class mjchanged.SessionFacts
---@field session_id string
---@field started_at string?
---@field outcome "closed"|"interrupted"|nil
---@field worker string?
---@field start_head string?
---@field start_working_tree string?
---@field commits string[]? Nil where HEAD does not descend from the start.

---@param moment mjchanged.Moment
---@param session mjchanged.SessionFacts
---@return mjchanged.Field[] before The list of files.
---@return mjchanged.Field[] after
return function(moment, session)
  local started = time.parse(session.started_at or "")
  local commits = session.commits and {} or { "diverged" }
  for i, id in ipairs(session.commits or {}) do
    commits[i] = id:sub(1, 7)
  end
  return {
    { "schema", "session/v1" },
    { "kind", "session" },
    { "created_at", moment.time, style = "plain" },
    { "task_id", moment.task.id or "none" },
    { "profile", moment.task.profile or "none" },
    { "repository_id", identity.repository_id(moment.origin, moment.root) },
    { "worktree_id", identity.worktree_id(moment.root) },
    { "branch", moment.branch },
    { "head", moment.head },
    { "working_tree", moment.working_tree },
  }, {
    { "session_id", session.session_id },
    { "started_at", started and time.format(started) or session.started_at or "", style = started and "plain" },
    { "closed_at", moment.time, style = "plain" },
    { "outcome", session.outcome or "closed" },
    { "title", moment.task.title or ("Session %s on %s"):format(session.session_id, moment.branch) },
    { "worker", text.given(session.worker) },
    { "start_head", session.start_head or "NONE" },
    { "start_working_tree", session.start_working_tree or "" },
    { "commits", commits, style = "quoted" },
  }
end
