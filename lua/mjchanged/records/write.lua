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

local write = {}

---@class mjchanged.Content
---@field changed { files: string[], counts: table<string, integer> } A result of the classifier.
---@field body string
---@field fields fun(moment: mjchanged.Moment): mjchanged.Field[], mjchanged.Field[] Before and after the list.
---@field label string? A part of the file's name.
---@field followed mjchanged.FollowedFacts?
---@field session { session_id: string, worker: string? }? The one that it is written in.

-- The most that common file systems take, eCryptfs aside.
local LONGEST_NAME = 255

---@param moment mjchanged.Moment
---@param label string?
---@return string
function write.name(moment, label)
  local front = moment.time:gsub("[-:]", "") .. "--" .. (label and label .. "--" or "")
  local back = ("--%s--%016x.md"):format(moment.head:sub(1, 7), moment.serial)
  return front .. moment.branch:gsub("[^A-Za-z0-9._-]", "-"):sub(1, LONGEST_NAME - #front - #back) .. back
end

---@param snapshot mjchanged.Snapshot
---@param content mjchanged.Content
---@param moment mjchanged.Moment
---@return string
function write.text(snapshot, content, moment)
  local changed = content.changed
  local before, after = content.fields(moment)
  local list =
    { files = changed.files, counts = changed.counts, session = content.session, followed = content.followed }
  list.declarations_differ = head_declarations.needs_mark(snapshot, moment.head, changed.files)
  local record = emit.record(before, list, after, content.body)
  if #record > stores.LARGEST_RECORD then
    failure.raise("limit", "the record would be larger than the limit of 64 MiB, and could not be read")
  end
  return record
end

---A record in the local half of `.ai` is private. Any other is a file like the rest of the work tree's.
---@param snapshot mjchanged.Snapshot
---@param store string
---@param content mjchanged.Content
---@return string path
function write.record(snapshot, store, content)
  local moment = moment_of(snapshot, content.changed)
  local name, record = write.name(moment, content.label), write.text(snapshot, content, moment)
  local path, local_half = store .. "/" .. name, (snapshot:layout().state.path or ""):match("^.*/") ---@type string, string?
  local is_local = local_half ~= nil and text.starts(path, local_half)
  failure.about(quoting.path(store), internal.files.publish(snapshot:absolute(store), name, record, not is_local))
  -- No list names a record, so nothing else would show that this one is about to be published.
  if local_half and is_local and internal.declarations.is_ignored(snapshot.git, path) == false then
    local message = "git would stage the local records in %s: add that directory to .gitignore"
    snapshot.warnings:say(message, quoting.path(local_half))
  end
  return path
end

return write
