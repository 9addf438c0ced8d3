--- The `ctx` of a writer or a check. The built-in ones get nothing more. What only some of its
--- functions need is loaded when they are called, as most writers call none.
local Registry = require("mjchanged.extensions.registry")
local basic = require("mjchanged.extensions.context.basic")
local failure = require("mjchanged.util.failure")
local guards = require("mjchanged.extensions.context.guards")
local internal = require("mjchanged")._internal
local limits = require("mjchanged.extensions.limits")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local settings = require("mjchanged.records.settings")
local stores = require("mjchanged.records.stores")

---docs/extensions.md describes each function.
---@class mjchanged.Context: mjchanged.BasicContext
---@field changed fun(options: { untracked: string?, files_only: boolean? }?): mjchanged.Result?, string?, mjchanged.Code?
---@field tracked fun(): string[]?, string?, mjchanged.Code?
---@field peek fun(path: string): string?, string?, mjchanged.Code?
---@field attribute fun(path: string, name: string): string|boolean|nil, boolean
---@field signs fun(paths: string[]): table<string, mjchanged.SignName>?, string?, mjchanged.Code?
---@field setup fun(): mjchanged.Initialized?, string?, mjchanged.Code?
---@field match fun(path: string): mjchanged.Rule?
---@field declarations fun(commit: string?): mjchanged.Declarations?, string?, mjchanged.Code?
---@field policy fun(key: string): any
---@field records fun(filters: mjchanged.Query?): fun(): mjchanged.Record?
---@field waiting fun(): mjchanged.Record[]?, string?, mjchanged.Code?
---@field stores fun(): mjchanged.ListedStore[]?, string?, mjchanged.Code?
---@field record fun(path: string): mjchanged.Record|false|nil, string?
---@field sessions fun(): mjchanged.OpenSession[]?, string?, mjchanged.Code?

---The declarations of the work tree or of a commit. The methods are a classifier's.
---@class mjchanged.Declarations
---@field manifest string
---@field scope string? Absent, as is `policy`, where the manifest names a place that is refused.
---@field policy string?
---@field sources string[]
---@field fingerprint string? Of a commit's. It is the same for commits that declare the same.
---@field explain fun(self: any, path: string): mjchanged.Rule[]
---@field sift fun(self: any, paths: string[]): string[], string[]
---@field rules fun(self: any): mjchanged.Rule[]

---@class mjchanged.ListedStore: mjchanged.Store
---@field path string
---@field files string[] Those that should be records, in name order.
---@field cause string? Why it cannot be listed.
---@field former true? A default place for sessions that is not the store now, so nothing else reads it.

---What one `ctx` works with. Each method is a function of that `ctx`, but raises its failure.
---@class mjchanged.Access
---@field entry mjchanged.Entry The writer or the check that has the `ctx`.
---@field call mjchanged.Call
---@field snapshot mjchanged.Snapshot
---@field find_changed fun(call: mjchanged.Call): mjchanged.Result
---@field records_in_loops integer How many names of records its unfinished loops hold.
---@field results table<boolean, mjchanged.Result> Those that name each new file, by whether they have the files only.
---@field declared table<string, mjchanged.Declarations> The work tree's, and commits' by their fingerprints.
local Access = {}

local FILES_IN_A_BATCH = 4096

---A host's extension gets a copy of a value that the call goes on using, so that it cannot edit what a
---record is about to say. The sandbox makes its own copy, and a built-in edits nothing.
---@generic T
---@param entry mjchanged.Entry
---@param value T
---@return T
local function share(entry, value)
  if entry.file or entry.origin.is_builtin or type(value) ~= "table" then
    return value
  end
  local original, copy = value, {} ---@type table<any, any>, table<any, any>
  for key, item in pairs(original) do
    copy[key] = share(entry, item)
  end
  return copy
end

---Calls `action` for a function of `ctx` that has no way to return a failure, and so raises its message.
---@generic T
---@param action fun(...: any): T
---@param ... any
---@return T
local function must(action, ...)
  local value, message = failure.catch(action, ...)
  return value or error(message, 0)
end

---@param options any
---@return mjchanged.Result
function Access:changed(options)
  if type(options) ~= "table" or options.untracked ~= "all" then
    return share(self.entry, self.find_changed(self.call))
  end
  local files_only, results = options.files_only and true or false, self.results
  results[files_only] = results[files_only] or self.snapshot:changed { untracked = "all", files_only = files_only }
  return share(self.entry, results[files_only])
end

---@return string[]
function Access:tracked()
  return share(self.entry, self.snapshot:tracked())
end

