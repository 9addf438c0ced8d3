--- What a reviewer wants to know of a range. The printers beside this file show it.
local authors = require("mjchanged.links.authors")
local count_lines = require("mjchanged.report.lines")
local failure = require("mjchanged.util.failure")
local group = require("mjchanged.report.group")
local linked = require("mjchanged.links.linked")
local lists = require("mjchanged.util.lists")
local ranges = require("mjchanged.links.range")
local sessions = require("mjchanged.report.sessions")
local text = require("mjchanged.util.text")

---@class mjchanged.ReviewFile
---@field path string
---@field status mjchanged.Status? Absent for a file that is left out, where git could not be asked.
---@field from string? The old name, of a rename.
---@field added integer? Lines. Absent where they were not counted.
---@field removed integer?
---@field binary true?
---@field sessions integer[] The places in the report's `sessions` of those that changed it.
---@field hunks mjchanged.ReviewHunk[]? Its added lines, unless it is left out.
---@field patch mjchanged.Patch? Only the format "html" keeps these two.
---@field authors table<integer, mjchanged.ReviewHunk>? By line.

---@class mjchanged.ReviewRule: mjchanged.ReviewGroup
---@field rule mjchanged.Rule
---@field newly_covered integer How many of its files the declarations at the base count as work.

---`line` is the first that is left of the edit's added lines, and `gone` says that it added some and none is left.
---@alias mjchanged.HandEdit { file: mjchanged.ReviewFile, rule: mjchanged.Rule, line: integer?, gone: true? }

---@class mjchanged.ReviewLeftOut: mjchanged.ReviewGroup
---@field rules mjchanged.ReviewRule[]

---@class mjchanged.Review
---@field since string?
---@field base string The commit that the changes count from, or "NONE".
---@field to string?
---@field commits integer
---@field work mjchanged.ReviewGroup
---@field listed integer How many paths `list` names.
---@field hand_edited mjchanged.HandEdit[]
---@field sessions mjchanged.ReviewSession[] Oldest first.
---@field unnamed mjchanged.ReviewGroup The work that no session names. Its `lines` are those of any file.
---@field left_out mjchanged.ReviewLeftOut
---@field warnings mjchanged.Warning[]
---@field text string? The report in the format "markdown" or "html".
---@field trace table? The record of the format "agent-trace".

local FORMATS = lists.set { "markdown", "html", "agent-trace" }
local AS_TEXT = { "-M", "--text" } -- generated files often have the attribute `-diff`

---A range can hide its own work behind a new rule, so its files are put to the base's rules too.
---@param snapshot mjchanged.Snapshot
---@param excluded mjchanged.Exclusion[]
---@param files mjchanged.ReviewFile[] One for each of those.
---@param base string
---@return mjchanged.ReviewRule[] rules
---@return table<string, mjchanged.Rule> rule_of By path.
local function by_rule(snapshot, excluded, files, base)
  local rules, by_key = {}, {} ---@type mjchanged.ReviewRule[], table<string, mjchanged.ReviewRule>
  local rule_of = {} ---@type table<string, mjchanged.Rule>
  local before <close> = files[1] and base ~= "NONE" and snapshot:new_classifier { at = base }
  for i, found in ipairs(excluded) do
    local key = ("%s:%s:%s:"):format(found.source, found.file, found.line) .. found.pattern
    if not by_key[key] then
      local rule = { source = found.source, file = found.file, line = found.line, pattern = found.pattern }
      by_key[key] = group.of({}, { rule = rule, newly_covered = 0 })
      table.insert(rules, by_key[key])
    end
    local covered = by_key[key]
    table.insert(covered.files, files[i])
    rule_of[found.path] = covered.rule
    if before and not before:match(found.path) then
      covered.newly_covered = covered.newly_covered + 1
    end
  end
  for _, covered in ipairs(rules) do
    group.of(covered.files, covered)
  end
  return rules, rule_of
end

---Copies of the left-out files that may hold a hand edit. Where an edited file is gone, any new one may be it.
---@param generated mjchanged.ReviewFile[]
---@param all mjchanged.ReviewSessions
---@return mjchanged.ReviewFile[]
local function maybe_edited(generated, all)
  local files = {} ---@type mjchanged.ReviewFile[]
  local one_is_gone = lists.find(text.sorted_keys(all.hand_edited), all.is_gone)
  for _, file in ipairs(generated) do
    if all.hand_edited[file.path] ~= nil or one_is_gone and file.status == "added" then
      table.insert(files, { path = file.path, status = file.status, sessions = file.sessions })
    end
  end
  return files
