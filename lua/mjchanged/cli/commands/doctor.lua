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
---@return string[]
local function safe_lines(words)
  return lists.map(text.words(words, "[^\n]+"), quoting.printable)
end

---@param finding mjchanged.Finding
---@return string prefix For its message.
local function subject_of(finding)
  return finding.subject == finding.check and "" or quoting.printable(quoting.path(finding.subject)) .. ": "
end

---The first line follows the label, and the others are indented.
---@param label string
---@param words string
local function print_paragraph(label, words)
  local lines = safe_lines(words)
  output.write(label, table.remove(lines, 1) or "", "\n")
  for i, line in ipairs(text.cut(lines, MOST_LINES)) do
    -- A CI runner takes a line that starts with "::" for a command, however far it is indented.
    output.write(DETAIL_INDENT, line:gsub("^([^!-~]*):", "%1\\072"), i > MOST_LINES and IN_JSON or "", "\n")
  end
end

---Prints one check's findings of one level. Those that are "ok" share a line.
---@param group mjchanged.Finding[]
local function print_group(group)
  local level = group[1].level
  local label = ("%s  %s: "):format(output.paint(output.STDOUT, COLOURS[level], ("%-4s"):format(level)), group[1].check)
  if level == "ok" then
    local parts = lists.map(group, function(finding)
      return subject_of(finding) .. (safe_lines(finding.message)[1] or "")
    end)
    output.write(label, table.concat(text.cut(parts, 2 * MOST_FINDINGS), ", "), "\n")
    return
  end
  for _, finding in ipairs(lists.slice(group, 1, MOST_FINDINGS)) do
    print_paragraph(label .. subject_of(finding), finding.message)
    print_paragraph("      remedy: ", finding.remedy)
  end
  if #group > MOST_FINDINGS then
    output.write(label, ("... and %d more"):format(#group - MOST_FINDINGS), IN_JSON, "\n")
  end
end

---@param findings mjchanged.Finding[]
local function print_text(findings)
  output.write(output.paint(output.STDOUT, "bold", verdict(findings)), "\n")
  for _, level in ipairs(LEVELS) do
    local by_check = lists.group(at_level(findings, level), function(finding)
      return finding.check
    end)
    for _, check in ipairs(text.sorted_keys(by_check)) do
      print_group(by_check[check])
    end
  end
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
  local lines = safe_lines(finding.message .. "\nremedy: " .. finding.remedy)
  local message = (subject_of(finding) .. table.concat(lines, "\n")):gsub("[%%\n]", percent)
  return ("::%s %s::%s\n"):format(ANNOTATIONS[finding.level], properties, message)
end

---A notice of the findings that GitHub will not show goes first, so that it is shown itself.
---@param findings mjchanged.Finding[]
local function print_annotations(findings)
  local unshown = {} ---@type string[]
  for _, level in ipairs { "fail", "warn", "info" } do
    local past = #at_level(findings, level) - MOST_ANNOTATIONS
    if level == "info" and (unshown[1] or past > 0) then
      past = past + 1 -- the notice takes a place
    end
    if past > 0 then
      unshown[#unshown + 1] = text.count(past, "more " .. ANNOTATIONS[level])
    end
  end
  if unshown[1] then
    local notice = "::notice title=mjchanged::GitHub shows only %d annotations of a level; see this step's log for %s\n"
    output.write(notice:format(MOST_ANNOTATIONS, table.concat(unshown, ", ")))
  end
  for _, finding in ipairs(findings) do
    output.write(ANNOTATIONS[finding.level] and annotation(finding) or "")
  end
  output.note(verdict(findings))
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
  run = function(ws, args)
    if args.deployed and not time.parse(args.deployed) then
      failure.raise("usage", "--deployed takes a time such as 2026-09-10T10:39:31Z, not '%s'", args.deployed)
    end
    collectgarbage("generational") -- a record is garbage as soon as it is judged
    local progress = progress_line("checking records")
    local result = failure.check(ws:doctor { since = args.since, deployed = args.deployed, progress = progress })
    local format = args.format or (args.json and "json" or "text")
    if format == "json" then
      output.json(result)
    elseif format == "github" then
      print_annotations(result.findings)
    else
      print_text(result.findings)
    end
    return args.strict and at_level(result.findings, "fail")[1] and STRICT_FAILURE or nil
  end,
}