---@param path string
---@return string
function Access:peek(path)
  local snapshot, most = self.snapshot, require("mjchanged.suggest.signs").bytes
  local real = failure.about(guards.path("ctx.peek", path), guards.readable(snapshot, self.entry, path))
  local start, cause, code = internal.files.read(snapshot:absolute(real), most, true)
  local head = code == "missing" and snapshot:facts().head
  if head then
    start = snapshot.git:read(head, real, most)
  end
  return failure.about(path, start, cause, code)
end

---@type fun(snapshot: mjchanged.Snapshot): mjchanged.Attributes
local attributes_of = once(function(snapshot)
  return snapshot:hold("attributes", must(failure.check, snapshot.git:attributes()))
end)

---@param path string
---@param name any
---@return string|boolean|nil value
---@return boolean is_known
function Access:attribute(path, name)
  if type(name) ~= "string" then
    error("ctx.attribute takes a path and the name of an attribute", 0)
  end
  return attributes_of(self.snapshot):get(guards.path("ctx.attribute", path), name)
end

---@type fun(access: mjchanged.Access): table<string, boolean>
local changed_paths = once(function(access)
  return require("mjchanged.suggest.survey").changed_paths(
    Access.changed(access, { untracked = "all", files_only = true })
  )
end)

---@param paths string[]
---@return table<string, mjchanged.SignName>
function Access:signs(paths)
  local snapshot, survey = self.snapshot, require("mjchanged.suggest.survey")
  ---@param path string
  ---@return boolean
  local function has_changed(path)
    return changed_paths(self)[path]
  end
  if not self.entry.file then
    return survey.by_reading(snapshot, paths, nil, has_changed)
  end
  local found = {} ---@type table<string, mjchanged.SignName>
  guards.in_batches(self.entry, "ctx.signs", paths, FILES_IN_A_BATCH, function(batch)
    local inside = lists.filter(batch, function(path)
      return guards.readable(snapshot, self.entry, path) == path
    end)
    for path, sign in pairs(survey.by_reading(snapshot, inside, nil, has_changed)) do
      found[path] = sign
    end
  end)
  return found
end

---@return mjchanged.Initialized
function Access:setup()
  return require("mjchanged.agents.set_up").survey(self.snapshot)
end

---@param path string
---@return mjchanged.Rule?
function Access:match(path)
  return must(self.snapshot.classifier, self.snapshot):match(guards.path("ctx.match", path))
end

---@type fun(snapshot: mjchanged.Snapshot): { fingerprint: string?, classifier: mjchanged.Classifier }
local last_compiled = once(function()
  return {}
end)

---A classifier can be large, so only that of one commit is kept at a time.
---@param snapshot mjchanged.Snapshot
---@param commit string? Nil for the work tree.
---@param fingerprint string
---@return mjchanged.Classifier
local function compile(snapshot, commit, fingerprint)
  local last = last_compiled(snapshot)
  if commit and last.fingerprint ~= fingerprint then
    last.classifier = snapshot:hold("a commit's classifier", snapshot:new_classifier({ at = commit }, {}))
    last.fingerprint = fingerprint
  end
  return commit and last.classifier or snapshot:classifier()
end

---@param access mjchanged.Access
---@param commit string?
---@param fingerprint string
---@return mjchanged.Declarations
local function lend(access, commit, fingerprint)
  local snapshot, entry = access.snapshot, access.entry
  local layout = commit and failure.check(snapshot.git:layout(commit)) or snapshot:layout()
  local added = commit and {} or lists.pluck(access.call.registry.sources, "name")
  return {
    manifest = layout.manifest,
    scope = layout.scope.path,
    policy = layout.policy.path,
    sources = lists.append(lists.slice(Registry.DECLARATIONS, 1), added),
    fingerprint = commit and internal.text.to_base64(fingerprint),
    explain = function(_, path)
      return must(compile, snapshot, commit, fingerprint):explain(guards.path("explain", path))
    end,
    sift = function(_, paths)
      local classifier = must(compile, snapshot, commit, fingerprint)
      if not entry.file then
        return classifier:sift(paths)
      end
      return guards.split(entry, "sift", paths, function(path)
        return classifier:sift({ path })[1]
      end)
    end,
    rules = function()
      return must(compile, snapshot, commit, fingerprint):rules()
    end,
  }
end

---@param commit any
---@return mjchanged.Declarations
function Access:declarations(commit)
  local fingerprint = "the work tree"
  if commit == nil then
    self.snapshot:classifier() -- so that its failure is this function's
  elseif type(commit) == "string" and #commit <= 64 and (commit == "HEAD" or commit:find("^[0-9a-f]+$")) then
    fingerprint = failure.check(self.snapshot.git:fingerprint(commit))
  else
    error("ctx.declarations takes the id of a commit, 'HEAD', or nothing", 0)
  end
  self.declared[fingerprint] = self.declared[fingerprint] or lend(self, commit, fingerprint)
  return self.declared[fingerprint]
