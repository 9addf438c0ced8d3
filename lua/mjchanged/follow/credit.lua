--- Who made a change: the rule that shares a step out among the sessions. It reads nothing itself.
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local credit = {}

---A tool's call, from its before-event to its after-event.
---@class mjchanged.ToolCall
---@field serial integer Which of the session's events began it.
---@field id string? The agent's name for it.
---@field started integer
---@field trees table<string, true> Those that it runs in.
---@field paths string[]? The absolute paths that an edit tool names.
---@field background boolean?

---@class mjchanged.Credited: mjchanged.Work
---@field path string
---@field calls integer[] It is surely the session's, unless all of these turn out to linger.
---@field by_hand boolean? An edit tool made it.

---A line of a session's log. It is a step, or else only says which calls have lingered.
---@class mjchanged.LogEntry
---@field tree string?
---@field own mjchanged.Credited[]? What went to the session.
---@field unclaimed mjchanged.Credited[]? What went to nobody.
---@field others string[]? All that changed and did not go to the session.
---@field commits { id: string, paths: string[] }[]? The session's own.
---@field renamed table<string, string>? The new names that a pull gave to paths.
---@field handover string? Its text.
---@field lingered integer[]?

---The step's paths that a call names. A change inside a submodule shows as the submodule.
---@param call mjchanged.ToolCall
---@param root string
---@return table<string, true>
function credit.named_by(call, root)
  local named = {} ---@type table<string, true>
  for _, path in ipairs(call.paths) do
    local inside = text.starts(path, root .. "/") and path:sub(#root + 2) .. "/" or ""
    local slashes = inside:gmatch("()/") --[[@as fun(): integer]]
    for slash in slashes do
      named[inside:sub(1, slash - 1)], named[inside:sub(1, slash)] = true, true
    end
  end
  return named
end

---For each session that has a claim, those of its calls that would make the claim certain.
---@alias mjchanged.Claims table<mjchanged.Followed, integer[]>

---@param claims mjchanged.Claims
---@param session mjchanged.Followed
---@param call mjchanged.ToolCall?
local function add_claim(claims, session, call)
  claims[session] = claims[session] or {}
  if call and not call.background then
    table.insert(claims[session], call.serial)
  end
end

---@param sessions mjchanged.Followed[]
---@param tree mjchanged.Tree
---@return table<string, mjchanged.Claims> by_path Of the calls that name paths.
---@return mjchanged.Claims on_all Of those that name none.
local function find_claims(sessions, tree)
  local by_path, on_all = {}, {} ---@type table<string, mjchanged.Claims>, mjchanged.Claims
  for _, session in ipairs(sessions) do
    if session.background[tree.id] then
      add_claim(on_all, session)
    end
    for _, call in ipairs(session.calls) do
      if call.trees[tree.id] and call.paths then
        for path in pairs(credit.named_by(call, tree.root)) do
          by_path[path] = by_path[path] or {}
          add_claim(by_path[path], session, call)
        end
      elseif call.trees[tree.id] then
        add_claim(on_all, session, call)
      end
    end
  end
  return by_path, on_all
end

---A path goes to the sessions whose calls name it, or else to those with a call that names none.
---@param sessions mjchanged.Followed[] Those in the tree.
---@param tree mjchanged.Tree
---@param step mjchanged.Step
---@param is_first_look boolean The step may then hold what was changed before the calls began.
---@return table<mjchanged.Followed, mjchanged.LogEntry>
function credit.share(sessions, tree, step, is_first_look)
  local by_path, on_all = find_claims(sessions, tree)
  local entries = {} ---@type table<mjchanged.Followed, mjchanged.LogEntry>
  for _, session in ipairs(sessions) do
    local commits = on_all[session] and step.commits or {}
    entries[session] =
      { tree = tree.id, own = {}, unclaimed = {}, others = lists.append({}, step.others), commits = commits }
  end
  for path, work in pairs(step.paths) do
    local claims = by_path[path] or on_all
    local claimants = lists.count_keys(claims)
    for session, entry in pairs(entries) do
      local calls = claimants == 1 and not is_first_look and claims[session] or {}
      local change = { path = path, before = work.before, after = work.after, calls = calls }
      change.by_hand = by_path[path] and true
      if claims[session] then
        table.insert(entry.own, change)
      else
        table.insert(entry.others, path)
      end
      if claimants == 0 then
        table.insert(entry.unclaimed, change)
      end
    end
  end
  return entries
end

return credit
