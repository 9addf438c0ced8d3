--- A repository with its records and its extensions.
local Snapshot = require("mjchanged.snapshot")
local arguments = require("mjchanged.util.arguments")
local calls = require("mjchanged.calls")
local failure = require("mjchanged.util.failure")
local mjchanged = require("mjchanged")

local workspace = {}

local with_call, with_snapshot = calls.with_call, calls.with_snapshot

---@class mjchanged.Workspace: mjchanged.Setup
local Workspace = { __name = "mjchanged.workspace" }
Workspace.__index = Workspace

---Raises at the caller of a method, unless its options have these types.
---@param options any
---@param types table<string, string>
local function check(options, types)
  local fault = arguments.fault(options, types)
  if fault then
    error("bad argument: " .. fault, 3)
  end
end

---@param directory string? Any directory of a work tree. The default is ".".
---@param options { extensions: boolean?, backend: mjchanged.Backend? }?
---@return mjchanged.Workspace? workspace
---@return string? message, mjchanged.Code? code
function workspace.open(directory, options)
  check(options, { extensions = "boolean" })
  local extensions, backend = options and options.extensions, options and options.backend
  local repo, message, code = mjchanged.open(directory, { backend = backend })
  if not repo then
    return nil, message, code
  end
  local setup = { repo = repo, backend = backend, extensions = extensions ~= false, host_extensions = {} }
  return (setmetatable(setup, Workspace))
end

---@param key any
---@return boolean
function workspace.is_session_key(key)
  return require("mjchanged.sessions.keys").is_valid(key)
end

---As `repo:changed`, with the extensions' sources and stores. With `session`, an open session's work.
---@param options mjchanged.ChangedOptions|{ session: boolean?, session_key: string? }|nil
---@return mjchanged.Result? result
---@return string? message, mjchanged.Code? code
function Workspace:changed(options)
  check(options, {})
  if not (options and options.session) then
    return with_snapshot(self, options, Snapshot.changed)
  end
  return with_snapshot(self, options, function(snapshot, given)
    if given.staged or given.to then
      failure.raise("invalid", "'session' cannot be used with 'staged' or 'to'")
    end
    local session = require("mjchanged.session")
    return session.changed(snapshot, session.meant(snapshot, given), given)
  end)
end

---git's diff of the changes in a result of `changed`, new files included.
---@param result mjchanged.Result
---@param options mjchanged.DiffOptions?
---@return mjchanged.Diff? diff
---@return string? message, mjchanged.Code? code
function Workspace:diff(result, options)
  check({ ["result.changes"] = type(result) == "table" and result.changes }, { ["result.changes"] = "table!" })
  check(options, {})
  return with_snapshot(self, options, function(snapshot, given)
    return require("mjchanged.patch.diff")(snapshot, result, given, given.relative and self:prefix() or "")
  end)
end

---As `repo:classifier`, with the extensions' sources and stores.
---@param options mjchanged.ClassifierOptions?
---@return mjchanged.Classifier? classifier
---@return string? message, mjchanged.Code? code
function Workspace:classifier(options)
  check(options, {})
  return with_snapshot(self, options, function(snapshot, given)
    local classifier = snapshot:new_classifier { at = given.at, lazy = given.lazy }
    mjchanged._internal.add_warnings(classifier, snapshot.warnings.list)
    return classifier
  end)
end

---@class mjchanged.WriteOptions: mjchanged.Locking
---@field body string|(fun(): string)|nil A function is called once the kind is known to exist.
---@field since string?
---@field untracked "normal"|"all"|nil
---@field outcome "closed"|"interrupted"|nil For a session.
---@field worker string? For a session.
---@field if_none "fail"|"ignore"|nil For a session.
---@field session_key string?
---@field [string] any For an extension's `ctx.options`.

