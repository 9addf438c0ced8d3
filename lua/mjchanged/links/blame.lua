--- `ws:blame`: git gives each line's commit, and that commit's records say which session wrote it.
local authors = require("mjchanged.links.authors")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local linked = require("mjchanged.links.linked")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local ranges = require("mjchanged.links.range")
local stores = require("mjchanged.records.stores")
local text = require("mjchanged.util.text")

---@class mjchanged.BlameOptions
---@field path string From the root.
---@field rev string? The default is the work tree.
---@field first integer?
---@field last integer?
---@field text boolean? Give each hunk its lines.

---@class mjchanged.BlameHunk
---@field first integer
---@field last integer
---@field commit string?
---@field author string?
---@field author_time integer?
---@field session integer?
---@field uncertain boolean?
---@field text string[]?

---@class mjchanged.BlameSession
---@field record string
---@field session_id string?
---@field conversation string?
---@field worker string?
---@field model string?
---@field closed_at string
---@field note string?

---@alias mjchanged.Blame { path: string, hunks: mjchanged.BlameHunk[], sessions: mjchanged.BlameSession[], warnings: mjchanged.Warning[] }

---A version of the file, from which git says that some lines come.
---@class mjchanged.Origin
---@field commit { id: string, author: string?, author_time: integer? } Its id is `linked.UNCOMMITTED` for the work tree.
---@field path string
---@field previous string? Its name in the commit before.
---@field lines integer[] Their numbers there.
---@field authors table<integer, mjchanged.Author>

---@alias mjchanged.BlamedLine { number: integer, origin: mjchanged.Origin, was: integer, text: string }

-- As much of a file as git looks into to tell whether it is binary.
local FIRST_BYTES = 8000

