--- A closed session.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local session_fields = require("mjchanged.sessions.fields")

---The commits from the session's start to HEAD.
---@param snapshot mjchanged.Snapshot
---@param start_head string?
---@return string[]? commits Nil where HEAD does not descend from the start.
local function commits_since(snapshot, start_head)
  local commits, message, code ---@type string[]?, string?, mjchanged.Code?
  if start_head == "NONE" or (start_head or ""):find("^[0-9a-f]+$") then
    commits, message, code = internal.history.commits(snapshot.git, start_head ~= "NONE" and start_head or nil)
  end
  if code and code ~= "bad-revision" then
    failure.raise(code, "%s", message)
  end
  return commits
end

---@param call mjchanged.Call
---@param session mjchanged.OpenSession
---@param moment mjchanged.Moment
---@return mjchanged.Field[] before
---@return mjchanged.Field[] after
local function fields_of(call, session, moment)
  local snapshot = call.snapshot
  local worker = call.options.worker or session.worker ---@type string?
  local commits = commits_since(snapshot, session.start_head)
  if not commits and session.branch and session.branch ~= moment.branch then
    local message = "the session started on the branch %s, but closes on %s, which lacks the commit that it started at"
    snapshot.warnings:say(message .. "; so its record cannot list its commits", session.branch, moment.branch)
  end
  if session.worker and session.worker ~= worker then
    snapshot.warnings:say("the session was started by the worker '%s', but is closed by '%s'", session.worker, worker)
  end
  return session_fields(moment, {
    session_id = session.session_id,
    started_at = session.started_at,
    outcome = call.options.outcome,
    worker = worker,
    start_head = session.start_head,
    start_working_tree = session.start_working_tree,
    commits = commits,
  })
end

---@type mjchanged.Writer
return {
  store = "sessions",
  options = { worker = true, outcome = true, if_none = true, if_empty = true },
  write = function(call, draft)
    failure.one_of("outcome", call.options.outcome, "closed", "interrupted")
    if draft.followed then
      return require("mjchanged.follow.commands").close(call.snapshot, draft.followed.key, call.options, draft.body)
    end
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