---Writes a record of any kind. Its `changed_files` always comes from the classifier.
---@param kind string
---@param options mjchanged.WriteOptions?
---@return mjchanged.Written? written
---@return string? message, mjchanged.Code? code
---@return { warnings: mjchanged.Warning[], argument: "kind"|"body"|nil }? details Of a failure.
function Workspace:write(kind, options)
  check({ kind = kind }, { kind = "string!" })
  check(options, { since = "string", untracked = "string", worker = "string" })
  local own = {} ---@type table<string, any> In the copy, the body becomes a string.
  for name, value in
    pairs(options or {} --[[@as table<string, any>]])
  do
    own[name] = value
  end
  check(own, type(own.body) == "function" and {} or { body = "string" })
  return with_call(self, own, function(call)
    local ok, outcome = pcall(require("mjchanged.extensions.writers"), call, kind)
    if ok then
      return outcome
    elseif not failure.is(outcome) then
      error(outcome, 0)
    end
    local failed = outcome --[[@as mjchanged.Failure]]
    return nil, failed.message, failed.code, { warnings = call.snapshot.warnings.list, argument = failed.argument }
  end)
end

---@param options mjchanged.StartOptions?
---@return mjchanged.OpenSession? session
---@return string? message, mjchanged.Code? code
function Workspace:start_session(options)
  check(options, { worker = "string", baseline = "boolean", session_key = "string" })
  return with_snapshot(self, options, require("mjchanged.sessions.start"))
end

---Takes in one event of a tool whose calls are followed. An unknown key opens a session.
---@param options mjchanged.FollowOptions
---@return mjchanged.FollowResult? result
---@return string? message, mjchanged.Code? code
function Workspace:follow(options)
  check(options, { key = "string!", event = "string!", worker = "string", model = "string", note = "string" })
  check(options, { call = "string", cwd = "string", background = "boolean", duration = "number" })
  check(options, { paths = "list of strings", edited = "list of strings", failed = "boolean" })
  return with_snapshot(self, options, function(snapshot)
    return require("mjchanged.follow.event")(snapshot, options, function(...)
      require("mjchanged.links.tell")(...)
    end)
  end)
end

---Stages the records of the sessions whose changes are staged, and those that are late.
---@param options { all: boolean? }|mjchanged.Locking|nil
---@return { records: string[], warnings: mjchanged.Warning[] }? attached With the records' paths, from the root.
---@return string? message, mjchanged.Code? code
function Workspace:attach(options)
  check(options, { all = "boolean" })
  return with_snapshot(self, options, function(snapshot, given)
    local is_due = require("mjchanged.follow.journal").may_have_records(snapshot)
    local records = is_due and require("mjchanged.links.attach")(snapshot, given) or {}
    return { records = records, warnings = snapshot.warnings.list }
  end)
end

---The commit of each line of a file, and the session that wrote it.
---@param options mjchanged.BlameOptions
---@return mjchanged.Blame? blame
---@return string? message, mjchanged.Code? code
function Workspace:blame(options)
  check(options, { path = "string!", rev = "string", first = "integer", last = "integer" })
  return with_call(self, options, function(call)
    return require("mjchanged.links.blame")(call.snapshot, call.registry:stores(call.snapshot), options)
  end)
end

---The open sessions in the order of their keys: those that a command started, and then the followed ones.
---@return mjchanged.OpenSession[]? sessions
---@return string? message, mjchanged.Code? code
function Workspace:sessions()
  return with_snapshot(self, nil, require("mjchanged.session").all)
end

---Runs a function of records/find on the stores, once the caller's query has been checked.
---@param ws mjchanged.Workspace
---@param query mjchanged.Query?
---@param search fun(snapshot: mjchanged.Snapshot, stores: mjchanged.Store[], query: mjchanged.Query): any
---@return any, any, any
local function with_stores(ws, query, search)
  local fault = require("mjchanged.records.query").fault(query)
  if fault then
    error("bad argument: " .. fault, 2)
  end
  return with_call(ws, nil, function(call)
    local stores = call.registry:stores(call.snapshot)
    local given = query or {}
    for _, warning in ipairs(given.on_warning and call.snapshot.warnings.list or {}) do
      given.on_warning(warning) -- such as an extension that failed, whose store is then not read
    end
    return search(call.snapshot, stores, given)
  end)
end

