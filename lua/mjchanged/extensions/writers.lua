--- Runs a kind's writer, built in or not, and hands what it gives to the one write path.
local Registry = require("mjchanged.extensions.registry")
local body = require("mjchanged.records.body")
local emit = require("mjchanged.records.emit")
local failure = require("mjchanged.util.failure")
local full_context = require("mjchanged.extensions.context.full")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local quoting = require("mjchanged.util.quoting")
local session = require("mjchanged.session")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
local write = require("mjchanged.records.write")

---@class mjchanged.Written
---@field path string? Relative to the root, unless the record waits. Absent only where a close had nothing to write.
---@field changed mjchanged.Result? Absent only where no session was open.
---@field warnings mjchanged.Warning[]
---@field existing boolean? The session had its record already, and nothing was written.

---The options that every kind takes.
local USUAL = lists.set { "body", "since", "untracked", "session_key", "on_wait", "lock_timeout" }

---An extension may not set these, any more than the computed keys: they come from the task, or change how a record is read.
local RESERVED = lists.set { "profile", "owner", "schema", "changed_files_excluded" }

---@param fault mjchanged.Warning
---@return any never
local function reject(fault)
  local place = quoting.place(fault)
  return failure.raise("invalid", "%s%s", place and place .. ": " or "", fault.message)
end

---@param kind mjchanged.Entry
---@param method "validate"|"fields"
---@param ... any
---@return any first
---@return any second
local function ask(kind, method, ...)
  local ok, first, second = Registry.call(kind, method, ...)
  if not ok then
    reject(first)
  end
  return first, second
end

---@param moment mjchanged.Moment
---@return mjchanged.Field[]
local function usual_fields(moment)
  return {
    { "schema_version", 1 },
    { "created_at", moment.time, style = "plain" },
    { "task_id", moment.task.id or "none" },
    { "profile", moment.task.profile or "none" },
    { "owner", moment.task.owner or "" },
    { "repository_id", moment.common_dir },
    { "worktree", moment.root },
    { "branch", moment.branch },
    { "head", moment.head },
    { "working_tree", moment.working_tree },
  }
end

---@param value any
---@return boolean
local function is_scalar(value)
  return type(value) == "string" or type(value) == "boolean" or (type(value) == "number" and value - value == 0) -- finite
end

---What a kind's `fields` returns, in name order.
---@param kind mjchanged.Entry
---@param ctx mjchanged.Context
---@return mjchanged.Field[]
local function own_fields(kind, ctx)
  local given = kind.value.fields and ask(kind, "fields", ctx) ---@type table<string, any>?
  if given ~= nil and type(given) ~= "table" then
    reject(Registry.fault(kind, ("gave a %s as its fields, not a table"):format(type(given))))
  end
  return lists.map(text.sorted_keys(given or {}), function(key)
    local value, fault = given and given[key], nil ---@type any, string?
    if body.computed_keys[text.lower(key)] or RESERVED[text.lower(key)] then
      fault = "cannot set the computed field '%s'"
    elseif not key:find("^[A-Za-z_][A-Za-z0-9_-]*$") or not emit.reads_back_plain(key) then
      fault = "gave the field '%s', but a name is a word of letters, digits, '_' and '-', and no YAML keyword"
    elseif not is_scalar(value) and not lists.is_list(value, is_scalar) then
      fault = "gave a '%s' that is not a string, a number, a boolean or a list of those"
    end
    if fault then
      reject(Registry.fault(kind, fault:format(key)))
    end
    return { key, value }
  end)
end

---In a session with a baseline, a record names the session's work so far.
---@param call mjchanged.Call
---@param kind mjchanged.Entry
---@param draft mjchanged.Draft
---@return mjchanged.Written
local function write_usual(call, kind, draft)
  local snapshot = call.snapshot
  local open = session.if_any(snapshot, call.options)
  local find_changed = once(function(_)
    return open and open.baseline and session.changed(snapshot, open, draft.listing) or snapshot:changed(draft.listing)
  end)
  local ctx = full_context(call, kind, find_changed)
  if kind.value.validate then
    local valid, cause = ask(kind, "validate", draft.body, ctx)
    if not valid then
      local unexplained = ("the kind '%s' rejects the body: its validate did not return true"):format(kind.name)
      body.reject("invalid", "%s", type(cause) == "string" and cause or unexplained)
    end
  end
  local changed = find_changed(call)
  local path = write.record(snapshot, draft.store, {
    changed = changed,
    body = draft.body,
    session = open,
    fields = function(moment)
      return usual_fields(moment), own_fields(kind, ctx)
    end,
  })
  return { path = path, changed = changed, warnings = snapshot.warnings.list }
end

---@param call mjchanged.Call
---@param kind mjchanged.Entry
local function warn_of_ignored_options(call, kind)
  for _, name in ipairs(kind.origin.is_builtin and text.sorted_keys(call.options) or {}) do
    if not (USUAL[name] or (kind.value.options or {})[name]) then
      call.snapshot.warnings:say("the kind '%s' ignores the option '%s'", kind.name, name)
    end
  end
end

---@param call mjchanged.Call
---@param name string
---@return mjchanged.Written
return function(call, name)
  local snapshot, options = call.snapshot, call.options
  local kind = lists.find(call.registry.writers, function(writer)
    return writer.name == name
  end)
  if not kind then
    local kinds = table.concat(lists.pluck(call.registry.writers, "name"), ", ")
    error(failure.new("invalid", ("unknown kind '%s'; the kinds are %s"):format(name, kinds), "kind"))
  end
  local store = stores.writable(Registry.store_of(snapshot, kind))
  if type(options.body) == "function" then
    options.body = options.body()
  end
  warn_of_ignored_options(call, kind)
  local untracked = options.untracked == "no" and "normal" or options.untracked ---@type string?
  ---@type mjchanged.Draft
  local draft = {
    store = store,
    body = body.accept(snapshot, options.body or ""),
    listing = { since = options.since, untracked = untracked, for_record = true },
  }
  if draft.body ~= "" and not snapshot.git:is_ignored(store .. "/record.md") then
    draft.body = require("mjchanged.notes.clean").for_record(snapshot, draft.body)
  end
  return kind.value.write and kind.value.write(call, draft) or write_usual(call, kind, draft)
end
