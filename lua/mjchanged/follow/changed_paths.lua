--- The paths that open sessions have changed in one tree. They show when two sessions meet in a
--- file, and keep the declarations' verdicts for a record that is written after the tree has gone.
local credit = require("mjchanged.follow.credit")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local changed_paths = {}

-- Of a step with more paths, those that were not read are left out, as each later step would decode them.
local MOST_PATHS = 2000

---@class mjchanged.ChangedPath
---@field by table<string, boolean> For each session's id, whether the change was surely its own.
---@field rule mjchanged.Exclusion? What left the path out at the last look.

---@class mjchanged.Notice
---@field path string
---@field rule mjchanged.Rule? It is generated, and the session edited it by hand.
---@field key string? Or else this session has changed it too.
---@field worker string?
---@field note string? Or else this explains lines of it.
---@field closed_at string?

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param notice mjchanged.Notice
local function tell_once(journal, session, notice)
  local subject = (notice.rule and "generated " or "shared ") .. notice.path
  if not session.told[subject] then
    session.told[subject] = true
    table.insert(session.notices, notice)
    journal:touch(session)
  end
end

---What the journal has, less what only closed sessions changed.
---@param journal mjchanged.Journal
---@param tree string
---@param open table<string, mjchanged.Followed> By id.
---@return table<string, mjchanged.ChangedPath>
local function read(journal, tree, open)
  local known = journal:read(tree .. ".paths")[1] or {} ---@type table<string, mjchanged.ChangedPath>
  for path, entry in pairs(known) do
    for id in pairs(entry.by) do
      if not open[id] then
        entry.by[id] = nil
      end
    end
    known[path] = next(entry.by) and entry
  end
  return known
end

---Any step may have changed the declarations, so every path is judged again. Without its two sides,
---a file with a region counts as work.
---@param snapshot mjchanged.Snapshot
---@param known table<string, mjchanged.ChangedPath>
---@param sides table<string, mjchanged.Work>
local function judge(snapshot, known, sides)
  local paths = {} ---@type string[]
  for path, entry in pairs(known) do
    paths[#paths + 1], entry.rule = path, nil
  end
  local _, covered = snapshot:classifier():sift(paths)
  local parted = covered[1]
    and snapshot:part(covered, { files_only = true }, function(path)
      return require("mjchanged.work.change")(path, sides[path] or { before = "" })
    end)
  for _, exclusion in ipairs(parted and parted.excluded or {}) do
    known[exclusion.path].rule = exclusion
  end
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param change mjchanged.Credited
---@param entry mjchanged.ChangedPath
---@param open table<string, mjchanged.Followed>
local function give_notices(journal, session, change, entry, open)
  if entry.rule then
    if change.by_hand and entry.rule.source ~= "record-store" then
      tell_once(journal, session, { path = change.path, rule = entry.rule })
    end
    return
  end
  for id, is_certain in pairs(credit.is_certain(change, {}) and entry.by or {}) do
    if is_certain and id ~= session.id then
      tell_once(journal, session, { path = change.path, key = open[id].key, worker = open[id].worker })
      tell_once(journal, open[id], { path = change.path, key = session.key, worker = session.worker })
    end
  end
end

---A turn's sum gains this for each version that it makes, and loses it for each that it replaces.
---@param path string
---@param holding mjchanged.Holding?
---@return integer
local function weight(path, holding)
  return tonumber(internal.text.sha256(path .. (holding or "?")):sub(1, 8), 16)
end

---Takes a step in, adds to its entries the new names that it gave to sessions' paths, has the
---sessions told what they should know, and marks the turns that have changed work.
---@param journal mjchanged.Journal
---@param snapshot mjchanged.Snapshot Of the tree.
---@param tree string
---@param step mjchanged.Step
---@param entries table<mjchanged.Followed, mjchanged.LogEntry>
function changed_paths.update(journal, snapshot, tree, step, entries)
  local open = {} ---@type table<string, mjchanged.Followed>
  for _, session in pairs(journal.sessions) do
    open[session.id] = session
  end
  local known = read(journal, tree, open)
  local renamed = step.others[1] and step.renamed(text.sorted_keys(known)) or {}
  for old, new in pairs(renamed) do
    known[new] = known[new] or { by = known[old].by }
  end
  for session, entry in pairs(entries) do
    entry.renamed = next(renamed) and renamed
    for _, change in ipairs(entry.own) do
      if change.changes or #entry.own <= MOST_PATHS then
        known[change.path] = known[change.path] or { by = {} }
        local by = known[change.path].by
        by[session.id] = by[session.id] or credit.is_certain(change, {})
      end
    end
  end
  if next(known) then
    judge(snapshot, known, step.paths)
    journal:write(tree .. ".paths", { known })
  end
  for session, entry in pairs(entries) do
    for _, change in ipairs(entry.own) do
      local state = known[change.path] or { by = {}, rule = snapshot:classifier():match(change.path) }
      give_notices(journal, session, change, state, open)
      local is_work = change.by_hand or not state.rule
      if is_work and not session.turn and session.calls[1] and (not change.changes or change.changes[1]) then
        session.turn, session.turn_sum = entry.id, 0
      end
      if is_work and session.turn_sum then -- a file that was not read may be one of very many, and ends the sum
        session.turn_sum = change.changes
          and session.turn_sum + weight(change.path, change.after) - weight(change.path, change.before)
      end
    end
    if entry.kept[1] or entry.commits[1] then
      session.turn_sum = nil
    end
  end
end

return changed_paths
