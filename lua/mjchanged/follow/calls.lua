--- A followed session's running calls: their start, their end, and those that linger.
local credit = require("mjchanged.follow.credit")
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")

local calls = {}

---The running call that an event is about. With no id, it is the oldest with the same paths.
---@param session mjchanged.Followed
---@param wanted mjchanged.ToolCall
---@return mjchanged.ToolCall?
function calls.find(session, wanted)
  ---@param call mjchanged.ToolCall
  ---@return string?
  local function name_of(call)
    return call.id or call.paths and "\0" .. table.concat(call.paths, "\0")
  end
  return lists.find(session.calls, function(call)
    return name_of(call) == name_of(wanted)
  end)
end

---A call that has only now been found in a tree may have made what the session has missed there since its
---last event. Of what another edit tool named, a shell takes nothing.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param call mjchanged.ToolCall
---@param tree mjchanged.Tree
function calls.claim_missed(journal, session, call, tree)
  local names = call.paths and credit.named_by(call, tree.root)
  for _, entry in ipairs((journal:read_log(session, session.log_size))) do
    local own = lists.filter(entry.tree == tree.id and entry.missed or {}, function(change)
      return names and names(change.path) or not (names or change.by_hand)
    end)
    journal:log(session, { tree = tree.id, own = own })
  end
end

---Looks at the trees that a call runs in.
---@param journal mjchanged.Journal
---@param running_in table<string, any>
---@return boolean succeeded
local function look_at(journal, running_in)
  local succeeded = true
  for tree in pairs(running_in) do
    succeeded = look.at(journal, { id = tree }) and succeeded
  end
  return succeeded
end

---Ends a call after a last look. If that fails it runs on, so that its changes are not lost.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param call mjchanged.ToolCall
function calls.finish(journal, session, call)
  if not look_at(journal, call.trees) then
    return
  end
  session.calls = lists.filter(session.calls, function(other)
    return other ~= call
  end)
  for tree in pairs(call.background and call.trees or {}) do
    session.background[tree] = true
  end
  journal:touch(session)
end

---Ends the calls whose after-events have not come. What went to them becomes uncertain.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
function calls.stop_lingering(journal, session)
  for _, call in ipairs(session.calls) do
    calls.finish(journal, session, call)
    journal:log(session, { lingered = { call.serial } })
  end
end

---Ends those in the background too.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
function calls.stop_all(journal, session)
  calls.stop_lingering(journal, session)
  if next(session.background) and look_at(journal, session.background) then
    session.background = {}
    journal:touch(session)
  end
end

return calls
