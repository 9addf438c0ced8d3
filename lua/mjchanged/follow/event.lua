--- `ws:follow`: takes one event of a followed session into the journal.
local Journal = require("mjchanged.follow.journal")
local calls = require("mjchanged.follow.calls")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local keys = require("mjchanged.sessions.keys")
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local trees = require("mjchanged.follow.trees")

---@class mjchanged.FollowOptions: mjchanged.Locking
---@field key string
---@field worker string?
---@field event "start"|"prompt"|"read"|"before"|"after"|"idle"|"end"
---@field model string?
---@field note string? With "idle", the turn's closing message.
---@field call string? Pairs an after-event with its before-event.
---@field paths string[]? What is read, or what an edit tool's call changes: absolute, or from `cwd`.
---@field edited string[]? With "after", more paths that the edit has changed.
---@field failed boolean? With "after", the edit may have changed nothing.
---@field duration number? With "after", for how many seconds the tool ran.
---@field keep_notices boolean? The agent would not hear them now.
---@field provisional boolean? With "end": the session goes on if a call of this turn has gone to the background.
---@field background boolean?
---@field cwd string? Where the call runs. The default is the directory that was opened.

---@class mjchanged.FollowResult
---@field session_id string? Absent for the end of a session that is not open.
---@field record string? The absolute path of the waiting record, after an end that wrote one.
---@field hand_edited mjchanged.Notice[] What to tell the agent. Each is given once, after a call.
---@field shared mjchanged.Notice[]
---@field notes mjchanged.Notice[]
---@field warnings mjchanged.Warning[]

local EVENTS = lists.set { "start", "prompt", "read", "before", "after", "idle", "end" }

local LONGEST_MODEL = 200

-- After such a silence, in seconds, a session's calls stop, and the session itself.
local CALLS_STOP, SESSION_STOPS = 2 * 60 * 60, 24 * 60 * 60

---@param path string
---@param from string
---@return string path Absolute, with its links followed as far as they can be.
local function resolve(path, from)
  path = path:find("^/") and path or from .. "/" .. path
  if path:find("\0") then
    failure.raise("invalid", "a path of the event holds a NUL byte")
  end
  return internal.files.resolve(path) or path
end

---An edit of a link changes its target, but a move or a removal changes the link.
---@param given string[]
---@param cwd string
---@return string[]
local function named_paths(given, cwd)
  local paths = {} ---@type string[]
  for _, path in ipairs(given) do
    local directory, name = path:match("^(.-)([^/]*)/*$") ---@type string, string
    lists.append(paths, { resolve(path, cwd), resolve(directory .. ".", cwd) .. "/" .. name })
  end
  return paths
end

