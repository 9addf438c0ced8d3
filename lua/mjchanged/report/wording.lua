--- What a report says, in either format.
local group = require("mjchanged.report.group")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local wording = {}

---Our own words, and then a name from the repository for each "%s" in them. A printer keeps the names as text.
---@class mjchanged.Sentence: { [integer]: string }
---@field about table? The file or the rule that its first name stands for.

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

---@param share mjchanged.ReviewShare
---@param whole integer
---@return string lines
---@return string percentage It is 0% only for none, and 100% only for all.
function wording.share(share, whole)
  local part, doubt = share.lines, share.uncertain and (" (%s uncertain)"):format(wording.number(share.uncertain))
  local percent = (200 * part + whole) // (2 * whole)
  local words = percent == 0 and part > 0 and "<1%" or percent == 100 and part < whole and ">99%" or percent .. "%"
  return wording.number(part) .. (doubt or ""), words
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
  for _, covered in ipairs(report.left_out.rules) do
    records = records + (covered.rule.source == "record-store" and covered.count or 0)
  end
  local own = records > 0 and ", including " .. wording.count(records, "record") or ""
  return left_out == 0 and title or ("%s, %s left out%s"):format(title, wording.number(left_out), own)
end

---What the report covers, and what a reader needs to know to trust its counts.
---@param report mjchanged.Review
---@return mjchanged.Sentence[]
function wording.scope(report)
  local commits = wording.count(report.commits, "commit") .. " since %s, from %s to "
  local base, to = report.base:sub(1, 7), report.to and report.to:sub(1, 7)
  local sentences = { { commits .. (to and "%s." or "the work tree."), report.since, base, to } }
  if not report.since then
    sentences[1] = { "This is the uncommitted work. For a branch's commits too, give %s.", "--since REV" }
  end
  if report.listed ~= report.work.count then
    local reason = ". Here a file that was moved counts once, and each file of a new directory counts."
    table.insert(sentences, { "%s names " .. wording.count(report.listed, "path") .. reason, "mjchanged list" })
  end
  return sentences
end

---@param place { file: string?, line: integer?, source: string? } A rule or a warning.
---@return string place Empty for a warning about no file.
function wording.place(place)
  local has_line = place.file and place.line and place.file:sub(-1) ~= "/"
  return has_line and place.file .. ":" .. place.line or place.file or place.source or ""
end

---@param edit mjchanged.HandEdit
---@return mjchanged.Sentence
local function hand_edit(edit)
  local file, state = edit.file, edit.rule.source == "scope-never-read" and "left out" or "generated"
  local who = (file.sessions[2] and "sessions " or "session ") .. table.concat(file.sessions, ", ")
  local left = "No added line is recorded, so read the file's whole diff."
  if edit.line then
    local lines = file.added - (group.lines_by_session({ file })[0] or 0)
    left = ("The diff has %s of that edit, from line %d."):format(wording.count(lines, "line"), edit.line)
  elseif edit.gone then
    left = "The lines that it wrote there are gone."
  end
  local words = "%s is " .. state .. " (%s), but " .. who .. " edited it by hand. " .. left
  return { words, file.path, wording.place(edit.rule), about = file }
end

---What the list of work does not show, though a reviewer should see it.
---@param report mjchanged.Review
---@return mjchanged.Sentence[]
function wording.alerts(report)
  local alerts = {} ---@type mjchanged.Sentence[]
  for i, edit in ipairs(report.hand_edited) do
    alerts[i] = hand_edit(edit)
  end
  for _, covered in ipairs(report.left_out.rules) do
    if covered.newly_covered > 0 then
      local rule, files = covered.rule, wording.count(covered.newly_covered, "file")
      local words = "%s (%s) now leaves out " .. files .. " that the rules at %s count as work."
      alerts[#alerts + 1] = { words, rule.pattern, wording.place(rule), report.base:sub(1, 7), about = rule }
    end
  end
  for _, warning in ipairs(report.warnings) do
    alerts[#alerts + 1] = { "Warning: %s", (warning.file and wording.place(warning) .. ": " or "") .. warning.message }
  end
  return alerts
end

---@param session mjchanged.ReviewSession
---@return string facts Such as "12 lines · 2026-09-10 10:39 UTC · 42 min · interrupted".
function wording.session(session)
  local closed = time.parse(session.closed_at) --[[@as number]]
  local started = time.parse(session.started_at or "") or closed
  local lines = session.conversation and wording.count(session.lines, "line") or "its lines are not recorded"
  local facts = { lines, time.format(started):sub(1, 16):gsub("T", " ") .. " UTC" }
  local minutes = math.floor((closed - started) / 60)
  if minutes > 0 then
    facts[#facts + 1] = minutes < 120 and minutes .. " min" or minutes // 60 .. " h"
  end
  if session.outcome == "interrupted" then
    facts[#facts + 1] = "interrupted"
  end
  if session.waiting then
    facts[#facts + 1] = "not all committed yet"
  end
  return table.concat(facts, " · ")
end

---@param note string
---@return string
function wording.note(note)
  return (text.trim(note):gsub("\r\n", "\n"):gsub("\t", "    "))
end

---A file in a list. `part` stands before its counts where only some of its added lines are the list's: "3 of ".
---@alias mjchanged.FileEntry { file: mjchanged.ReviewFile, change: mjchanged.Sentence, part: string }

---@param files mjchanged.ReviewFile[]
---@param number integer? Of the session whose list it is, or 0 for no session.
---@param session mjchanged.ReviewSession?
---@return mjchanged.FileEntry[]
function wording.files(files, number, session)
  local is_uncertain = lists.set(session and session.uncertain or {})
  local has_lines = number == 0 or session and session.conversation
  return lists.map(files, function(file)
    local change = (file.status == "untracked" and "added" or file.status or "") .. (file.from and " from %s" or "")
    change = change .. (is_uncertain[file.path] and "; " .. wording.UNCERTAIN or "")
    local own = has_lines and (group.lines_by_session({ file })[number] or 0)
    local part = own and own < (file.added or 0) and wording.number(own) .. " of " or ""
    return { file = file, change = { change, file.from }, part = part }
  end)
end

wording.UNCERTAIN = "may be someone else's"
wording.NO_SESSION = "This may be the work of a person, or of an agent whose lines were not recorded."

return wording
