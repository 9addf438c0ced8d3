--- Git's logs of HEAD and of the remote branches: reading them, finding a place in HEAD's again,
--- and what an entry's message says.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local reflog = {}

---The mark of a log with no entries.
reflog.EMPTY = "0 none"
---A mark that is found in no log.
reflog.LOST = "lost"

---@param snapshot mjchanged.Snapshot
---@param ref string? A full name. Without one, HEAD.
---@return mjchanged.ReflogEntry[] entries Oldest first.
function reflog.read(snapshot, ref)
  return failure.check(snapshot.git:moves(ref))
end

---The entries of the remote branches' logs, less those that a push from here wrote.
---@param snapshot mjchanged.Snapshot
---@param ref string? A ref, or a directory of refs.
---@return mjchanged.ReflogEntry[]
function reflog.fetches(snapshot, ref)
  ref = ref or "refs/remotes"
  local fetches = lists.filter(reflog.read(snapshot, ref), function(entry)
    return entry.to and entry.message ~= "update by push" and entry.message ~= "export from jj"
  end)
  for _, name in ipairs(internal.files.list(snapshot.common_dir .. "/logs/" .. ref) or {}) do
    lists.append(fetches, reflog.fetches(snapshot, ref .. "/" .. name))
  end
  return fetches
end

---@param entry mjchanged.ReflogEntry?
---@return string
local function digest_of(entry)
  return entry and text.digest(("%s %d "):format(entry.to, entry.time) .. entry.message) or "none"
end

---Notes where HEAD's log ends now. A time would not do, because GIT_COMMITTER_DATE sets the log's times.
---@param snapshot mjchanged.Snapshot
---@return string mark The number of its entries, and a digest of the last.
function reflog.mark(snapshot)
  local count, last = next(failure.check(snapshot.git:moves(nil, true)))
  return ("%d %s"):format(count or 0, digest_of(last))
end

---How many entries of HEAD's log were there at an earlier state.
---@param log mjchanged.ReflogEntry[]
---@param before mjchanged.TreeState
---@return integer? count Nil where that place is no longer in the log.
function reflog.place_of(log, before)
  if before.reflog then
    local count, digest = before.reflog:match("^(%d+) (%w+)") ---@type string?, string?
    for at = math.min(math.tointeger(tonumber(count)) or -1, #log), 0, -1 do -- older entries may have expired
      if digest_of(log[at]) == digest then
        return at
      end
    end
    return nil
  elseif not before.head then
    return 0
  end
  -- With no mark, it is the last arrival at the state's commit before the state's time, or else the first.
  local found ---@type integer?
  for at, entry in ipairs(log) do
    if entry.to == before.head and (not found or entry.time < before.time) then
      found = at
    end
  end
  return found
end

---@alias mjchanged.EntryKind
---| "commit" It makes a commit.
---| "checkout"
---| "reset"
---| "merge" Git merged or fast-forwarded with no help.
---| "rebase-start"
---| "rebase-step"
---| "rebase-finish"
---| "rebase-abort"
---| "unknown"

local COMMITS = lists.set { "commit", "am", "cherry-pick", "revert" }
local MERGES = { "^[Ff]ast%-forward$", "^Fast%-forward %(no commit", "^Merge made by " }

---What a message says that its entry did. A hook that commits is logged under the name of the pull
---that ran it, with the commit's subject after the colon, so a command's name is not enough.
---@param message string
---@return mjchanged.EntryKind
---@return string? step The word in brackets, such as "pick" in "rebase (pick): Subject".
function reflog.kind_of(message)
  local action, detail = message:match("^(.-): (.*)") ---@type string?, string
  local command = (action or message):match("^[%l-]*") ---@type string
  local step = action and action:match("%((%l+)%)$") ---@type string?
  if COMMITS[command] then
    return "commit", step
  elseif text.starts(message, "checkout: moving from ") then
    return "checkout"
  elseif text.matches_any(message, { "^reset: moving to ", "^branch: " }) then
    return "reset"
  elseif text.matches_any(message, { "^clone: ", "^initial pull$", "^push$" }) then -- a push into this work tree
    return "merge"
  elseif not action then
    return "unknown"
  elseif command == "rebase" or (command == "pull" and (step or detail:find("^checkout %x+$"))) then
    if step == "finish" or action == "rebase finished" then
      return "rebase-finish", step
    elseif step == "abort" or message == "rebase: aborting" then
      return "rebase-abort", step
    end
    local is_start = step == "start" or (not step and detail:find("^checkout %S+$"))
    return is_start and "rebase-start" or "rebase-step", step
  end
  local is_merge = command == "merge" or command == "pull" or command == "fetch"
  return is_merge and text.matches_any(detail, MERGES) and "merge" or "unknown"
end

return reflog