---The event's call, and the trees that the event is in. Outside the repository, that is the caller's.
---@param snapshot mjchanged.Snapshot
---@param session mjchanged.Followed
---@param options mjchanged.FollowOptions
---@return mjchanged.ToolCall call
---@return mjchanged.Tree[] places
---@return string[] edited
local function read_call(snapshot, session, options)
  local cwd = resolve(options.cwd or ".", snapshot:absolute(snapshot.prefix))
  local call = { serial = session.events, id = options.call, started = os.time(), background = options.background }
  call.trees, call.paths = {}, options.paths and options.paths[1] and named_paths(options.paths, cwd)
  call.log_size = session.log_size
  local edited = named_paths(options.edited or {}, cwd)
  local places = { trees.holding(snapshot, cwd) or trees.own(snapshot) }
  local is_listed = { [places[1].id] = true }
  for _, path in ipairs(lists.append(lists.append({}, edited), call.paths or {})) do
    local tree = trees.holding(snapshot, path)
    if tree and not is_listed[tree.id] then
      places[#places + 1], is_listed[tree.id] = tree, true
    end
  end
  return call, places, edited
end

---The running call that an after-event ends. One that had no before-event runs from the last look.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param call mjchanged.ToolCall As the after-event has it.
---@param places mjchanged.Tree[] A shell may have gone to another tree.
---@return mjchanged.ToolCall
local function pair(journal, session, call, places)
  local running = calls.find(session, call)
  if not running then
    running, call.started = call, session.last_event
    table.insert(session.calls, call)
  end
  for _, tree in ipairs(places) do
    if not running.trees[tree.id] then
      running.trees[tree.id] = running == call and session.trees[tree.id] and "seen" or "unseen"
      calls.claim_missed(journal, session, running, tree)
    end
  end
  running.background = running.background or call.background
  return running
end

---A closing message is kept only if its turn has changed work.
---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param message string?
local function end_turn(journal, session, message)
  calls.stop_lingering(journal, session)
  if session.turn and session.turn_sum ~= 0 and message then
    local roots = { journal.snapshot.root }
    for tree in pairs(session.trees) do
      roots[#roots + 1] = (journal:last_look(tree) or {}).root
    end
    local note = require("mjchanged.notes.clean").message(message, roots)
    journal:log(session, { id = journal:next_order(), turn = session.turn, handover = note })
  end
  session.turn, session.turn_sum = nil, nil
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param options mjchanged.FollowOptions
---@param event string
---@param arrived number When it came, in seconds.
---@return string[]? paths Those that it names.
local function take_in(journal, session, options, event, arrived)
  local call, places, edited = read_call(journal.snapshot, session, options)
  if event == "read" then
    return call.paths
  end
  local ending = event == "after" and pair(journal, session, call, places)
  if ending then
    ending.is_ending = not (ending.paths and options.failed) or nil
    lists.append(ending.paths or {}, edited)
  end
  for _, tree in ipairs(places) do
    local is_seen = look.at(journal, tree, session)
    call.trees[tree.id] = call.trees[tree.id] or is_seen and "seen" or "unseen"
  end
  if ending then
    calls.finish(journal, session, ending, not ending.is_ending)
    calls.disown_while_waiting(journal, session, ending, arrived - (options.duration or math.huge))
  end
  for _, other in ipairs(journal:all()) do
    if os.time() - other.last_event > CALLS_STOP then
      calls.stop_all(journal, other)
    end
  end
  if event == "prompt" or event == "idle" then
    end_turn(journal, session, event == "idle" and options.note or nil)
  elseif event == "before" and not (call.id and calls.find(session, call)) then
    table.insert(session.calls, call)
  end
  session.last_event, session.events = os.time(), session.events + 1
  session.has_detached = event ~= "prompt" and (session.has_detached or call.background) or nil
  return call.paths
end

---@param journal mjchanged.Journal
local function close_abandoned(journal)
  for _, session in ipairs(journal:all()) do
    if os.time() - session.last_event > SESSION_STOPS then
      local _, message = failure.catch(require("mjchanged.follow.close"), journal, session, {
        outcome = "interrupted",
      })
      if message then
        journal.snapshot.warnings:say("the abandoned session '%s' cannot be closed: %s", session.key, message)
      end
    end
  end
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.FollowOptions
---@param tell fun(journal: mjchanged.Journal, session: mjchanged.Followed, path: string) Adds the notes on a file to its notices.
---@return mjchanged.FollowResult
return function(snapshot, options, tell)
  local key, event = assert(keys.choose(options.key)), options.event
  if not EVENTS[event] then
    failure.raise("invalid", "the event must be start, prompt, read, before, after, idle or end, not '%s'", event)
  end
  local result = { hand_edited = {}, shared = {}, notes = {}, warnings = snapshot.warnings.list } ---@type mjchanged.FollowResult
  local arrived = internal.system.microseconds() / 1e6
  local journal = Journal.open(snapshot, options)
  if event == "start" then
    close_abandoned(journal)
  elseif event == "end" and not journal:session(key) then
    return result
  end
  local session = journal:session(key) or journal:add(key)
  session.worker, result.session_id = session.worker or options.worker, session.id
  session.model = options.model and options.model:sub(1, LONGEST_MODEL) or session.model
  if event == "end" and options.provisional and session.has_detached then
    event = "idle"
  end
  local paths = take_in(journal, session, options, event, arrived)
  if event == "end" then
    result.record = require("mjchanged.follow.close")(journal, session, { files_only = true }).path
    return result
  end
  for _, path in ipairs(paths or {}) do
    if not session.told["notes on " .. path] then
      session.told["notes on " .. path] = true
      local _, message = failure.catch(tell, journal, session, path)
      if message then
        snapshot.warnings:say("the notes on a file cannot be read: %s", message)
      end
    end
  end
  if (event == "after" or event == "read") and not options.keep_notices then
    for _, notice in ipairs(session.notices) do
      table.insert(notice.note and result.notes or notice.rule and result.hand_edited or result.shared, notice)
    end
    session.notices = {}
  end
  journal:touch(session)
  journal:save(event ~= "read" and session or nil)
  return result
end
