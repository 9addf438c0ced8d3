--- The one way in which a record is written. `changed_files` and the stamp are made here, for every
--- kind, so no writer can pass the classifier by.
local emit = require("mjchanged.records.emit")
local failure = require("mjchanged.util.failure")
local head_declarations = require("mjchanged.records.head_declarations")
local internal = require("mjchanged")._internal
local moment_of = require("mjchanged.records.moment")
local quoting = require("mjchanged.util.quoting")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")

---@class mjchanged.Content
---@field changed mjchanged.Result|mjchanged.FollowedResult
---@field body string
---@field fields fun(moment: mjchanged.Moment): mjchanged.Field[], mjchanged.Field[] Before and after the list.
---@field label string? A part of the file's name.
---@field moment mjchanged.Moment? The default is here and now.
---@field left table<string, mjchanged.Holding>? What a followed session left at each path.
---@field session { session_id: string, worker: string? }? The one that it is written in.

-- The most that common file systems take, eCryptfs aside.
local LONGEST_NAME = 255

---@param moment mjchanged.Moment
---@param label string?
---@return string
local function name_of(moment, label)
  local front = moment.time:gsub("[-:]", "") .. "--" .. (label and label .. "--" or "")
  local back = ("--%s--%016x.md"):format(moment.head:sub(1, 7), moment.serial)
  return front .. moment.branch:gsub("[^A-Za-z0-9._-]", "-"):sub(1, LONGEST_NAME - #front - #back) .. back
end

---No list names a record, so nothing else would show that one is about to be published.
---@param snapshot mjchanged.Snapshot
---@param path string
local function warn_unless_ignored(snapshot, path)
  local local_half = (snapshot:layout().state.path or ""):match("^.*/") ---@type string?
  if local_half and text.starts(path, local_half) and internal.declarations.is_ignored(snapshot.git, path) == false then
    local message = "git would stage the local records in %s: add that directory to .gitignore"
    snapshot.warnings:say(message, quoting.path(local_half))
  end
end

---@param snapshot mjchanged.Snapshot
---@param store string From the root, or absolute.
---@param content mjchanged.Content
---@return string path
return function(snapshot, store, content)
  local changed = content.changed
  local moment = content.moment or moment_of(snapshot, changed)
  local before, after = content.fields(moment)
  local list = { files = changed.files, counts = changed.counts, session = content.session }
  list.left, list.uncertain, list.hand_edited = content.left, changed.uncertain, changed.hand_edited
  list.declarations_differ = head_declarations.needs_mark(snapshot, moment.head, changed.files)
  local record = emit.record(before, list, after, content.body)
  if #record > stores.LARGEST_RECORD then
    failure.raise("limit", "the record would be larger than the limit of 64 MiB, and could not be read")
  end
  local name = name_of(moment, content.label)
  failure.about(quoting.path(store), internal.files.publish(stores.absolute(snapshot, store), name, record))
  warn_unless_ignored(snapshot, store .. "/" .. name)
  return store .. "/" .. name
end
