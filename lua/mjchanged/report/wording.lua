--- What a report says, in either format.
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local wording = {}

---Our own words, and then a name from the repository for each "%s" in them. A printer keeps the names as text.
---@alias mjchanged.Sentence string[]

---@param number integer
---@return string digits Such as "12,400".
function wording.number(number)
  return number < 1000 and tostring(number) or ("%s,%03d"):format(wording.number(number // 1000), number % 1000)
end

---@param count integer
---@param noun string
---@return string
function wording.count(count, noun)
  return wording.number(count) .. " " .. noun .. (count == 1 and "" or "s")
end

---@param size { added: integer?, removed: integer?, binary: boolean? }
---@return string added Empty where the lines were not counted.
---@return string removed
function wording.lines(size)
  if not (size.added and size.removed) then
    return size.binary and "binary" or "", ""
  end
  return "+" .. wording.number(size.added), "−" .. wording.number(size.removed)
end

---@param report mjchanged.Review
---@return string
function wording.title(report)
  local work, left_out = report.work.count, report.left_out.count
  if work + left_out == 0 then
    return "Nothing has changed"
  end
  local title = (work == 0 and "No file" or wording.count(work, "file")) .. " to review"
  local records = 0
  for _, group in ipairs(report.left_out.rules) do
    records = records + (group.rule.source == "record-store" and group.count or 0)
  end
  local own = records > 0 and ", including " .. wording.count(records, "record") or ""
  return left_out == 0 and title or ("%s, %s left out%s"):format(title, wording.number(left_out), own)
end

---@param report mjchanged.Review
---@return mjchanged.Sentence
function wording.range(report)
  if not report.since then
    return { "This is the uncommitted work. For a branch's commits too, give %s.", "--since REV" }
  end
  local commits, base = wording.count(report.commits, "commit"), report.base:sub(1, 7)
  if report.to then
    return { commits .. " since %s, from %s to %s.", report.since, base, report.to:sub(1, 7) }
  end
  return { commits .. " since %s, from %s to the work tree.", report.since, base }
end

---@param rule mjchanged.Rule
---@return string
function wording.place(rule)
  return quoting.place(rule) or rule.source
end

---What the list of work does not show, though a reviewer should see it.
---@param report mjchanged.Review
---@return mjchanged.Sentence[]
function wording.alerts(report)
  local alerts = {} ---@type mjchanged.Sentence[]
  for _, edit in ipairs(report.hand_edited) do
    local who = (edit.file.sessions[2] and "sessions " or "session ") .. table.concat(edit.file.sessions, ", ")
    local words = "%s is generated (%s), but " .. who .. " edited it by hand."
    alerts[#alerts + 1] = { words, quoting.path(edit.file.path), wording.place(edit.rule) }
  end
  for _, group in ipairs(report.left_out.rules) do
    if group.newly_covered > 0 then
      local files = wording.count(group.newly_covered, "file")
      local words = "%s (%s) now leaves out " .. files .. " that the rules at %s count as work."
      alerts[#alerts + 1] = { words, group.rule.pattern, wording.place(group.rule), report.base:sub(1, 7) }
    end
  end
  for _, warning in ipairs(report.warnings) do
    local place = quoting.place(warning)
    alerts[#alerts + 1] = { "Warning: %s", (place and place .. ": " or "") .. warning.message }
  end
  return alerts
end

---@param session mjchanged.ReviewSession
---@return string facts Such as "2026-09-10 10:39 UTC · 42 min · interrupted".
function wording.session(session)
  local closed = time.parse(session.closed_at) --[[@as number]]
  local started = time.parse(session.started_at or "") or closed
  local facts = { time.format(started):sub(1, 16):gsub("T", " ") .. " UTC" }
  local minutes = math.floor((closed - started) / 60)
  if minutes > 0 then
    facts[#facts + 1] = minutes < 120 and minutes .. " min" or minutes // 60 .. " h"
  end
  if session.outcome == "interrupted" then
    facts[#facts + 1] = "interrupted"
  end
  if session.waiting then
    facts[#facts + 1] = "its record is not committed yet"
  end
  return table.concat(facts, " · ")
end

---@param session mjchanged.ReviewSession
---@return string[] lines Safe for a terminal, with no blank line at either end.
function wording.note(session)
  local lines, note = {}, text.trim(session.note) ---@type string[], string
  for line in (note == "" and "" or note .. "\n"):gmatch("([^\n]*)\n") do
    lines[#lines + 1] = quoting.printable((line:gsub("\t", "    ")))
  end
  return lines
end

---@param file mjchanged.ReviewFile
---@return string
function wording.status(file)
  return file.status == "untracked" and "added" or file.status or ""
end

wording.UNCERTAIN = "may be someone else's"
wording.WHOLE_FILES = "The lines count all the changes to a session's files, whoever made them."
wording.NO_RECORD = "This may be the work of a person, or of a session that is still open."

return wording