---The readable records of every store, oldest first, unless the query says otherwise.
---@param query mjchanged.Query?
---@return (fun(): mjchanged.Record?)? iterator
---@return string? message, mjchanged.Code? code
function Workspace:records(query)
  return with_stores(self, query, require("mjchanged.links.linked").records)
end

---The newest record on this branch, or of a `session_id` or a `commit`, and where HEAD is now.
---@param query mjchanged.Query?
---@return mjchanged.Located? record
---@return string? message, mjchanged.Code? code
function Workspace:latest(query)
  return with_stores(self, query, function(snapshot, stores, given)
    local find = require("mjchanged.records.find")
    local search = given.commit and require("mjchanged.links.linked").records or find.records
    return find.latest(snapshot, stores, given, search)
  end)
end

---The record in one file, and where HEAD is now.
---@param path string Relative to the root.
---@return mjchanged.Located? record
---@return string? message, mjchanged.Code? code
function Workspace:record(path)
  check({ path = path }, { path = "string!" })
  return with_stores(self, nil, function(snapshot, stores)
    return require("mjchanged.records.find").at(snapshot, stores, path)
  end)
end

---The names of the record kinds, extensions' included.
---@return string[]
function Workspace:kinds()
  local kinds = assert(with_call(self, nil, function(call)
    return call.registry.writers
  end))
  return require("mjchanged.util.lists").pluck(kinds, "name")
end

---What a reviewer wants to know of the changes since a revision, or else of the uncommitted ones.
---@param options { since: string?, to: string?, format: "markdown"|"html"|nil }?
---@return mjchanged.Review? report
---@return string? message, mjchanged.Code? code
function Workspace:report(options)
  check(options, { since = "string", to = "string", format = "string" })
  return with_call(self, options, function(call)
    return require("mjchanged.report.build")(call.snapshot, call.registry:stores(call.snapshot), call.options)
  end)
end

---@param options { since: string?, deployed: string?, progress: fun(done: integer, total: integer)? }?
---@return mjchanged.Diagnosis? diagnosis
---@return string? message, mjchanged.Code? code
function Workspace:doctor(options)
  check(options, { since = "string", deployed = "string", progress = "function" })
  return with_call(self, options, require("mjchanged.doctor"))
end

---Proposes rules for the scope's `out.generated`, and with `write` adds them to it.
---@param options mjchanged.SuggestOptions?
---@return mjchanged.Suggestion? suggestion
---@return string? message, mjchanged.Code? code
function Workspace:suggest(options)
  check(options, { write = "boolean", progress = "function", files = "list of strings" })
  return with_snapshot(self, options, require("mjchanged.suggest.propose"))
end

---Has the repository's coding agents and its git run mjchanged, or with `remove` stop doing so.
---@param options mjchanged.InitOptions?
---@return mjchanged.Initialized? result
---@return string? message, mjchanged.Code? code
function Workspace:init(options)
  check(options, { agents = "table" })
  return with_snapshot(self, options, require("mjchanged.agents.set_up").run)
end

---Calls `generate`, and finds the tracked or listed files that were written while it ran.
---@param generate fun()
---@return mjchanged.Watched? watched
---@return string? message, mjchanged.Code? code
function Workspace:watch(generate)
  check({ generate = generate }, { generate = "function!" })
  local watch = require("mjchanged.suggest.watch")
  return failure.catch(function()
    local before = failure.check(with_snapshot(self, nil, watch.start))
    generate()
    return with_snapshot(self, before, watch.finish)
  end)
end

---Adds a host's own extension, which runs unrestricted. A wrong shape or a taken name raises.
---@param extension mjchanged.Extension
---@return mjchanged.Workspace self
function Workspace:use(extension)
  self.repo:root() -- raises once closed
  local fault = calls.host_registry(self):add(extension)[1]
  if fault then
    error("bad extension: " .. fault.message, 2)
  end
  table.insert(self.host_extensions, extension)
  return self
end

---@return string root The work tree's absolute path.
function Workspace:root()
  return self.repo:root()
end

---@return string prefix The directory that was opened, from the root: "" or such as "src/".
function Workspace:prefix()
  return self.repo:prefix()
end

function Workspace:close()
  self.repo:close()
end

Workspace.__close = Workspace.close

return workspace
