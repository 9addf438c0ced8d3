--- Who made a change: the rule that shares a step out among the sessions. It reads nothing itself.
local lists = require("mjchanged.util.lists")

local credit = {}

---Stands for the serial of a call that cannot make a change certain.
credit.UNWATCHED = -1

---Stands for the changes of a file that was not read.
credit.UNREAD = { {} }

---A tool's call, from its before-event to its after-event.
---@class mjchanged.ToolCall
---@field serial integer Which of the session's events began it.
---@field id string? The agent's name for it.
---@field started integer
---@field trees table<string, "seen"|"unseen"> Those that it runs in, and whether each was looked at as it began.
---@field paths string[]? The absolute paths that an edit tool names.
---@field background boolean?
---@field is_ending boolean? Its after-event has come, and is not that of an edit that failed.
---@field has_rivals boolean? It is an edit, and a path of its went to another session too.
---@field log_size integer? That of the session's log, as it began.

---@class mjchanged.Credited: mjchanged.Work
---@field path string
---@field calls integer[] Those that it went to. It is surely the session's, unless all of these turn out to linger.
---@field is_doubtful boolean? It is not, even then.
---@field by_hand boolean? An edit tool made it.
---@field changes mjchanged.KeptChange[]? Without them, the file has changed as a whole.

---A line of a session's log. It is a step, or else has one of the last fields.
---@class mjchanged.LogEntry
---@field id mjchanged.Order?
---@field tree string?
---@field own mjchanged.Credited[]? What went to the session.
---@field missed mjchanged.Credited[]? What went to others, or to nobody.
---@field others string[]? What changed, but is no one's work.
---@field kept string[]? Where an earlier change has gone into a commit or a stash, or stays in the index.
---@field commits { id: string, paths: string[] }[]? The session's own.
---@field renamed table<string, string>? The new names that a pull gave to paths.
---@field handover string? A note on all the session's work so far. With `turn`, on that from there on.
---@field turn mjchanged.Order?
---@field lingered integer[]?
---@field disowned { step: mjchanged.Order, path: string }[]? What went to the session, but was not its own after all.

---A call's claim to a change.
---@class mjchanged.CallClaim
---@field session mjchanged.Followed
---@field serial integer
---@field call mjchanged.ToolCall?
---@field names (fun(path: string): boolean)?

---@param change mjchanged.Credited
---@param lingered table<integer, true>
---@return boolean
function credit.is_certain(change, lingered)
  return not change.is_doubtful
    and lists.find(change.calls, function(serial)
        return serial ~= credit.UNWATCHED and not lingered[serial]
      end)
      ~= nil
end

---@param path string
---@return fun(): string paths Each directory above it, and then itself.
local function way_to(path)
  local slashes = (path .. "/"):gmatch("()/")
  return function()
    local slash = slashes()
    return slash and path:sub(1, slash - 1)
  end
end

---An edit tool names its paths, what is below them, and what is above them, such as a submodule.
---@param call mjchanged.ToolCall
---@param root string
---@return fun(path: string): boolean names
function credit.named_by(call, root)
  local given, above = lists.set(call.paths), {} ---@type table<string, true>, table<string, true>
  for _, path in ipairs(call.paths) do
    for part in way_to(path) do
      above[part] = true
    end
  end
  return function(path)
    local absolute = root .. "/" .. path:gsub("/$", "")
    for part in way_to(absolute) do
      if given[part] then
        return true
      end
    end
    return above[absolute] == true
  end
end

---An edit that is refused has no after-event. So it yields to a shell that its session has started since.
---@param sessions mjchanged.Followed[]
---@param tree mjchanged.Tree
---@return mjchanged.CallClaim[] edits
---@return mjchanged.CallClaim[] shells
local function find_claims(sessions, tree)
  local edits, shells = {}, {} ---@type mjchanged.CallClaim[], mjchanged.CallClaim[]
  for _, session in ipairs(sessions) do
    if session.background[tree.id] then
      table.insert(shells, { session = session, serial = credit.UNWATCHED })
    end
    local has_later_shell = false
    for i = #session.calls, 1, -1 do
      local call = session.calls[i]
      local is_watched = call.trees[tree.id] == "seen" and not call.background
      local claim = { session = session, serial = is_watched and call.serial or credit.UNWATCHED, call = call }
      if call.trees[tree.id] and not call.paths then
        table.insert(shells, claim)
        has_later_shell = true
      elseif call.trees[tree.id] and (call.is_ending or not has_later_shell) then
        claim.names = credit.named_by(call, tree.root)
        table.insert(edits, claim)
      end
    end
  end
  return edits, shells
end

---@param claims mjchanged.CallClaim[]
---@return table<mjchanged.Followed, integer[]> serials
local function by_session(claims)
  local serials = {} ---@type table<mjchanged.Followed, integer[]>
  for _, claim in ipairs(claims) do
    lists.add_under(serials, claim.session, claim.serial)
  end
  return serials
end

---An edit that has not ended may yet be refused, so it shuts out no other session's shell.
---@param naming mjchanged.CallClaim[] The edits that name a path.
---@param shells mjchanged.CallClaim[]
---@return table<mjchanged.Followed, integer[]> serials
local function share_named(naming, shells)
  local claims = by_session(naming)
  local has_ended = lists.find(naming, function(claim)
    return claim.call.is_ending
  end)
  for session, serials in pairs(has_ended and {} or by_session(shells)) do
    claims[session] = claims[session] or serials
  end
  for _, claim in ipairs(naming) do
    claim.call.has_rivals = claim.call.has_rivals or lists.count_keys(claims) > 1
  end
  return claims
end

---A path goes to the sessions whose calls name it, or else to those with a call that names none.
---@param sessions mjchanged.Followed[] Those in the tree.
---@param tree mjchanged.Tree
---@param step mjchanged.Step
---@param changes table<string, mjchanged.KeptChange[]>
---@return table<mjchanged.Followed, mjchanged.LogEntry>
function credit.share(sessions, tree, step, changes)
  local edits, shells = find_claims(sessions, tree)
  local on_all, entries = by_session(shells), {} ---@type table, table<mjchanged.Followed, mjchanged.LogEntry>
  for _, session in ipairs(sessions) do
    local commits = on_all[session] and step.commits or {}
    entries[session] = { tree = tree.id, own = {}, missed = {}, others = step.others, commits = commits }
  end
  for path, work in pairs(step.paths) do
    local naming = lists.filter(edits, function(claim)
      return claim.names(path)
    end)
    local claims, editors = naming[1] and share_named(naming, shells) or on_all, by_session(naming)
    local is_doubtful = not step.is_exact or lists.count_keys(claims) > 1 or nil
    for session, entry in pairs(entries) do
      local change = { path = path, before = work.before, after = work.after }
      change.changes = changes[path] ~= credit.UNREAD and changes[path] or nil
      change.calls, change.is_doubtful = claims[session] or {}, is_doubtful
      change.by_hand = naming[1] and (editors[session] ~= nil or not claims[session]) or nil
      table.insert(claims[session] and entry.own or entry.missed --[[@as table]], change)
    end
  end
  return entries
end

return credit
