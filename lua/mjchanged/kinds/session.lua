--- A closed session. It is committed and published, so it names no local path and no person.
local failure = require("mjchanged.util.failure")
local identity = require("mjchanged.records.identity")
local internal = require("mjchanged")._internal
local time = require("mjchanged.util.time")

---The commits from the session's start to HEAD.
---@param snapshot mjchanged.Snapshot
---@param start_head string?
---@return string[]
local function commits_since(snapshot, start_head)
  local commits, message, code ---@type string[]|false|nil, string?, mjchanged.Code?
  if start_head == "NONE" or (start_head or ""):find("^[0-9a-f]+$") then
    commits, message, code = internal.history.commits(snapshot.git, start_head ~= "NONE" and start_head or nil)
  end
  if not commits and (not code or code == "bad-revision") then
    return { "diverged" }
  end
  local short = {} ---@type string[]
  for i, id in ipairs(failure.check(commits or nil, message, code)) do
    short[i] = id:sub(1, 7)
  end
  return short
end

---@param call mjchanged.Call
---@param session mjchanged.OpenSession
---@param moment mjchanged.Moment
---@return mjchanged.Field[] before
---@return mjchanged.Field[] after
local function fields_of(call, session, moment)
  local snapshot = call.snapshot
  local started = time.parse(session.started_at or "")
  local worker = call.options.worker or session.worker ---@type string?
  if session.branch and session.branch ~= moment.branch then
    snapshot.warnings:say("the session started on the branch %s, but closes on %s", session.branch, moment.branch)
  end
  if session.worker and session.worker ~= worker then
    snapshot.warnings:say("the session was started by the worker '%s', but is closed by '%s'", session.worker, worker)
  end
  return {
    { "schema", "session/v1" },
    { "kind", "session" },
    { "created_at", moment.time, style = "plain" },
    { "task_id", moment.task.id or "none" },
    { "profile", moment.task.profile or "none" },
    { "repository_id", identity.repository_id(moment.origin, snapshot.root) },
    { "worktree_id", identity.worktree_id(snapshot.root) },
    { "branch", moment.branch },
    { "head", moment.head },
    { "working_tree", moment.working_tree },
  }, {
    { "session_id", session.session_id },
    { "started_at", started and time.format(started) or session.started_at or "", style = started and "plain" },
    { "closed_at", moment.time, style = "plain" },
    { "outcome", call.options.outcome or "closed" },
    { "title", moment.task.title or ("Session %s on %s"):format(session.session_id, moment.branch) },
    { "worker", worker ~= "" and worker or nil },
    { "start_head", session.start_head or "NONE" },
    { "start_working_tree", session.start_working_tree or "" },
    { "commits", commits_since(snapshot, session.start_head), style = "quoted" },
  }
end

---@type mjchanged.Writer
return {
  store = "sessions",
  options = { worker = true, outcome = true, if_none = true, if_empty = true },
  write = function(call, draft)
    failure.one_of("outcome", call.options.outcome, "closed", "interrupted")
    return require("mjchanged.sessions.close")(call.snapshot, call.options, {
      store = draft.store,
      body = draft.body,
      listing = draft.listing,
      stores = call.registry:stores(call.snapshot),
      fields = function(session, moment)
        return fields_of(call, session, moment)
      end,
    })
  end,
}
