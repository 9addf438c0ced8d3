--- What a reviewer wants to know of a range. The printers beside this file show it.
local count_lines = require("mjchanged.report.lines")
local failure = require("mjchanged.util.failure")
local linked = require("mjchanged.links.linked")
local lists = require("mjchanged.util.lists")
local ranges = require("mjchanged.links.range")
local size = require("mjchanged.report.size")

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

---@class mjchanged.ReviewLeftOut: mjchanged.ReviewSize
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

---@param files mjchanged.ReviewFile[]
---@return mjchanged.ReviewGroup
local function group_of(files)
  local group = { count = 0, files = {} } ---@type mjchanged.ReviewGroup
  for _, file in ipairs(files) do
    size.add(group, file)
  end
  return group
end

---@param value any A field of a record, which anyone may have written.
---@return string?
local function text_of(value)
  return type(value) == "string" and value ~= "" and value or nil
end

---Tells each file which records name it: by its path, its old name or a "dir/" above it.
---@param files mjchanged.ReviewFile[]
---@param records mjchanged.Record[]
---@param names_of fun(record: mjchanged.Record): string[]
local function assign(files, records, names_of)
  local by_name = {} ---@type table<string, mjchanged.ReviewFile[]>
  for _, file in ipairs(files) do
    local names = { file.path, file.from }
    for slash in file.path:gmatch("()/") do
      names[#names + 1] = file.path:sub(1, slash --[[@as integer]])
    end
    for _, name in ipairs(names) do
      by_name[name] = by_name[name] or {}
      table.insert(by_name[name], file)
    end
  end
  for number, record in ipairs(records) do
    for _, name in ipairs(names_of(record)) do
      for _, file in ipairs(by_name[name] or {}) do
        if file.sessions[#file.sessions] ~= number then
          table.insert(file.sessions, number)
        end
      end
    end
  end
end

---@param records mjchanged.Record[]
---@param work mjchanged.ReviewFile[]
---@return mjchanged.ReviewSession[]
local function sessions_of(records, work)
  local sessions = {} ---@type mjchanged.ReviewSession[]
  for number, record in ipairs(records) do
    sessions[number] = {
      record = record.path,
      session_id = record.session_id,
      worker = text_of(record.worker),
      started_at = text_of(record.fields.started_at),
      closed_at = record.created_at,
      outcome = text_of(record.fields.outcome),
      waiting = record.waiting,
      note = record.body,
      uncertain = record.uncertain or {},
      count = 0,
      files = {},
    }
  end
  assign(work, records, function(record)
    return lists.append(lists.append({}, record.changed_files), record.hand_edited or {})
  end)
  for _, file in ipairs(work) do
    for _, number in ipairs(file.sessions) do
      size.add(sessions[number], file)
    end
  end
  return sessions
end

---A range can hide its own work behind a new rule, so its files are put to the base's rules too.
---@param snapshot mjchanged.Snapshot
---@param changed mjchanged.Result
---@param base string
---@return mjchanged.ReviewLeftOut
---@return mjchanged.ReviewFile[] files
local function left_out_of(snapshot, changed, base)
  local left_out = { count = 0, rules = {} } ---@type mjchanged.ReviewLeftOut
  local files, groups = {}, {} ---@type mjchanged.ReviewFile[], table<string, mjchanged.ReviewRule>
  for i, found in ipairs(changed.excluded) do
    files[i] = { path = found.path, sessions = {} }
  end
  count_lines(snapshot, changed, files, {})
  local before <close> = files[1] and base ~= "NONE" and snapshot:new_classifier { at = base }
  for i, found in ipairs(changed.excluded) do
    local key = ("%s:%s:%s:"):format(found.source, found.file, found.line) .. found.pattern
    if not groups[key] then
      local rule = { source = found.source, file = found.file, line = found.line, pattern = found.pattern }
      groups[key] = { rule = rule, newly_covered = 0, count = 0, files = {} }
      table.insert(left_out.rules, groups[key])
    end
    if before and not before:match(found.path) then
      groups[key].newly_covered = groups[key].newly_covered + 1
    end
    size.add(groups[key], files[i])
    size.add(left_out, files[i])
  end
  return left_out, files
end

---@param left_out mjchanged.ReviewLeftOut
---@return { file: mjchanged.ReviewFile, rule: mjchanged.Rule }[] edits
---@return mjchanged.ReviewFile[] files
local function hand_edits_in(left_out)
  local edits, files = {}, {} ---@type table[], mjchanged.ReviewFile[]
  for _, group in ipairs(left_out.rules) do
    for _, file in ipairs(group.files) do
      if file.sessions[1] then
        edits[#edits + 1], files[#files + 1] = { file = file, rule = group.rule }, file
      end
    end
  end
  return edits, files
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

  local work = {} ---@type mjchanged.ReviewFile[]
  for i, change in ipairs(changed.changes) do
    work[i] = { path = change.path, status = change.status, from = change.from, sessions = {} }
  end
  work = count_lines(snapshot, changed, work, { renames = true, diff = with_diff })
  local sessions = sessions_of(records, work)

  local base = range.base or "NONE"
  local left_out, generated = left_out_of(snapshot, changed, base)
  assign(generated, records, function(record)
    return record.hand_edited or {}
  end)
  local hand_edited, edited_files = hand_edits_in(left_out)
  if with_diff then
    count_lines(snapshot, changed, edited_files, { diff = true })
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
    left_out = left_out,
    warnings = snapshot.warnings.list,
  }
  report.text = options.format and require("mjchanged.report." .. options.format)(report)
  return report
end
