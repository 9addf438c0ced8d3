--- Who wrote which of the lines that a commit, or a range of them, adds to a file. It matches
--- fingerprints, and takes nothing from the lines around.
local followed = require("mjchanged.records.followed")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local prints = require("mjchanged.work.prints")
local text = require("mjchanged.util.text")

local authors = {}

---@class mjchanged.AddedLines
---@field path string
---@field from string? Its old name.
---@field prints string
---@field added { first: integer, count: integer }[] In order.
---@field is_new boolean? The default is whether all its lines are added.
---@field is_gone fun(path: string): boolean Whether the new side lacks a path. It is the same for every file of that side.

---@alias mjchanged.Author { record: mjchanged.Record, path: string, uncertain: boolean? } With the path as the record has it.

---@param snapshot mjchanged.Snapshot
---@param commit string? The default is the work tree.
---@param path string
---@return string?
function authors.fingerprints(snapshot, commit, path)
  if not commit then
    return prints.of_file(snapshot, path)
  end
  return prints.in_commit(snapshot, commit, path)
end

---A file that was made and then renamed has an old name that git never saw, or that a squash has hidden.
---@type fun(by_path: table<string, mjchanged.Run[]>, is_gone: fun(path: string): boolean): fun(all: string): string?
local likest_gone = once(function(by_path, is_gone)
  local gone = {} ---@type table<string, string>
  for path, runs in
    pairs(by_path --[[@as table<string, mjchanged.Run[]>]])
  do
    if is_gone(path) then
      gone[path] = table.concat(lists.map(runs, function(run)
        return run.lines or ""
      end))
    end
  end
  return prints.likest(gone)
end)

---Where a run ends in the line that comes before it, two diffs may disagree on which of the two is new.
---@param owners table<integer, any>
---@param all string
---@param edge integer The first or the last of some added lines.
---@param other integer The one at their other end.
---@param step 1|-1 From `edge` toward `other`.
local function slide(owners, all, edge, other, step)
  local owner = owners[other]
  for line = edge, other, step do
    local twin = line + other - edge + step ---@type integer
    if not owner or owners[line] or owners[twin] ~= owner or prints.at(all, line) ~= prints.at(all, twin) then
      return
    end
    owners[line] = owner
  end
end

---@generic R: mjchanged.Run
---@param runs R[] Newest first.
---@param file mjchanged.AddedLines
---@return table<integer, R> by_line For added lines alone.
function authors.match(runs, file)
  local owners, found = {}, {} ---@type table<integer, any>, table<integer, any>
  for _, match in ipairs(runs[1] and internal.lines.match(file.prints, runs, file.added) or {}) do
    for line = match.first, match.first + match.count - 1 do
      owners[line] = runs[match.change]
    end
  end
  for _, range in ipairs(next(owners) and file.added or {}) do
    local first, last = range.first, range.first + range.count - 1
    slide(owners, file.prints, first, last, 1)
    slide(owners, file.prints, last, first, -1)
    for line = first, last do
      found[line] = owners[line]
    end
  end
  return found
end

---@param records mjchanged.Record[] Oldest first.
---@param only string? The one path that is wanted.
---@return table<string, (mjchanged.Run|mjchanged.Author)[]> by_path Newest first.
function authors.runs(records, only)
  local by_path = {} ---@type table<string, table[]>
  for i = #records, 1, -1 do
    local own = only and followed.read_runs(records[i], only) or followed.runs(records[i]) or {} ---@type table<string, table[]>
    for path, runs in pairs(own) do
      by_path[path] = by_path[path] or {}
      for _, run in ipairs(runs) do
        run.record, run.path = records[i], path
        table.insert(by_path[path], run)
      end
    end
  end
  return by_path
end

local runs_by_path = once(authors.runs)

-- So many different lines in a row, none of them blank, are no accident.
local TELLING = 3

---The runs of the files that have gone, by their first lines, neighbours included.
---@type fun(by_path: table<string, mjchanged.Run[]>, is_gone: fun(path: string): boolean): table<string, { whole: string, run: mjchanged.Run }[]>
local gone_by_start = once(function(by_path, is_gone)
  ---@cast by_path table<string, mjchanged.Run[]>
  local by_start, length = {}, TELLING * prints.WIDTH ---@type table<string, table[]>, integer
  for _, path in ipairs(lists.filter(text.sorted_keys(by_path), is_gone)) do
    for _, run in ipairs(by_path[path]) do
      local whole = run.lines and run.before .. run.lines .. run.after or ""
      if lists.count_keys(prints.distinct(whole)) >= TELLING then
        lists.add_under(by_start, whole:sub(1, length), { whole = whole, run = run })
      end
    end
  end
  return by_start
end)

---Git can hide a name that a file had, and a few runs say little of the file that they were in. So a
---run of any file that has gone may be in this one, if this has all of it between its neighbours.
---@param by_path table<string, mjchanged.Run[]>
---@param file mjchanged.AddedLines
---@param by_ends any The lines at both its ends are enough.
---@return mjchanged.Run[]
local function from_hidden_names(by_path, file, by_ends)
  local by_start = file.prints and gone_by_start(by_path, file.is_gone) or {}
  local all, length = next(by_start) and prints.EDGE .. file.prints .. prints.EDGE or "", TELLING * prints.WIDTH
  local has, started, runs = {}, {}, {} ---@type table<string, true>, table[], mjchanged.Run[]
  for at = 1, #all, prints.WIDTH do
    local lines = all:sub(at, at + length - 1)
    if by_start[lines] and not has[lines] then
      lists.append(started, by_start[lines])
    end
    has[lines] = true
  end
  for _, gone in ipairs(started) do
    if has[gone.whole:sub(-length)] and (by_ends or all:find(gone.whole, 1, true)) then
      table.insert(runs, gone.run)
    end
  end
  return runs
end

---The runs that may be in a file, under this name or an old one.
---@generic R: mjchanged.Run
---@param by_path table<string, R[]>
---@param file mjchanged.AddedLines
---@param are_committed boolean? Then others may have changed them since, in commits that a squash has joined.
---@return R[]
function authors.candidates(by_path, file, are_committed)
  local is_new = file.is_new or (file.added[1] and file.added[1].count * prints.WIDTH == #file.prints)
  local from = file.from or is_new and likest_gone(by_path, file.is_gone)(file.prints)
  local runs = lists.append(lists.append({}, by_path[file.path] or {}), by_path[from] or {})
  return lists.distinct(lists.append(runs, from_hidden_names(by_path, file, are_committed and (file.from or is_new))))
end

---@param records mjchanged.Record[] Oldest first. Many files are judged more quickly if each is given the same list.
---@param file mjchanged.AddedLines
---@return table<integer, mjchanged.Author> by_line
function authors.find(records, file)
  return authors.match(authors.candidates(runs_by_path(records), file, true), file)
end

return authors
