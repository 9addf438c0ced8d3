--- Who made a change: the rule that shares a step out among the sessions. It reads nothing itself.
local lists = require("mjchanged.util.lists")

local credit = {}

---A tool's call, from its before-event to its after-event.
---@class mjchanged.ToolCall
---@field serial integer Which of the session's events began it.
---@field id string? The agent's name for it.
---@field started integer
---@field trees table<string, "seen"|"unseen"> Those that it runs in, and whether each was looked at as it began.
---@field paths string[]? The absolute paths that an edit tool names.
---@field background boolean?
---@field is_ending boolean? Its after-event has come.

---@class mjchanged.Credited: mjchanged.Work
---@field path string
---@field calls integer[] It is surely the session's, unless all of these turn out to linger.
---@field by_hand boolean? An edit tool made it.

---A line of a session's log. It is a step, or else only says which calls have lingered.
---@class mjchanged.LogEntry
---@field tree string?
---@field own mjchanged.Credited[]? What went to the session.
---@field missed mjchanged.Credited[]? What went to others, or to nobody.
---@field others string[]? What changed, but is no one's work.
---@field kept string[]? Where an earlier change has gone into a commit, or stays in the index.
---@field commits { id: string, paths: string[] }[]? The session's own.
---@field renamed table<string, string>? The new names that a pull gave to paths.
---@field handover string? Its text.
---@field lingered integer[]?

---A call's claim to a change.
---@class mjchanged.CallClaim
---@field session mjchanged.Followed
---@field serial integer? The call's, if it can make the change certain.
---@field names (fun(path: string): boolean)?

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
      table.insert(shells, { session = session })
    end
    local has_later_shell = false
    for i = #session.calls, 1, -1 do
      local call = session.calls[i]
      local is_watched = call.trees[tree.id] == "seen" and not call.background
      local claim = { session = session, serial = is_watched and call.serial or nil }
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
    serials[claim.session] = lists.append(serials[claim.session] or {}, { claim.serial })
  end
  return serials
end

---A path goes to the sessions whose calls name it, or else to those with a call that names none.
---@param sessions mjchanged.Followed[] Those in the tree.
---@param tree mjchanged.Tree
---@param step mjchanged.Step
---@return table<mjchanged.Followed, mjchanged.LogEntry>
function credit.share(sessions, tree, step)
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
    local claims = naming[1] and by_session(naming) or on_all
    local is_sure = step.is_exact and lists.count_keys(claims) == 1
    for session, entry in pairs(entries) do
      local change = { path = path, before = work.before, after = work.after, by_hand = naming[1] and true }
      change.calls = is_sure and claims[session] or {}
      table.insert(claims[session] and entry.own or entry.missed --[[@as table]], change)
    end
  end
  return entries
end

return credit
