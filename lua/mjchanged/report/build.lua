--- What a reviewer wants to know of a range. The printers beside this file show it.
local count_lines = require("mjchanged.report.lines")
local failure = require("mjchanged.util.failure")
local group_of = require("mjchanged.report.group")
local linked = require("mjchanged.links.linked")
local lists = require("mjchanged.util.lists")
local ranges = require("mjchanged.links.range")
local text = require("mjchanged.util.text")

---@class mjchanged.ReviewFile
---@field path string
---@field status mjchanged.Status? Absent for a file that is left out, where git could not be asked.
---@field from string? The old name, of a rename.
---@field added integer? Lines. Absent where they were not counted.
---@field removed integer?
---@field binary true?
---@field sessions integer[] The places in the report's `sessions` of those that changed it.
---@field patch string? Its diff, in the format "html".

---@class mjchanged.ReviewSession: mjchanged.ReviewGroup
---@field record string The record's path.
---@field session_id string?
---@field worker string?
---@field started_at string?
---@field closed_at string
---@field outcome string?
---@field waiting boolean?
---@field note string
---@field uncertain string[]

---@class mjchanged.ReviewRule: mjchanged.ReviewGroup
---@field rule mjchanged.Rule
---@field newly_covered integer How many of its files the declarations at the base count as work.

---@class mjchanged.ReviewLeftOut: mjchanged.ReviewGroup
---@field rules mjchanged.ReviewRule[]

---@class mjchanged.Review
---@field since string?
---@field base string The commit that the changes count from, or "NONE".
---@field to string?
---@field commits integer
---@field work mjchanged.ReviewGroup
---@field hand_edited { file: mjchanged.ReviewFile, rule: mjchanged.Rule }[]
---@field sessions mjchanged.ReviewSession[] Oldest first.
---@field unnamed mjchanged.ReviewGroup The work that no session names.
---@field left_out mjchanged.ReviewLeftOut
---@field warnings mjchanged.Warning[]
---@field text string? The report in the `format` that was asked for.

---Puts a session's number in each file that it names: by its path, its old name or a "dir/" above it.
---@param files mjchanged.ReviewFile[]
---@param names string[][] Those of each session.
---@return mjchanged.ReviewFile[][] files Those of each session.
local function assign(files, names)
  local numbers_by_name, named = {}, {} ---@type table<string, integer[]>, mjchanged.ReviewFile[][]
  for number, list in ipairs(names) do
    named[number] = {}
    for _, name in ipairs(list) do
      numbers_by_name[name] = lists.append(numbers_by_name[name] or {}, { number })
    end
  end
  for _, file in ipairs(files) do
    local numbers = lists.append({}, numbers_by_name[file.path] or {})
    lists.append(numbers, numbers_by_name[file.from] or {})
    for slash in file.path:gmatch("()/") do
      lists.append(numbers, numbers_by_name[
        file.path:sub(1, slash --[[@as integer]])
      ] or {})
    end
    table.sort(numbers)
    for i, number in ipairs(numbers) do
      if number ~= numbers[i - 1] then
        table.insert(file.sessions, number)
        table.insert(named[number], file)
      end
    end
  end
  return named
end

---@param records mjchanged.Record[]
---@param work mjchanged.ReviewFile[]
---@return mjchanged.ReviewSession[]
local function sessions_of(records, work)
  local names = lists.map(records, function(record)
    return lists.append(lists.append({}, record.changed_files), record.hand_edited or {})
  end)
  local sessions, named = {}, assign(work, names) ---@type mjchanged.ReviewSession[], mjchanged.ReviewFile[][]
  for number, record in ipairs(records) do
    sessions[number] = group_of(named[number], {
      record = record.path,
      session_id = record.session_id,
      worker = record.worker,
      started_at = text.given(record.fields.started_at),
      closed_at = record.created_at,
      outcome = text.given(record.fields.outcome),
      waiting = record.waiting,
      note = record.body,
      uncertain = record.uncertain or {},
    })
  end
  return sessions
end

---A range can hide its own work behind a new rule, so its files are put to the base's rules too.
---@param snapshot mjchanged.Snapshot
---@param excluded mjchanged.Exclusion[]
---@param files mjchanged.ReviewFile[] One for each of those.
---@param base string
---@return mjchanged.ReviewRule[] rules
---@return { file: mjchanged.ReviewFile, rule: mjchanged.Rule }[] hand_edited
local function by_rule(snapshot, excluded, files, base)
  local rules, by_key, edits = {}, {}, {} ---@type mjchanged.ReviewRule[], table<string, mjchanged.ReviewRule>, table[]
  local before <close> = files[1] and base ~= "NONE" and snapshot:new_classifier { at = base }
  for i, found in ipairs(excluded) do
    local key = ("%s:%s:%s:"):format(found.source, found.file, found.line) .. found.pattern
    if not by_key[key] then
      local rule = { source = found.source, file = found.file, line = found.line, pattern = found.pattern }
      by_key[key] = group_of({}, { rule = rule, newly_covered = 0 })
      table.insert(rules, by_key[key])
    end
    local group = by_key[key]
    table.insert(group.files, files[i])
    if before and not before:match(found.path) then
      group.newly_covered = group.newly_covered + 1
    end
    if files[i].sessions[1] then
      edits[#edits + 1] = { file = files[i], rule = group.rule }
    end
  end
  for _, group in ipairs(rules) do
    group_of(group.files, group)
  end
  return rules, edits
end

---@param snapshot mjchanged.Snapshot
---@param stores mjchanged.Store[]
---@param options { since: string?, to: string?, format: string? }
---@return mjchanged.Review
return function(snapshot, stores, options)
  local since, to = options.since, options.to
  local with_diff = failure.one_of("format", options.format, "markdown", "html") == "html"
  local changed, message, code =
    failure.catch(snapshot.changed, snapshot, { since = since, to = to, untracked = "all" })
  local head = snapshot:facts().head
  -- Of a base that is missing, the range has the better account.
  local range = since and ranges.between(snapshot, since, to) or { base = head, tip = head, commits = {} }
  changed = failure.check(changed, message, code) ---@type mjchanged.Result
  local records = linked.to_range(snapshot, stores, range, { kind = "session", since = since or "HEAD", to = to })

  local work = lists.map(changed.changes, function(change)
    return { path = change.path, status = change.status, from = change.from, sessions = {} }
  end)
  work = count_lines(snapshot, changed, work, { renames = true, diff = with_diff })
  local sessions = sessions_of(records, work)

  local generated = lists.map(changed.excluded, function(found)
    return { path = found.path, sessions = {} }
  end)
  count_lines(snapshot, changed, generated, {})
  local edited_by = lists.map(records, function(record)
    return record.hand_edited or {}
  end)
  assign(generated, edited_by)
  local base = range.base or "NONE"
  local rules, hand_edited = by_rule(snapshot, changed.excluded, generated, base)
  if with_diff then
    count_lines(snapshot, changed, lists.pluck(hand_edited, "file"), { diff = true })
  end
  local report = { ---@type mjchanged.Review
    since = since,
    base = base,
    to = changed.to,
    commits = #range.commits,
    work = group_of(work),
    hand_edited = hand_edited,
    sessions = sessions,
    unnamed = group_of(lists.filter(work, function(file)
      return not file.sessions[1]
    end)),
    left_out = group_of(generated, { rules = rules }),
    warnings = snapshot.warnings.list,
  }
  report.text = options.format and require("mjchanged.report." .. options.format)(report)
  return report
end
