--- `ws:blame`: git gives each line's commit, and that commit's records say which session wrote it.
local authors = require("mjchanged.links.authors")
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local internal = require("mjchanged")._internal
local linked = require("mjchanged.links.linked")
local lists = require("mjchanged.util.lists")
local prints = require("mjchanged.work.prints")
local quoting = require("mjchanged.util.quoting")
local remembered = require("mjchanged.links.remembered")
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
---@class mjchanged.BlamedVersion
---@field commit { id: string?, author: string?, author_time: integer? } Empty for the work tree.
---@field path string
---@field previous string? Its name in the commit before.
---@field lines integer[] Their numbers there.
---@field authors table<integer, mjchanged.Author>

---@alias mjchanged.BlamedLine { version: mjchanged.BlamedVersion, was: integer, text: string }

-- As much of a file as git looks into to tell whether it is binary.
local FIRST_BYTES = 8000

-- A list of commits to ignore would have git guess where their lines came from.
local GIT_BLAME = { "blame", "--porcelain", "-w", "--no-textconv", "--no-ignore-revs-file", "--encoding=UTF-8" }

---@param name string?
---@return string? path
local function unquoted(name)
  return name and (quoting.unquote(name) or name)
end

---Git describes a commit once, and names its file again only if it has lines from two.
---@param porcelain string
---@return mjchanged.BlamedLine[]
local function read_porcelain(porcelain)
  local lines, versions = {}, {} ---@type mjchanged.BlamedLine[], table<string, mjchanged.BlamedVersion>
  local next_line = porcelain:gmatch("(%x+) (%d+) (.-\n)\t([^\n]*)\n") ---@type fun(): string, string, string, string
  for id, was, said, line in next_line do
    local path = unquoted(said:match("\nfilename ([^\n]*)"))
    if path and not versions[id .. path] then
      local author, seconds = said:match("\nauthor ([^\n]*)"), said:match("\nauthor%-time (%d+)") ---@type string?, string?
      local commit = id:find("[^0]") and { id = id, author = author, author_time = math.tointeger(seconds) } or {}
      versions[id .. path] = {
        commit = versions[id] and versions[id].commit or commit,
        path = path,
        previous = unquoted(said:match("\nprevious %x+ ([^\n]*)")),
        lines = {},
        authors = {},
      }
    end
    versions[id] = versions[id .. (path or "")]
    table.insert(lines, { version = versions[id], was = tonumber(was, 10), text = line })
    table.insert(versions[id].lines, lines[#lines].was)
  end
  return lines
end

---@param snapshot mjchanged.Snapshot
---@param tip string?
---@param path string
---@return mjchanged.BlamedLine[] lines All of the file's, since a line is matched along with the others of its commit.
---@return boolean is_tracked
local function ask_git(snapshot, tip, path)
  local head = snapshot:facts().head
  if tip or snapshot.git:side(head, path) or (head and holdings.staged(snapshot)[path]) then
    local command = lists.append({ "git", "-C", snapshot.root }, GIT_BLAME)
    lists.append(command, tip and { tip, "--", path } or { "--", path })
    local porcelain = failure.check(snapshot.git:capture(command, { "GIT_LITERAL_PATHSPECS=1" }, ""))
    return read_porcelain(porcelain), true
  end
  local content = failure.about(quoting.path(path), internal.files.read(snapshot:absolute(path), prints.LARGEST))
  local version, lines = { commit = {}, path = path, lines = {}, authors = {} }, {} ---@type mjchanged.BlamedVersion, mjchanged.BlamedLine[]
  for number, line in ipairs(text.words(content:gsub("[^\n]$", "%0\n"), "([^\n]*)\n")) do
    version.lines[number], lines[number] = number, { version = version, was = number, text = line }
  end
  return lines, false
end

---Raises unless the path is a file of text.
---@param snapshot mjchanged.Snapshot
---@param tip string? Nil for the work tree.
---@param options mjchanged.BlameOptions
local function check_file(snapshot, tip, options)
  local path, shown = options.path, quoting.path(options.path)
  local exists, is_directory, start ---@type any, any, string?
  if tip then
    exists = snapshot.git:side(tip, path)
    is_directory = snapshot.git:side(tip, path, true) or text.starts(exists or "", "160000")
    start = exists and snapshot.git:read(tip, path, FIRST_BYTES)
  elseif snapshot:confine(path:match("^(.*)/") or ".") then
    exists = internal.files.kind(snapshot:absolute(path))
    is_directory, start = exists == "directory", internal.files.read(snapshot:absolute(path), FIRST_BYTES, true)
  end
  if path == "" or is_directory then
    failure.raise("invalid", "%s is a directory, and blame takes one file", path == "" and "." or shown)
  elseif not exists then
    failure.raise("missing", "there is no file %s in %s", shown, options.rev or "the work tree")
  elseif start and start:find("\0", 1, true) then
    failure.raise("invalid", "%s is a binary file, which has no lines", shown)
  end
end

---@param snapshot mjchanged.Snapshot
---@param version mjchanged.BlamedVersion
---@param records mjchanged.Record[] Its commit's.
---@return table<integer, mjchanged.Author>
local function find_authors(snapshot, version, records)
  local id, path = version.commit.id, version.path
  for _, record in ipairs(records) do
    if not record.conversation and internal.records.concerns(record.changed_files, { path }) then
      local message = "this record has no fingerprints, so no line is credited to it"
      snapshot.warnings:add { file = record.path, message = message }
    end
  end
  local added = {} ---@type { first: integer, count: integer }[]
  table.sort(version.lines)
  for _, line in ipairs(version.lines) do
    local last = added[#added]
    if last and last.first + last.count >= line then
      last.count = line - last.first + 1
    else
      added[#added + 1] = { first = line, count = 1 }
    end
  end
  local all = records[1] and authors.fingerprints(snapshot, id, path)
  local file = { path = path, prints = all, added = added, is_new = not version.previous }
  file.from = version.previous ~= path and version.previous or nil
  file.is_gone = commits.gone_from(snapshot, id)
  return all and authors.find(records, file) or {}
end

---Gives the versions of some lines their `authors`.
---@param snapshot mjchanged.Snapshot
---@param chosen mjchanged.Store[]
---@param tip string?
---@param lines mjchanged.BlamedLine[]
---@param names table<string, true> Those that git knows for the file. It gets those that only the records know.
---@return mjchanged.Record[] records All that are linked, with the notes that came late, oldest first.
local function add_authors(snapshot, chosen, tip, lines, names)
  local versions = lists.distinct(lists.pluck(lines, "version")) ---@type mjchanged.BlamedVersion[]
  local range = { tip = tip or snapshot:facts().head, commits = {} }
  local given, changes_of = { uncommitted = false, paths = text.sorted_keys(names) }, remembered(snapshot)
  for _, version in ipairs(versions) do
    local id = version.commit.id
    if id then
      table.insert(range.commits, { id = id, changes = changes_of(id) })
    else
      given.uncommitted = true
    end
  end
  local records, by_commit = linked.find(snapshot, chosen, range, given)
  for _, version in ipairs(versions) do
    version.authors = find_authors(snapshot, version, by_commit[version.commit.id or linked.UNCOMMITTED] or {})
    for _, author in pairs(version.authors) do
      names[author.path] = true
    end
  end
  return records
end

---@param record mjchanged.Record
---@param all mjchanged.Record[]
---@param names table<string, true> The file's.
---@return mjchanged.BlameSession session With the notes that are about the file.
local function session_of(record, all, names)
  local notes, name = lists.slice(record.notes, 1), text.name(record.path) ---@type mjchanged.RecordedNote[], string
  for _, other in ipairs(all) do
    if other.explains and lists.set(other.explains)[name] then
      lists.append(notes, other.notes)
    end
  end
  notes = lists.filter(notes, function(note)
    return lists.find(note.paths, function(path)
      return names[path]
    end)
  end)
  return {
    record = record.path,
    session_id = record.session_id,
    conversation = record.conversation,
    worker = record.worker,
    model = record.model,
    closed_at = record.created_at,
    note = text.given(table.concat(lists.pluck(notes, "text"), "\n\n")),
  }
end

---@param lines mjchanged.BlamedLine[]
---@param options mjchanged.BlameOptions
---@return mjchanged.BlameHunk[]
---@return mjchanged.Record[] credited A hunk's `session` is a place in it.
local function hunks_of(lines, options)
  local hunks, credited, places = {}, {}, {} ---@type mjchanged.BlameHunk[], mjchanged.Record[], table<any, integer>
  for number, line in ipairs(lines) do
    local commit, author = line.version.commit, line.version.authors[line.was] or {} ---@type table, table<string, any>
    if author.record and not places[author.record] then
      credited[#credited + 1], places[author.record] = author.record, #credited + 1
    end
    local hunk, session, at = hunks[#hunks], places[author.record], number + (options.first or 1) - 1 ---@type mjchanged.BlameHunk, integer?, integer
    if not (hunk and hunk.commit == commit.id and hunk.session == session and hunk.uncertain == author.uncertain) then
      hunk =
        { first = at, last = at, session = session, uncertain = author.uncertain, text = options.text and {} or nil }
      hunk.commit, hunk.author, hunk.author_time = commit.id, commit.author, commit.author_time
      table.insert(hunks, hunk)
    end
    hunk.last = at
    if hunk.text then
      table.insert(hunk.text, line.text)
    end
  end
  return hunks, credited
end

---@param snapshot mjchanged.Snapshot
---@param all mjchanged.Store[]
---@param options mjchanged.BlameOptions
---@return mjchanged.Blame
return function(snapshot, all, options)
  local path, first, last = options.path, options.first or 1, options.last
  if first < 1 or (last or first) < first then
    failure.raise("invalid", "lines count from 1, and the last cannot come before the first")
  end
  local tip = options.rev and failure.check(snapshot.git:resolve(options.rev))
  check_file(snapshot, tip, options)
  local lines, is_tracked = ask_git(snapshot, tip, path)
  if (last or options.first or 0) > #lines then
    failure.raise("invalid", "line %d is past the end of %s", last or first, quoting.path(path))
  end

  local names = { [path] = true } ---@type table<string, true>
  for _, line in ipairs(lines) do
    names[line.version.path] = true
  end
  lines = lists.slice(lines, first, last)
  local records = add_authors(snapshot, stores.of_kind(snapshot, all, "session"), tip, lines, names)
  local hunks, credited = hunks_of(lines, options)
  if not (is_tracked or credited[1] or options.first) then
    failure.raise("missing", "git does not have %s, and no session has written in it", quoting.path(path))
  end
  local sessions = lists.map(credited, function(record)
    return session_of(record, records, names)
  end)
  return { path = path, hunks = hunks, sessions = sessions, warnings = snapshot.warnings.list }
end