end

---Makes each session the group of its files, with the count of its lines.
---@param list mjchanged.ReviewSession[]
---@param work mjchanged.ReviewFile[]
---@return mjchanged.ReviewGroup unnamed
local function share_out(list, work)
  local lines, files = group.lines_by_session(work), {} ---@type table<integer, integer>, mjchanged.ReviewFile[][]
  for _, file in ipairs(work) do
    for _, number in ipairs(file.sessions[1] and file.sessions or { 0 }) do
      lists.add_under(files, number, file)
    end
  end
  for number, session in ipairs(list) do
    session.lines = lines[number] or 0
    group.of(files[number] or {}, session)
  end
  return group.of(files[0] or {}, { lines = lines[0] or 0 })
end

---@param snapshot mjchanged.Snapshot
---@param stores mjchanged.Store[]
---@param options { since: string?, to: string?, format: string? }
---@return mjchanged.Review
return function(snapshot, stores, options)
  local since, to, format = options.since, options.to, options.format
  if format and not FORMATS[format] then
    failure.raise("invalid", "the format must be 'markdown', 'html' or 'agent-trace', not '%s'", format)
  end
  local with_text = format == "html"
  local changed, message, code =
    failure.catch(snapshot.changed, snapshot, { since = since, to = to, untracked = "all" })
  local head = snapshot:facts().head
  -- Of a base that is missing, the range has the better account.
  local range = since and ranges.between(snapshot, since, to) or { base = head, tip = head, commits = {} }
  changed = failure.check(changed, message, code) ---@type mjchanged.Result
  local records = linked.to_range(snapshot, stores, range, { kind = "session", since = since or "HEAD", to = to })
  local all = sessions.of(snapshot, records, range.commits, changed.to)

  local work = lists.map(changed.changes, function(change)
    return { path = change.path, status = change.status, from = change.from, sessions = {} }
  end)
  local generated = lists.map(changed.excluded, function(found)
    return { path = found.path, sessions = {} }
  end)
  work = count_lines(snapshot, changed, work, { "-M" }, with_text)
  count_lines(snapshot, changed, generated, { "--no-renames" })
  local base = range.base or "NONE"
  local rules, rule_of = by_rule(snapshot, changed.excluded, generated, base)

  local edited = count_lines(snapshot, changed, maybe_edited(generated, all), AS_TEXT)
  local credited, hand_edited = lists.append(lists.append({}, work), edited), {}
  for _, file in ipairs(credited) do
    local has_lines = records[1] and (file.added or 0) > 0
    sessions.credit(all, file, has_lines and authors.fingerprints(snapshot, changed.to, file.path) or nil)
    if rule_of[file.path] and file.sessions[1] then
      local left = lists.find(file.hunks, function(hunk)
        return hunk.session
      end)
      local gone = not left and file.added and (all.hand_edited[file.path] or all.hand_edited[file.from]) or nil
      table.insert(hand_edited, { file = file, rule = rule_of[file.path], line = left and left.first, gone = gone })
    end
  end
  if with_text then -- read again, now that it is known which lines are to be kept past the cut
    count_lines(snapshot, changed, edited, AS_TEXT, true)
  end
  for _, file in ipairs(with_text and {} or lists.append(credited, generated)) do
    file.patch, file.authors = nil, nil
  end
  local report = { ---@type mjchanged.Review
    since = since,
    base = base,
    to = changed.to,
    commits = #range.commits,
    work = group.of(work),
    listed = #(changed.dirty and snapshot:changed { since = since, files_only = true } or changed).files,
    hand_edited = hand_edited,
    sessions = all.list,
    unnamed = share_out(all.list, work),
    left_out = group.of(generated, { rules = rules }),
    warnings = snapshot.warnings.list,
  }
  if format == "agent-trace" then
    report.trace = require("mjchanged.report.agent_trace")(report, not changed.dirty and range.tip or nil)
  elseif format then
    report.text = require("mjchanged.report." .. format)(report)
  end
  return report
end
