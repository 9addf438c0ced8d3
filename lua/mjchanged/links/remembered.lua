--- What a commit changed, remembered in the git directory. To find the records that it adds, two versions of
--- the store's tree must be unpacked, which in a large store costs far more than `git blame` does.
local internal = require("mjchanged")._internal
local journal_file = require("mjchanged.follow.journal_file")
local lists = require("mjchanged.util.lists")
local ranges = require("mjchanged.links.range")
local text = require("mjchanged.util.text")

-- A store of fewer records is quick enough, so nothing is written for it.
local FEWEST_RECORDS = 1000

---A commit never changes, so what is remembered is never stale. Any of it may be lost, or not be written.
---@param snapshot mjchanged.Snapshot
---@return fun(id: string): mjchanged.SidedChange[] changes_of
return function(snapshot)
  local directory, store = snapshot.common_dir .. "/mjchanged/cache/commits-1", snapshot:layout().sessions.path
  local is_large ---@type boolean?
  return function(id)
    local known = journal_file.read(directory .. "/" .. id)[1] ---@type mjchanged.SidedChange[]?
    local changes = known or ranges.changes_of(snapshot, id)
    local changes_store = not known
      and store
      and lists.find(changes, function(change)
        return text.parent(change.path) == store .. "/"
      end)
    if changes_store and is_large == nil then
      is_large = #(
          internal.files.list(snapshot:absolute(store --[[@as string]])) or {}
        ) >= FEWEST_RECORDS
    end
    if changes_store and is_large then
      internal.files.replace(directory, id, table.concat(journal_file.encode { changes }))
    end
    return changes
  end
end