end

---@param key any
---@return any
function Access:policy(key)
  if not settings.POLICY[key] then
    error("ctx.policy takes 'checkpoint.max_body_lines' or 'handover.required_sections'", 0)
  end
  return settings.policy(self.snapshot, key)
end

---@type fun(call: mjchanged.Call): mjchanged.ListedStore[]
local listed_stores = once(function(call)
  local snapshot = call.snapshot ---@type mjchanged.Snapshot
  local all = stores.distinct(snapshot, call.registry:stores(snapshot))
  for _, default in ipairs(snapshot:layout().default_sessions) do
    local path = snapshot:confine(default, true)
    if path and not lists.set(lists.pluck(all, "path"))[path] then
      all[#all + 1] = { path = path, kind = "session", former = true }
    end
  end
  return lists.map(all --[[@as mjchanged.ListedStore[] ]], function(store)
    local names, cause = stores.names_in(snapshot, store.path)
    local files = lists.map(names or {}, function(name)
      return store.path .. "/" .. name
    end)
    return { path = store.path, kind = store.kind, files = files, cause = cause, former = store.former }
  end)
end)

---@return mjchanged.ListedStore[]
function Access:stores()
  return share(self.entry, listed_stores(self.call))
end

---Until it has ended, an iterator holds the names of all records in the host's memory.
---@param access mjchanged.Access
---@param iterator (fun(): mjchanged.Record?)?
---@return fun(): mjchanged.Record?
local function counted(access, iterator)
  local count = 1
  for _, store in ipairs(listed_stores(access.call)) do
    count = count + #store.files
  end
  if access.records_in_loops > limits.records_in_loops then
    error(("past the limit of %d records in unfinished loops"):format(limits.records_in_loops), 0)
  end
  access.records_in_loops = access.records_in_loops + count
  return function()
    local record = iterator and iterator()
    if iterator and not record then
      iterator, access.records_in_loops = nil, access.records_in_loops - count
    end
    return record
  end
end

---@param filters any
---@return fun(): mjchanged.Record?
function Access:records(filters)
  filters = type(filters) == "table" and filters or {}
  local fault = require("mjchanged.records.query").fault(filters)
  local paths = not fault and self.entry.file and filters.paths or {} ---@type string[]
  if fault or #paths > limits.filter_paths then
    error("ctx.records: " .. (fault or ("past the limit of %d 'paths'"):format(limits.filter_paths)), 0)
  end
  for _, path in ipairs(paths) do
    guards.path("ctx.records", path)
  end
  local all = self.call.registry:stores(self.snapshot)
  local iterator = must(require("mjchanged.links.linked").records, self.snapshot, all, filters)
  return self.entry.file and counted(self, iterator) or iterator
end

---A store is known to be inside the work tree, and a record is never read through a link.
---@param path string
---@return mjchanged.Record|false|nil record False for a file that says it is no record.
---@return string? cause
---@return mjchanged.Code? code
function Access:record(path)
  local store = stores.holding(listed_stores(self.call), guards.path("ctx.record", path))
  if not store or path:find("\0", 1, true) then
    return nil, "not a file of a store"
  end
  local record, cause, code = stores.read(self.snapshot, store, path)
  if not (record or cause) then
    return false
  elseif cause and self.entry.file and guards.is_ignored(self.snapshot, path) then
    return nil, "not a readable record", code -- the cause may quote the file
  end
  return record, cause, code
end

---@return mjchanged.Record[]
function Access:waiting()
  return stores.waiting(self.snapshot)
end

---@return mjchanged.OpenSession[]
function Access:sessions()
  return lists.filter(require("mjchanged.sessions.open_sessions").all(self.snapshot), function(session)
    return not self.entry.file or self.snapshot:confine(session.path) -- a link may lead out of the work tree
  end)
end

---@param call mjchanged.Call
---@param entry mjchanged.Entry
---@param find_changed fun(call: mjchanged.Call): mjchanged.Result It gives the same result each time.
---@return mjchanged.Context
return function(call, entry, find_changed)
  local ctx, methods = basic(call, entry), Access ---@type table<string, any>, table<string, function>
  local access = { call = call, snapshot = call.snapshot, entry = entry, find_changed = find_changed }
  access.records_in_loops, access.results, access.declared = 0, {}, {}
  for name, method in pairs(methods) do
    ctx[name] = function(...)
      return failure.catch(method, access, ...)
    end
  end
  return ctx
end
