--- The one way in which a record is written. `changed_files` and the stamp are made here, for every
--- kind, so no writer can pass the classifier by.
local Registry = require("mjchanged.extensions.registry")
local body = require("mjchanged.record.body")
local context = require("mjchanged.extensions.context")
local departure = require("mjchanged.record.departure")
local emit = require("mjchanged.record.emit")
local failure = require("mjchanged.failure")
local fields = require("mjchanged.record.fields")
local internal = require("mjchanged")._internal
local moment_of = require("mjchanged.record.moment")
local quoting = require("mjchanged.quoting")
local stores = require("mjchanged.record.stores")

---@class mjchanged.Written
---@field path string Relative to the root.
---@field changed mjchanged.Result
---@field warnings mjchanged.Warning[]
---@field existing boolean? The session had its record already, and nothing was written.

---How a built-in kind departs from the usual record.
---@class mjchanged.Draft
---@field since string? The default for the option.
---@field label string? A part of the file's name.
---@field existing string? A record that makes this one needless.
---@field fields? fun(moment: mjchanged.Moment): mjchanged.Field[], mjchanged.Field[] Before and after the list.
---@field finish? fun() Called once the record is there.

-- The most that common file systems take, eCryptfs aside.
local LONGEST_NAME = 255

---@param moment mjchanged.Moment
---@param label string?
---@return string
local function name_of(moment, label)
  local front = moment.time:gsub("[-:]", "") .. "--" .. (label and label .. "--" or "")
  local back = ("--%s--%016x.md"):format(moment.head:sub(1, 7), moment.noise)
  return front .. moment.branch:gsub("[^A-Za-z0-9._-]", "-"):sub(1, LONGEST_NAME - #front - #back) .. back
end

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

---@param kind mjchanged.Entry
---@param content string
---@param ctx mjchanged.Context
local function validate(kind, content, ctx)
  if not kind.value.validate then
    return
  end
  local valid, cause = ask(kind, "validate", content, ctx)
  if not valid then
    local unexplained = ("the kind '%s' rejects the body: its validate did not return true"):format(kind.name)
    body.reject("invalid", "%s", type(cause) == "string" and cause or unexplained)
  end
end

---@param kind mjchanged.Entry
---@param ctx mjchanged.Context
---@return mjchanged.Field[]
local function own_fields(kind, ctx)
  local own, wrong = fields.of_extension(kind.value.fields and ask(kind, "fields", ctx))
  return own or reject(Registry.fault(kind, wrong --[[@as string]]))
end

---@param view mjchanged.View
---@param store string
---@param name string
---@param record string
---@return string path
local function publish(view, store, name, record)
  if #record > stores.LARGEST_RECORD then
    failure.raise("limit", "the record would be larger than the limit of 64 MiB, and could not be read")
  end
  failure.about(quoting.path(store), internal.publish(view:absolute(store), name, record))
  return store .. "/" .. name
end

---@param view mjchanged.View
---@param name string
---@return mjchanged.Written
return function(view, name)
  local options = view.options
  local kind = failure.check(view:registry():kind(name))
  local store = stores.writable(stores.place_of(view, kind))
  local content = body.accept(view, options.body or "")
  local draft = kind.value.draft and kind.value.draft(view) or {} ---@type mjchanged.Draft

  ---@return mjchanged.Result
  local function find_changed()
    local untracked = options.untracked == "no" and "normal" or options.untracked ---@type string?
    return view:changed { since = options.since or draft.since, untracked = untracked, for_record = true }
  end
  local ctx = context.full(view, kind, find_changed)
  validate(kind, content, ctx)
  local changed = view:once(find_changed)

  local path = draft.existing
  if not path then
    local moment = moment_of(view, changed)
    local before, after ---@type mjchanged.Field[], mjchanged.Field[]
    if draft.fields then
      before, after = draft.fields(moment)
    else
      before, after = fields.usual(view, moment), own_fields(kind, ctx)
    end
    local list = { files = changed.files, counts = changed.counts }
    list.departs_from_head = departure.needs_mark(view, moment.head, changed.files)
    path = publish(view, store, name_of(moment, draft.label), emit.record(before, list, after, content))
  end
  if draft.finish then
    draft.finish()
  end
  return { path = path, changed = changed, warnings = view.warnings, existing = draft.existing and true }
end
