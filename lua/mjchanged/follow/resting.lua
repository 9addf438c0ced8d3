--- Stores a tree's last look. Where many files are dirty, those whose stat can be trusted *rest*: they are
--- rows of a file of their own, which is neither decoded nor written again while they stay as they are.
--- A state's `held` and `committed` answer for a resting path as for any other, but `pairs` passes it over.
local internal = require("mjchanged")._internal
local journal_file = require("mjchanged.follow.journal_file")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local resting = {}

-- Files come to rest only so many at a time, as all the rows are then written again.
local FEWEST = 64

local ROW = "([^,]*),([^,]*),([^,]*),\t([^\0]*)"

---@param tree string
---@param rows string
---@return string
local function name_of(tree, rows)
  return ("lines/%s+%s"):format(tree, internal.text.sha256(rows))
end

---Has a state answer for the paths of some rows too.
---@param state mjchanged.TreeState
---@param rows string
function resting.extend(state, rows)
  for field, map in ipairs { state.committed, state.held } do
    ---@param _ table
    ---@param path string
    ---@return mjchanged.Holding?
    local function look_up(_, path)
      local row = internal.resting.find(rows, path)
      return row and (select(field + 1, row:match(ROW)))
    end
    setmetatable(map, { __index = rows ~= "" and look_up or nil })
  end
end

---Makes the paths of some rows ordinary ones.
---@param look mjchanged.Look
---@param rows string
function resting.wake(look, rows)
  local state, next_row = look.state, rows:gmatch(ROW .. "\0") ---@type mjchanged.TreeState, fun(): string, string, string, string
  for stamp, committed, held, path in next_row do
    look.stamps[path], state.committed[path], state.held[path] = stamp, committed, held
  end
end

---@param journal mjchanged.Journal
---@param tree string
---@return mjchanged.Look? last Nil too where it is damaged.
---@return string rows
function resting.load(journal, tree)
  local last = journal:last_look(tree)
  if not (last and last.resting) then
    return last, ""
  end
  local rows = internal.files.read(journal.directory .. "/" .. last.resting, math.maxinteger) or ""
  if name_of(tree, rows) ~= last.resting then
    journal:report_damage(last.resting)
    return nil, ""
  end
  resting.extend(last.state, rows)
  return last, rows
end

---Moves a look's settled files into the rows, but for those of which the index has another version.
---@param look mjchanged.Look
---@param rows string
---@return string rows
local function lay_to_rest(look, rows)
  local state, by_path = look.state, {} ---@type mjchanged.TreeState, table<string, string>
  for row in rows:gmatch("[^\0]*\0") do
    by_path[row:match("\t([^\0]*)")] = row
  end
  resting.extend(state, "")
  for path, stamp in pairs(look.stamps) do
    local held = state.held[path]
    if held and (state.staged[path] or held) == held then
      by_path[path] = ("%s,%s,%s,\t%s\0"):format(stamp, state.committed[path], held, path)
      look.stamps[path], state.committed[path], state.staged[path], state.held[path] = nil, nil, nil, nil
    end
  end
  return table.concat(text.sorted_values(by_path))
end

---The look lets go of its rows, which may be many.
---@param journal mjchanged.Journal
---@param tree string
---@param look mjchanged.Look
function resting.write(journal, tree, look)
  resting.extend(look.state, "")
  journal:write(tree .. ".look", { look })
end

---@param journal mjchanged.Journal
---@param tree string
---@param look mjchanged.Look Its `resting` is set only where the rows are the last look's.
---@param rows string
---@param last mjchanged.Look?
function resting.store(journal, tree, look, rows, last)
  local old = last and last.resting
  if journal.is_locked and lists.count_keys(look.stamps) >= FEWEST then
    rows, look.resting = lay_to_rest(look, rows), nil
  end
  if rows ~= "" and not look.resting then
    look.resting = name_of(tree, rows)
    journal_file.replace(journal.snapshot, journal.directory .. "/" .. look.resting, { rows })
  end
  if old and old ~= look.resting then
    journal:write(old, {})
  end
  resting.write(journal, tree, look)
end

return resting
