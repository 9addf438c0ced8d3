--- The records that `attach` has written, and where each is now. A commit can be given up, reset or left
--- on a branch, so this is asked of git each time, and what a lost record held waits again.
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local trees = require("mjchanged.follow.trees")

local attached = {}

---@alias mjchanged.RecordPlace
---| "here" In HEAD's history, or not meant for any.
---| "elsewhere" On another branch.
---| "uncommitted" Its file is in the store, but no branch has it.
---| "lost"

---@class mjchanged.Attachment
---@field id mjchanged.Order
---@field session string
---@field name string
---@field path string From the root.
---@field root string Of the tree that it was written in.
---@field head string? The commit that its own was to follow.
---@field seen_in string? The last HEAD that had it.
---@field digest string Of its text.
---@field time string? With the next, what differs when it is written again.
---@field working_tree string?
---@field held table<mjchanged.Order, string> The path under which it has each of its changes.
---@field done mjchanged.Order[] The changes that it leaves nothing of to wait for.
---@field notes mjchanged.Order[]
---@field named string[]? The commits, as the journal has them, that it is a late record for.
---@field explains string[]?
---@field is_asked boolean? It was published by `--all`.
---@field is_untracked boolean? Git ignores the store, or someone has removed it from a commit.
---@field place mjchanged.RecordPlace

-- A record that is gone from HEAD is looked for in so many commits after its `head`.
local NEAREST = 3

---@param snapshot mjchanged.Snapshot
---@param commit string?
---@param record mjchanged.Attachment
---@return boolean
local function has(snapshot, commit, record)
  return snapshot.git:side(commit, record.path) ~= nil
end

---A revert deletes the file, but the commit that added it is still in the history.
---@param snapshot mjchanged.Snapshot
---@param head string
---@param record mjchanged.Attachment
---@return boolean
local function has_had(snapshot, head, record)
  local since = not record.seen_in and snapshot.git:between(record.head, head) or {}
  for i = 1, math.min(#since, NEAREST) do
    record.seen_in = has(snapshot, since[i], record) and since[i] or record.seen_in
  end
  return record.seen_in ~= nil and failure.catch(commits.has, snapshot, head, record.seen_in) == true
end

---@param snapshot mjchanged.Snapshot
---@param record mjchanged.Attachment
---@return mjchanged.RecordPlace
local function place_of(snapshot, record)
  local head = snapshot:facts().head
  if has(snapshot, head, record) then
    record.seen_in = head
    return "here"
  end
  local has_file = internal.files.kind(record.root .. "/" .. record.path) ~= nil
  if record.place == "lost" and not has_file then
    return "lost"
  elseif record.is_untracked or (head and has_had(snapshot, head, record)) then
    return "here"
  end
  local tip = lists.find(trees.newest_tips(snapshot), function(tip)
    return has(snapshot, tip, record)
  end)
  return tip and "elsewhere" or has_file and "uncommitted" or "lost"
end

---@param journal mjchanged.Journal
---@return mjchanged.Attachment[] records Oldest first.
function attached.read(journal)
  local records = journal:read("attached") ---@type mjchanged.Attachment[]
  for _, record in ipairs(records) do
    record.place = place_of(journal.snapshot, record)
  end
  return records
end

---@param records mjchanged.Attachment[]
---@return table<string, mjchanged.Attachment[]> by_session Those that are not lost.
function attached.by_session(records)
  local kept = lists.filter(records, function(record)
    return record.place ~= "lost"
  end)
  return lists.group(kept, function(record)
    return record.session
  end)
end

---@param records mjchanged.Attachment[]
---@return table<mjchanged.Order, true>
function attached.done(records)
  local is_done = {} ---@type table<mjchanged.Order, true>
  for _, record in ipairs(records) do
    for _, id in ipairs(record.done) do
      is_done[id] = true
    end
  end
  return is_done
end

return attached
