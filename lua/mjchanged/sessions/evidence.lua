--- Gathers the facts that the rule in sessions/rule goes by.
local commits = require("mjchanged.sessions.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.sessions.holdings")
local internal = require("mjchanged")._internal
local moves = require("mjchanged.sessions.moves")
local time = require("mjchanged.util.time")

---The dirty paths that hold just what the other side of an unfinished merge brought.
---@param snapshot mjchanged.Snapshot
---@param dirty table<string, mjchanged.SidedChange>
---@return table<string, boolean>
local function find_brought(snapshot, dirty)
  local brought = {} ---@type table<string, boolean>
  local merging = internal.files.read(snapshot.git_dir .. "/MERGE_HEAD") or ""
  for other in merging:gmatch("[0-9a-f]+") do
    local to_hash, theirs = {}, {} ---@type string[], table<string, mjchanged.Holding>
    local changes = failure.catch(commits.beside_head, snapshot, other) or {} ---@type mjchanged.SidedChange[]
    for _, change in ipairs(changes) do
      local path, here = change.path, dirty[change.path]
      if here and here.after then -- as it is staged: a sparse checkout may have no file to read
        brought[path] = brought[path] or here.after == change.after
      elseif here and here.status ~= "conflicted" then
        to_hash[#to_hash + 1], theirs[path] = path, change.after or ""
      end
    end
    for path, holding in pairs(holdings.now(snapshot, to_hash)) do
      brought[path] = brought[path] or holding == theirs[path]
    end
  end
  return brought
end

---An excluded file is never read, nor is one that is only dirty: neither answer would matter. Without
---the whole reflog a commit may be older than the session, so an edit that undoes it must stay work.
---@param snapshot mjchanged.Snapshot
---@param paths string[]
---@param known { dirty: table<string, any>, made: table<string, any>, baseline: table<string, any>, is_whole: boolean }
---@return table<string, mjchanged.Holding>
local function find_holdings(snapshot, paths, known)
  local classifier = snapshot:classifier()
  local held, to_hash = {}, {} ---@type table<string, mjchanged.Holding>, string[]
  for _, path in ipairs(paths) do
    local rule, is_dirty = classifier:match(path), known.dirty[path]
    local can_be_restored = known.baseline[path] or known.made[path] and (known.is_whole or not is_dirty)
    if can_be_restored and (not rule or rule.mode == "region") then
      local committed = not is_dirty and holdings.at_head(snapshot, path)
      if not committed or committed == "" and known.baseline[path] then -- git may ignore it by now
        to_hash[#to_hash + 1] = path
      else
        held[path] = committed
      end
    end
  end
  for path, holding in pairs(holdings.now(snapshot, to_hash)) do
    held[path] = holding
  end
  return held
end

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@param start string|false|nil Its commit: nil for none, and false where that has gone.
---@param status mjchanged.SidedChange[] With no renames.
---@param held table<string, mjchanged.Holding> At the start.
---@return mjchanged.Evidence
return function(snapshot, session, start, status, held)
  local own, is_whole = moves.own(snapshot, session, start)
  local made = commits.made(snapshot, own)
  local started = time.parse(session.started_at or "") or 0
  if not made or start == false and not is_whole then -- all that has changed since the start counts
    local from = start == false and commits.last_before(snapshot, started) or start or nil
    own, is_whole = made and own or {}, false
    table.insert(own, 1, { from = from, to = snapshot:facts().head, how = "unexplained" })
    made = commits.made(snapshot, own) or {}
  end
  local on_branches = {} ---@type mjchanged.SidedChange[]
  if not is_whole then -- any commit since the start may be the session's
    snapshot.warnings:say(
      "HEAD's reflog is off, expired or cut, and does not account for the whole session; others' work may be named too"
    )
    on_branches = commits.on_recent_branches(snapshot, started)
    table.move(on_branches, 1, #on_branches, #made + 1, made)
  end

  local known = {
    dirty = commits.by_path(status),
    made = commits.by_path(made),
    baseline = held,
    is_whole = is_whole,
  }
  local brought, dirty = find_brought(snapshot, known.dirty), {} ---@type table<string, boolean>, mjchanged.SidedChange[]
  for _, change in ipairs(status) do
    if not brought[change.path] then
      dirty[#dirty + 1] = change
    end
  end
  return {
    made = made,
    dirty = dirty,
    baseline = known.baseline,
    holdings = function(paths)
      return find_holdings(snapshot, paths, known)
    end,
    kept_elsewhere = function()
      local kept = commits.kept_elsewhere(snapshot, own)
      return commits.by_path(table.move(on_branches, 1, #on_branches, #kept + 1, kept))
    end,
  }
end