---@param porcelain string
---@return mjchanged.BlamedLine[]
---@return mjchanged.Origin[]
local function read_porcelain(porcelain)
  local lines, origins, by_key = {}, {}, {} ---@type mjchanged.BlamedLine[], mjchanged.Origin[], table<string, mjchanged.Origin>
  local said, current = {}, nil ---@type table<string, table<string, string>>, table<string, string>?
  for line in porcelain:gmatch("([^\n]*)\n") do
    if not current then
      local id, was, number = line:match("^(%x+) (%d+) (%d+)") ---@type string, string, string
      said[id] = said[id] or { id = id:find("[^0]") and id or linked.UNCOMMITTED }
      current = said[id]
      current.was, current.number = was, number
    elseif line:sub(1, 1) ~= "\t" then
      local key, value = line:match("^(%S+) ?(.*)$") ---@type string, string
      current[key] = value
    else
      local key = current.id .. current.filename
      if not by_key[key] then
        local previous = current.previous and current.previous:match(" (.*)") ---@type string?
        by_key[key] = {
          commit = { id = current.id, author = current.author, author_time = math.tointeger(current["author-time"]) },
          path = quoting.unquote(current.filename) or current.filename,
          previous = previous and (quoting.unquote(previous) or previous),
          lines = {},
          authors = {},
        }
        origins[#origins + 1] = by_key[key]
      end
      local was = tonumber(current.was, 10)
      table.insert(by_key[key].lines, was)
      lines[#lines + 1] = { number = tonumber(current.number, 10), origin = by_key[key], was = was, text = line:sub(2) }
      current = nil
    end
  end
  return lines, origins
end

---What git would say of a file that it has not been given yet.
---@param content string
---@param options mjchanged.BlameOptions
---@return string porcelain
local function as_uncommitted(content, options)
  local parts, number = {}, 0 ---@type string[], integer
  for line in content:gsub("[^\n]$", "%0\n"):gmatch("[^\n]*\n") do
    number = number + 1
    if number >= (options.first or 1) and number <= (options.last or number) then
      parts[#parts + 1] = ("0 %d %d\nfilename %s\n\t"):format(number, number, quoting.always(options.path)) .. line
    end
  end
  return table.concat(parts)
end

---Raises unless the path is a file of text.
---@param snapshot mjchanged.Snapshot
---@param tip string? Nil for the work tree.
---@param options mjchanged.BlameOptions
local function check_file(snapshot, tip, options)
  local path, shown = options.path, quoting.path(options.path)
  local kind = not tip and internal.files.kind(snapshot:absolute(path))
  local side = tip and internal.history.side(snapshot.git, tip, path)
  if
    path == ""
    or kind == "directory"
    or (tip and internal.history.side(snapshot.git, tip, path, true))
    or text.starts(side or "", "160000")
  then
    failure.raise("invalid", "%s is a directory, and blame takes one file", path == "" and "." or shown)
  elseif not (kind or side) or not (tip or snapshot:confine(path:match("^(.*)/") or ".")) then
    failure.raise("missing", "there is no file %s in %s", shown, options.rev or "the work tree")
  end
  local start = tip and internal.history.read(snapshot.git, tip, path, FIRST_BYTES)
    or not tip and internal.files.read(snapshot:absolute(path), FIRST_BYTES, true)
  if start and start:find("\0", 1, true) then
    failure.raise("invalid", "%s is a binary file, which has no lines", shown)
  end
end

---@param snapshot mjchanged.Snapshot
---@param tip string?
---@param options mjchanged.BlameOptions
---@return string porcelain
---@return boolean is_tracked
local function ask_git(snapshot, tip, options)
  local path, head = options.path, snapshot:facts().head
  local is_known = tip
    or internal.history.side(snapshot.git, head, path)
    or head and require("mjchanged.work.holdings").staged(snapshot)[path]
  if not is_known then
    local content = failure.about(quoting.path(path), internal.files.read(snapshot:absolute(path), 4 << 20))
    return as_uncommitted(content, options), false
  end
  -- A list of commits to ignore would have git guess where their lines came from.
  local command = {
    "git",
    "-C",
    snapshot.root,
    "blame",
    "--porcelain",
    "-w",
    "--no-textconv",
    "--no-ignore-revs-file",
    "--encoding=UTF-8",
  }
  if options.first or options.last then
    lists.append(command, { "-L", ("%d,%s"):format(options.first or 1, options.last or "") })
  end
  lists.append(lists.append(command, { tip }), { "--", path })
  local settings = { "GIT_LITERAL_PATHSPECS=1" }
  local porcelain, message, code = internal.git.capture(snapshot.git, command, settings, "")
  return (message or ""):find("has only %d+ line") and "" or failure.check(porcelain, message, code), true
end

---@param snapshot mjchanged.Snapshot
---@param origin mjchanged.Origin
---@param records mjchanged.Record[] Its commit's.
local function find_authors(snapshot, origin, records)
  local id = origin.commit.id ~= linked.UNCOMMITTED and origin.commit.id or nil
  for _, record in ipairs(records) do
    if not record.conversation and internal.records.concerns(record.changed_files, { origin.path }) then
      snapshot.warnings:add {
        file = record.path,
        message = "this record has no fingerprints, so no line is credited to it",
      }
    end
  end
  local all, added = authors.fingerprints(snapshot, id, origin.path), {} ---@type string?, { first: integer, count: integer }[]
  table.sort(origin.lines)
  for _, line in ipairs(origin.lines) do
    local last = added[#added]
    if last and last.first + last.count >= line then
      last.count = line - last.first + 1
    else
      added[#added + 1] = { first = line, count = 1 }
    end
  end
  origin.authors = all
      and authors.find(records, {
        path = origin.path,
        from = origin.previous ~= origin.path and origin.previous or nil,
        prints = all,
        added = added,
        is_new = not origin.previous,
        is_gone = function(path)
          return not (
            id and internal.history.side(snapshot.git, id, path)
            or not id and internal.files.kind(snapshot:absolute(path))
          )
        end,
      })
    or {}
end

---@param record mjchanged.Record
---@param all mjchanged.Record[] With the notes that came late, oldest first.
---@return mjchanged.BlameSession
local function session_of(record, all)
  local notes, name = lists.pluck(record.notes, "text"), record.path:match("[^/]*$") ---@type string[], string
  for _, other in ipairs(all) do
    if other.explains and lists.set(other.explains)[name] then
      lists.append(notes, lists.pluck(other.notes, "text"))
    end
  end
  return {
    record = record.path,
    session_id = record.session_id,
    conversation = record.conversation,
    worker = record.worker,
    model = record.model,
    closed_at = record.created_at,
    note = text.given(table.concat(notes, "\n\n")),
  }
end

---@param blame mjchanged.Blame
---@param lines mjchanged.BlamedLine[]
---@param records mjchanged.Record[]
---@param with_text boolean?
local function add_hunks(blame, lines, records, with_text)
  local places, hunk = {}, {} ---@type table<mjchanged.Record, integer>, mjchanged.BlameHunk|table
  for _, line in ipairs(lines) do
    local commit, author = line.origin.commit, line.origin.authors[line.was] or {} ---@type table, mjchanged.Author|table
    if author.record and not places[author.record] then
      table.insert(blame.sessions, session_of(author.record, records))
      places[author.record] = #blame.sessions
    end
    local id, session = text.given(commit.id), places[author.record or false]
    if not hunk.first or hunk.commit ~= id or hunk.session ~= session or hunk.uncertain ~= author.uncertain then
      hunk = {
        first = line.number,
        commit = id,
        session = session,
        uncertain = author.uncertain,
        text = with_text and {} or nil,
      }
      hunk.author, hunk.author_time = id and commit.author, id and commit.author_time
      table.insert(blame.hunks, hunk)
    end
    hunk.last = line.number
    if with_text then
      table.insert(hunk.text, line.text)
    end
  end
end

---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param options mjchanged.BlameOptions
---@return mjchanged.Blame
return function(snapshot, all, options)
  local first, shown = options.first or 1, quoting.path(options.path)
  if first < 1 or (options.last or first) < first then
    failure.raise("invalid", "lines count from 1, and the last cannot come before the first")
  end
  local tip = options.rev and failure.check(internal.history.resolve(snapshot.git, options.rev))
  check_file(snapshot, tip, options)
  local porcelain, is_tracked = ask_git(snapshot, tip, options)
  local lines, origins = read_porcelain(porcelain)
  if (options.first or options.last) and #lines <= (options.last or first) - first then
    failure.raise("invalid", "line %d is past the end of %s", options.last or first, shown)
  end

  local range, names, uncommitted =
    { tip = tip or snapshot:facts().head, commits = {} }, { [options.path] = true }, false
  for _, origin in ipairs(origins) do
    local id = origin.commit.id
    uncommitted, names[origin.path] = uncommitted or id == linked.UNCOMMITTED, true
    if id ~= linked.UNCOMMITTED then
      table.insert(range.commits, { id = id, changes = ranges.changes_of(snapshot, id) })
    end
  end
  local given = { uncommitted = uncommitted, paths = text.sorted_keys(names) }
  local links = linked.find(snapshot, stores.of_kind(snapshot, all, "session"), range, given)
  for _, origin in ipairs(origins) do
    if links.by_commit[origin.commit.id] then
      find_authors(snapshot, origin, links.by_commit[origin.commit.id])
    end
  end
  local blame = { path = options.path, hunks = {}, sessions = {}, warnings = snapshot.warnings.list }
  add_hunks(blame, lines, links.records, options.text)
  if not (is_tracked or blame.sessions[1] or options.first) then
    failure.raise("missing", "git does not have %s, and no session has written in it", shown)
  end
  return blame
end
