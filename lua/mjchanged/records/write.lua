--- The one way in which a record is written. `changed_files` and the stamp are made here, for every
--- kind, so no writer can pass the classifier by.
local emit = require("mjchanged.records.emit")
local evidence = require("mjchanged.records.evidence")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local quoting = require("mjchanged.util.quoting")
local settings = require("mjchanged.records.settings")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local write = {}

---@class mjchanged.Content
---@field changed { files: string[], counts: table<string, integer>, dirty: boolean? } A result of the classifier.
---@field body string
---@field fields fun(moment: mjchanged.Moment): mjchanged.Field[], mjchanged.Field[] Before and after the list.
---@field label string? A part of the file's name.
---@field followed mjchanged.FollowedFacts?
---@field session { session_id: string, worker: string? }? The one that it is written in.

---Where and when a record is written, in the words that records use.
---@class mjchanged.Moment
---@field time string
---@field head string Or "NONE".
---@field branch string Or "DETACHED".
---@field working_tree "dirty"|"clean"
---@field root string
---@field common_dir string
---@field origin string?
---@field task { id: string?, profile: string?, owner: string?, title: string? }
---@field serial integer It ends the file's name: 20 bits of microseconds, which order the records of one second, then 44 random bits.

-- The most that common file systems take, eCryptfs aside.
local LONGEST_NAME = 255

---os.time may lag behind the finer clock, so the microseconds since `seconds` can pass a million.
---@param seconds integer
---@return integer
local function serial_at(seconds)
  local microseconds = math.max(0, math.min(internal.system.microseconds() - seconds * 1000000, 0xfffff))
  return microseconds << 44 | failure.check(internal.system.random()) >> 20
end

---@param snapshot mjchanged.Snapshot
---@param changed { dirty: boolean? }
---@return mjchanged.Moment
function write.moment(snapshot, changed)
  local facts = snapshot:facts()
  local seconds = os.time()
  return {
    time = time.format(seconds),
    serial = serial_at(seconds),
    head = facts.head or "NONE",
    branch = facts.branch or "DETACHED",
    working_tree = changed.dirty and "dirty" or "clean",
    root = snapshot.root,
    common_dir = snapshot.common_dir,
    origin = facts.origin,
    task = settings.task(snapshot),
  }
end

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
  list.declarations_differ = evidence.needs_mark(snapshot, moment.head, changed.files)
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
  local moment = write.moment(snapshot, content.changed)
  local name, record = write.name(moment, content.label), write.text(snapshot, content, moment)
  local path, local_half = store .. "/" .. name, (snapshot:layout().state.path or ""):match("^.*/") ---@type string, string?
  local is_local = local_half ~= nil and text.starts(path, local_half)
  failure.about(quoting.path(store), internal.files.publish(snapshot:absolute(store), name, record, not is_local))
  -- No list names a record, so nothing else would show that this one is about to be published.
  if local_half and is_local and snapshot.git:is_ignored(path) == false then
    local message = "git would stage the local records in %s: add that directory to .gitignore"
    snapshot.warnings:say(message, quoting.path(local_half))
  end
  return path
end

return write
