--- The records that this clone's journal could give, but no commit has yet. Nothing is written.
local Drafts = require("mjchanged.links.drafts")
local accounts = require("mjchanged.follow.accounts")
local attached = require("mjchanged.follow.attached")
local commits = require("mjchanged.work.commits")
local lists = require("mjchanged.util.lists")
local stores = require("mjchanged.records.stores")
local trees = require("mjchanged.follow.trees")
local write = require("mjchanged.records.write")

---@param journal mjchanged.Journal
---@param tip string? The late records are those of this history.
---@param uncommitted table<string, mjchanged.Holding>? What the work tree holds at some dirty paths, to give the records of too.
---@return mjchanged.Record[] records The `path` of each is that of its session's record that waits, or of its open file.
return function(journal, tip, uncommitted)
  local snapshot, records = journal.snapshot, attached.read(journal)
  for _, record in ipairs(records) do
    record.place = snapshot.git:side(tip, record.path) and "here" or record.place
  end
  local drafts = Drafts.new(journal, accounts.all(journal), records)
  drafts:add_late { tip }
  drafts:add_current {
    parent = snapshot:facts().head,
    after = uncommitted or {},
    tree = trees.own(snapshot).id,
    is_work_tree = true,
    is_gone = commits.gone_from(snapshot),
  }
  drafts:add_notes()
  return lists.map(drafts.list, function(draft)
    local account = draft.account
    local path = account.ending and accounts.waiting_path(snapshot, account)
      or ("%s/%s.session"):format(journal.directory, account.key)
    local moment = account.ending and account.ending.moment or write.moment(snapshot, { dirty = true })
    return assert(
      stores.record_from(
        { kind = "session", waiting = true },
        path,
        write.text(snapshot, Drafts.content(snapshot, draft), moment)
      )
    )
  end)
end
