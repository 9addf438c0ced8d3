--- A report as Markdown for GitHub. All text from the repository is inside code, which is the one
--- place where GitHub adds no mention, reference, link, emoji or formula.
local group = require("mjchanged.report.group")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local wording = require("mjchanged.report.wording")

local COMMENT_BYTES = 65536
local LONGEST_NAME = 300 -- in characters; it also keeps a code span's fence within what GitHub allows
local NOTE_WIDTH = 88 -- a code block does not wrap
local OPEN_FILES, OPEN_NOTE_LINES, OPEN_SESSIONS = 20, 8, 10 -- more than these are folded

---@param name string
---@return string
local function code(name)
  name = quoting.printable(name)
  if utf8.len(name) > LONGEST_NAME then
    local head, tail = utf8.offset(name, LONGEST_NAME // 2), utf8.offset(name, -LONGEST_NAME // 2)
    name = name:sub(1, head - 1) .. "…" .. name:sub(tail)
  end
  local fence = "`"
  while name:find("%f[`]" .. fence .. "%f[^`]") do
    fence = fence .. "`"
  end
  local padding = (name == "" or name:find("^[` ]") or name:find("[` ]$")) and " " or ""
  return fence .. padding .. name .. padding .. fence
end

---@param words mjchanged.Sentence
---@return string
local function sentence(words)
  return words[1]:format(table.unpack(lists.map(words, code), 2))
end

---@param size mjchanged.ReviewGroup|mjchanged.ReviewFile
---@return string
local function lines_of(size)
  local added, removed = wording.lines(size)
  return removed == "" and added or added .. "\u{a0}" .. removed
end

---@param ... string Cells, none of which has a line end.
---@return string
local function row(...)
  return "| " .. table.concat({ ... }, "\n"):gsub("|", "\\|"):gsub("\n", " | ") .. " |\n"
end

---Prints the first `most` items, and counts the others. Like every block here, that count begins with a blank line.
---@generic T
---@param items T[]
---@param most integer
---@param noun string
---@param print_item fun(item: T, index: integer): string
---@return string
local function each(items, most, noun, print_item)
  local printed = {} ---@type string[]
  for i = 1, math.min(#items, most) do
    printed[i] = print_item(items[i], i)
  end
  if #items > most then
    table.insert(printed, ("\n… and %s, cut for length.\n"):format(wording.count(#items - most, "more " .. noun)))
  end
  return table.concat(printed)
end

---@param count integer
---@param open integer More than this many are folded.
---@param noun string
---@param blocks string
---@return string
local function fold(count, open, noun, blocks)
  local summary = "\n<details><summary>" .. wording.count(count, noun) .. "</summary>\n"
  return count > open and summary .. blocks .. "\n</details>\n" or blocks
end

---@param entries mjchanged.FileEntry[]
---@param open integer
---@param most integer
---@return string
local function file_table(entries, open, most)
  local rows = each(entries, most, "file", function(entry)
    return row(code(entry.file.path), sentence(entry.change), entry.part .. lines_of(entry.file))
  end)
  return entries[1] and fold(#entries, open, "file", "\n| File | Change | Lines |\n|:--|:--|--:|\n" .. rows) or ""
end

---An indented code block has no fence that a note could close. The quote mark keeps a CI runner
---from taking a line for a command. Lines are broken after a space, where there is one.
---@param note string
---@param most integer
---@return string
local function quote(note, most)
  local lines = {} ---@type string[]
  for written in (wording.note(note) .. "\n"):gmatch("([^\n]*)\n") do
    local line, at = quoting.printable(written), 1 ---@type string, integer
    repeat
      local piece = line:sub(at, (utf8.offset(line, NOTE_WIDTH + 1, at) or 0) - 1) ---@type string
      piece = at + #piece <= #line and piece:match("^.* ") or piece ---@type string
      lines[#lines + 1], at = ">     " .. piece .. "\n", at + #piece
    until at > #line
  end
  local rest = lists.slice(lines, OPEN_NOTE_LINES + 1) ---@type string[]
  local opening = "\n" .. table.concat(lines, "", 1, #lines - #rest)
  return opening .. (rest[1] and fold(#rest, 0, "more line", "\n" .. each(rest, most, "line", tostring)) or "")
end

---@param session mjchanged.ReviewSession
---@param number integer
---@param most integer
---@return string
local function session_part(session, number, most)
  local worker = session.worker and " by " .. code(session.worker) or ""
  local model = session.model and " with " .. code(session.model) or ""
  local notes = each(session.notes, most, "note", function(note)
    return quote(note, most)
  end)
  local edits = each(session.hand_edited, most, "hand edit", function(path)
    return "\nEdited by hand: " .. code(path) .. "\n"
  end)
  local heading = ("\n**Session %d**%s%s · %s\n"):format(number, worker, model, wording.session(session))
  return heading .. notes .. edits .. file_table(wording.files(session.files, number, session), 0, most)
end

---@param report mjchanged.Review
---@param most integer
---@param shares mjchanged.ReviewShare[]
---@return string
local function opening(report, most, shares)
  local work, left_out = report.work, report.left_out
  local scope = table.concat(lists.map(wording.scope(report), sentence), " ")
  local page = "## " .. wording.title(report) .. "\n\n" .. scope .. "\n"
  if (work.added or 0) > 0 then
    local rows = each(shares, 10 * most, "row", function(share)
      local worker, model = share.worker and code(share.worker) or "No session", share.model and code(share.model) or ""
      return row(worker, model, wording.share(share, work.added))
    end)
    page = page .. "\n| Who wrote the added lines | Model | Lines | Share |\n|:--|:--|--:|--:|\n" .. rows
  end
  local sizes = "\n| | Files | Lines |\n|:--|--:|--:|\n"
    .. row("**Work**", wording.number(work.count), lines_of(work))
    .. row("Left out", wording.number(left_out.count), lines_of(left_out))
  return work.count + left_out.count > 0 and page .. sizes or page
end

---@param report mjchanged.Review
---@param most integer How many files, or lines of a note, a list may show.
---@param lasting { shares: table[], others: table[] } What does not depend on that.
---@return string
local function render(report, most, lasting)
  local page, alerts, sessions = { opening(report, most, lasting.shares) }, wording.alerts(report), report.sessions
  ---@param heading string
  ---@param items any[] With none, there is no section.
  ---@param open integer
  ---@param noun string
  ---@param head string
  ---@param print_item fun(item: any, index: integer): string
  local function section(heading, items, open, noun, head, print_item)
    local blocks = fold(#items, open, noun, head .. each(items, 10 * most, noun, print_item))
    table.insert(page, items[1] and "\n### " .. heading .. "\n" .. blocks or "")
  end
  section("Look at these first (" .. wording.number(#alerts) .. ")", alerts, OPEN_FILES, "item", "\n", function(alert)
    return "- " .. sentence(alert) .. "\n"
  end)
  section("Sessions", sessions, OPEN_SESSIONS, "session", "", function(session, number)
    return session_part(session, number, most)
  end)
  local others = file_table(lasting.others, OPEN_FILES, 10 * most)
  local heading = sessions[1] and "\n### Work of no session\n\n" .. wording.NO_SESSION .. "\n" or "\n### Work\n"
  table.insert(page, others ~= "" and heading .. others or "")
  local directories = report.work.count > OPEN_FILES and group.directories(report.work.files) or {}
  local head = "\n| Path | Files | Lines |\n|:--|--:|--:|\n"
  section("Where the work is", directories, OPEN_FILES, "row", head, function(part)
    return row(part.path and code(part.path) or "all the others", wording.number(part.count), lines_of(part))
  end)
  head = "\n| Rule | Declared in | Files | Lines |\n|:--|:--|--:|--:|\n"
  section("Left out", report.left_out.rules, OPEN_FILES, "rule", head, function(part)
    return row(code(part.rule.pattern), code(wording.place(part.rule)), wording.number(part.count), lines_of(part))
  end)
  return table.concat(page) .. file_table(wording.files(report.left_out.files), 0, most)
end

---All lists are shortened together until the whole fits in a comment.
---@param report mjchanged.Review
---@return string
return function(report)
  local most, lasting = 300, { shares = group.shares(report), others = wording.files(group.of_no_session(report), 0) }
  local markdown = render(report, most, lasting)
  while #markdown > COMMENT_BYTES do
    most = math.min(most * 3 // 4, most * COMMENT_BYTES // #markdown)
    markdown = render(report, most, lasting)
  end
  return markdown
end
