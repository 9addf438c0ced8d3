--- mjchanged doctor. It prints the findings as text for people, or as annotations for GitHub Actions.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local progress_line = require("mjchanged.cli.progress")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local STRICT_FAILURE = 10
local MOST_FINDINGS = 10 -- of one check and level
local MOST_LINES = 10 -- of one finding
local MOST_ANNOTATIONS = 10 -- of one level, that GitHub shows for a step
local IN_JSON = "; see --json"
local DETAIL_INDENT = "        "

local LEVELS = { "fail", "warn", "info", "ok" }
---@type table<string, string>
local COLOURS = { fail = "red", warn = "yellow", info = "blue", ok = "green" }
---@type table<string, string>
local ANNOTATIONS = { fail = "error", warn = "warning", info = "notice" }

---@param findings mjchanged.Finding[]
---@param level mjchanged.Level
---@return mjchanged.Finding[]
local function at_level(findings, level)
  return lists.filter(findings, function(finding)
    return finding.level == level
  end)
end

---@param findings mjchanged.Finding[]
---@return string
local function verdict(findings)
  local failures, warnings = #at_level(findings, "fail"), #at_level(findings, "warn")
  if failures + warnings == 0 then
    return "healthy: nothing needs attention"
  end
  return ("needs attention: %s, %s"):format(text.count(failures, "failure"), text.count(warnings, "warning"))
end

---@param words string
---@return string first
---@return string[] rest
local function safe_lines(words)
  local lines = lists.map(text.words(words, "[^\n]+"), quoting.printable)
  return table.remove(lines, 1) or "", lines
end

---@param finding mjchanged.Finding
---@param first string
---@return string
local function headline(finding, first)
  return (finding.subject == finding.check and "" or quoting.printable(quoting.path(finding.subject)) .. ": ") .. first
end

---A CI runner takes a line that starts with "::" for a command, however far it is indented.
---@param lines string[]
---@param more string[]
local function add_details(lines, more)
  for i, line in ipairs(text.cut(more, MOST_LINES)) do
    lines[#lines + 1] = DETAIL_INDENT .. line:gsub("^([^!-~]*):", "%1\\072") .. (i > MOST_LINES and IN_JSON or "")
  end
end

---@param lines string[]
---@param label string
---@param group mjchanged.Finding[]
local function add_group(lines, label, group)
  for i = 1, math.min(#group, MOST_FINDINGS) do
    local first, details = safe_lines(group[i].message)
    lines[#lines + 1] = label .. headline(group[i], first)
    add_details(lines, details)
    local remedy, steps = safe_lines(group[i].remedy)
    lines[#lines + 1] = "      remedy: " .. remedy
    add_details(lines, steps)
  end
  if #group > MOST_FINDINGS then
    lines[#lines + 1] = ("%s... and %d more"):format(label, #group - MOST_FINDINGS) .. IN_JSON
  end
end

---The findings of the level "ok" take one line for each check.
---@param lines string[]
---@param label string
---@param group mjchanged.Finding[]
local function add_calm_group(lines, label, group)
  local parts = {} ---@type string[]
  for i, finding in ipairs(group) do
    parts[i] = headline(finding, (safe_lines(finding.message)))
  end
  lines[#lines + 1] = label .. table.concat(text.cut(parts, 2 * MOST_FINDINGS), ", ")
end

---@param findings mjchanged.Finding[]
---@return string
local function as_text(findings)
  local lines = { output.paint(output.STDOUT, "bold", verdict(findings)) }
  for _, level in ipairs(LEVELS) do
    local by_check = lists.group(at_level(findings, level), function(finding)
      return finding.check
    end)
    for _, check in ipairs(text.sorted_keys(by_check)) do
      local label = ("%s  %s: "):format(output.paint(output.STDOUT, COLOURS[level], ("%-4s"):format(level)), check);
      (level == "ok" and add_calm_group or add_group)(lines, label, by_check[check])
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param byte string
---@return string
local function percent(byte)
  return ("%%%02X"):format(byte:byte())
end

---@param value string
---@return string
local function property(value)
  return (quoting.printable(value):gsub("[%%:,]", percent))
end

---@param finding mjchanged.Finding
---@return string
local function annotation(finding)
  local properties = "title=" .. property("mjchanged " .. finding.check)
  if finding.file then
    local line = finding.line and ("line=%d,"):format(finding.line) or ""
    properties = ("file=%s,"):format(property(finding.file)) .. line .. properties
  end
  local first, lines = safe_lines(finding.message .. "\nremedy: " .. finding.remedy)
  table.insert(lines, 1, headline(finding, first))
  local message = table.concat(lines, "\n"):gsub("[%%\n]", percent)
  return ("::%s %s::%s"):format(ANNOTATIONS[finding.level], properties, message)
end

---A notice of the findings that GitHub will not show. It goes first, so that it is shown itself.
---@param findings mjchanged.Finding[]
---@return string?
local function notice_of_overflow(findings)
  local parts = {} ---@type string[]
  for _, level in ipairs(LEVELS) do
    local past = ANNOTATIONS[level] and #at_level(findings, level) - MOST_ANNOTATIONS or 0
    if level == "info" and (parts[1] or past > 0) then
      past = past + 1 -- this notice takes a place
    end
    if past > 0 then
      parts[#parts + 1] = text.count(past, "more " .. ANNOTATIONS[level])
    end
  end
  local notice = "::notice title=mjchanged::GitHub shows only %d annotations of a level; see this step's log for %s\n"
  return parts[1] and notice:format(MOST_ANNOTATIONS, table.concat(parts, ", "))
end

---@param findings mjchanged.Finding[]
---@return string
local function as_annotations(findings)
  local lines = { notice_of_overflow(findings) } ---@type string[]
  for _, finding in ipairs(findings) do
    if ANNOTATIONS[finding.level] then
      lines[#lines + 1] = annotation(finding) .. "\n"
    end
  end
  output.note(verdict(findings))
  return table.concat(lines)
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return integer?
local function run(ws, args)
  if args.deployed and not time.parse(args.deployed) then
    failure.raise("usage", "--deployed takes a time such as 2026-09-10T10:39:31Z, not '%s'", args.deployed)
  end
  collectgarbage("generational") -- a record is garbage as soon as it is judged
  local progress = progress_line("checking records")
  local result = failure.check(ws:doctor { since = args.since, deployed = args.deployed, progress = progress })
  local format = args.format or (args.json and "json" or "text")
  if format == "json" then
    output.json(result)
  else
    output.write(format == "github" and as_annotations(result.findings) or as_text(result.findings))
  end
  return args.strict and at_level(result.findings, "fail")[1] and STRICT_FAILURE or nil
end

---@type mjchanged.Command
return {
  summary = "Advise on records and declarations.",
  example = "mjchanged doctor --strict",
  add_options = function(parser)
    parser:flag("--strict", "Exit with 10 if a finding is a failure.")
    parser:option("--since", "Also check the files committed since the merge base with REV."):argname("REV")
    parser:option("--deployed", "Records older than TIME are legacy."):argname("TIME")
    parser:option("--format", "The default is text."):choices { "text", "json", "github" }
  end,
  run = run,
}
