--- A followed session's running calls: their start, their end, and those that linger.
local credit = require("mjchanged.follow.credit")
local Journal = require("mjchanged.follow.journal")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")

local calls = {}

-- In seconds: a change that is so much older than a tool's start is not the tool's.
local CLOCK_MARGIN = 2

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
    journal:log(session, { id = entry.id, tree = tree.id, own = own })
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

---Takes back some of what has gone to a call alone.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param call mjchanged.ToolCall
---@param is_anothers fun(change: mjchanged.Credited, step: mjchanged.LogEntry, is_last: boolean): any
local function disown(journal, session, call, is_anothers)
  local entries, disowned, has_later = journal:read_log(session, call.log_size), {}, {} ---@type mjchanged.LogEntry[], table[], table<string, true>
  for i = #entries, 1, -1 do
    local step = entries[i]
    for _, change in ipairs(step.id and step.own or {}) do
      if change.calls[1] == call.serial and not change.calls[2] then
        if is_anothers(change, step, not has_later[change.path]) then
          disowned[#disowned + 1] = { step = step.id, path = change.path }
        end
        has_later[change.path] = true
      end
    end
  end
  journal:log(session, { disowned = disowned })
end

---A call may wait long for approval. What changed between its before-event and its tool's start is not its own.
---A file that is older than the call has been moved here with its directory, which leaves its time as it was.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param call mjchanged.ToolCall
---@param began number When its tool did.
function calls.disown_while_waiting(journal, session, call, began)
  if began - CLOCK_MARGIN <= call.started then
    return
  end
  local roots = {} ---@type table<string, string>
  disown(journal, session, call, function(change, step)
    ---@cast step { tree: string, id: mjchanged.Order }
    roots[step.tree] = roots[step.tree] or (journal:last_look(step.tree) or {}).root
    local changed = (internal.survey.times(("%s/"):format(roots[step.tree]) .. change.path) or math.huge) / 1e9
    local seen = Journal.time_of(step.id) + 1
    return seen < began - CLOCK_MARGIN or (changed < began - CLOCK_MARGIN and changed > call.started - 1)
  end)
end

---Ends a call after a last look. If that fails it runs on, so that its changes are not lost.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param call mjchanged.ToolCall
---@param is_unsure boolean Whether what went to it becomes uncertain.
function calls.finish(journal, session, call, is_unsure)
  if is_unsure then
    journal:log(session, { lingered = { call.serial } })
  end
  if not look_at(journal, call.trees) then
    return
  end
  if call.has_rivals then -- an edit makes its last change alone, and none if it was refused
    disown(journal, session, call, function(change, _, is_last)
      return change.is_doubtful and not (call.is_ending and is_last)
    end)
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
    calls.finish(journal, session, call, true)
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
