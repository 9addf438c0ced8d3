--- A report as Markdown for GitHub. All text from the repository is inside code, which is the one
--- place where GitHub adds no mention, reference, link, emoji or formula.
local directories_of = require("mjchanged.report.directories")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local wording = require("mjchanged.report.wording")

local COMMENT_BYTES = 65536
local LONGEST_NAME = 300 -- in characters; it also keeps a code span's fence within what GitHub allows
local NOTE_WIDTH = 88 -- a code block does not wrap
local OPEN_FILES, OPEN_NOTE_LINES, OPEN_SESSIONS = 20, 8, 10 -- more than these are folded

---The lines so far, and how many files or lines of a note a list may show.
---@class mjchanged.MarkdownPage: { [integer]: string }
---@field most integer

---@param name string
---@return string
local function code(name)
  name = quoting.printable(name)
  if utf8.len(name) > LONGEST_NAME then
    name = name:sub(1, utf8.offset(name, LONGEST_NAME // 2) - 1)
      .. "…"
      .. name:sub(utf8.offset(name, -LONGEST_NAME // 2))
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

---@param page mjchanged.MarkdownPage
---@param ... string The lines of one block.
local function block(page, ...)
  lists.append(page, { "", ... })
end

---@param page mjchanged.MarkdownPage
---@param ... string Cells, none of which has a line end.
local function row(page, ...)
  page[#page + 1] = "| " .. table.concat({ ... }, "\n"):gsub("|", "\\|"):gsub("\n", " | ") .. " |"
end

---Prints the first `most` items, and counts the others.
---@generic T
---@param page mjchanged.MarkdownPage
---@param items T[]
---@param most integer
---@param noun string
---@param print_item fun(item: T, index: integer)
local function each(page, items, most, noun, print_item)
  for i = 1, math.min(#items, most) do
    print_item(items[i], i)
  end
  if #items > most then
    block(page, ("… and %s, cut for length."):format(wording.count(#items - most, "more " .. noun)))
  end
end

---@param page mjchanged.MarkdownPage
---@param summary string? With none, nothing is folded.
---@param print_content fun()
local function fold(page, summary, print_content)
  if summary then
    block(page, "<details><summary>" .. summary .. "</summary>")
    print_content()
    block(page, "</details>")
  else
    print_content()
  end
end

---@param page mjchanged.MarkdownPage
---@param files mjchanged.ReviewFile[]
---@param most integer
---@param uncertain string[]?
local function print_files(page, files, most, uncertain)
  local is_uncertain = lists.set(uncertain or {})
  block(page, "| File | Change | Lines |", "|:--|:--|--:|")
  each(page, files, most, "file", function(file)
    local change = wording.status(file) .. (file.from and " from " .. code(quoting.path(file.from)) or "")
    change = change .. (is_uncertain[file.path] and "; " .. wording.UNCERTAIN or "")
    row(page, code(quoting.path(file.path)), change, lines_of(file))
  end)
end

---@param group mjchanged.ReviewGroup
---@return string
local function summary_of(group)
  return wording.count(group.count, "file") .. (group.added and ", " .. lines_of(group) or "")
end

---@param lines string[]
---@return string[] wrapped Broken after a space, where there is one.
local function wrap(lines)
  local wrapped = {} ---@type string[]
  for _, line in ipairs(lines) do
    local at = 1 ---@type integer
    repeat
      local piece = line:sub(at, (utf8.offset(line, NOTE_WIDTH + 1, at) or 0) - 1) ---@type string
      piece = at + #piece <= #line and piece:match("^.* ") or piece ---@type string
      wrapped[#wrapped + 1] = piece
      at = at + #piece
    until at > #line
  end
  return wrapped
end

---An indented code block has no fence that a note could close. The quote mark keeps a CI runner
---from taking a line for a command.
---@param page mjchanged.MarkdownPage
---@param lines string[]
local function print_note(page, lines)
  block(page)
  each(page, lines, page.most, "line", function(line)
    page[#page + 1] = ">     " .. line
  end)
end

---@param page mjchanged.MarkdownPage
---@param session mjchanged.ReviewSession
---@param number integer
local function print_session(page, session, number)
  local worker = session.worker and " by " .. code(session.worker) or ""
  block(page, ("**Session %d**%s · %s"):format(number, worker, wording.session(session)))
  local note = wrap(wording.note(session))
  local rest = table.move(note, OPEN_NOTE_LINES + 1, #note, 1, {}) ---@type string[]
  if note[1] then
    print_note(page, table.move(note, 1, OPEN_NOTE_LINES, 1, {}))
  end
  if rest[1] then
    fold(page, "The rest of the note", function()
      print_note(page, rest)
    end)
  end
  if session.count > 0 then
    fold(page, summary_of(session), function()
      print_files(page, session.files, page.most, session.uncertain)
    end)
  end
end

---@param page mjchanged.MarkdownPage
---@param report mjchanged.Review
local function print_work(page, report)
  local directories = report.work.count > OPEN_FILES and directories_of(report.work.files) or {}
  if directories[2] then
    block(page, "### Where the work is", "", "| Directory | Files | Lines |", "|:--|--:|--:|")
    for _, directory in ipairs(directories) do
      local name = directory.path and code(quoting.path(directory.path)) or "all the others"
      row(page, name, wording.number(directory.count), lines_of(directory))
    end
  end
  local sessions, unnamed = report.sessions, report.unnamed
  if sessions[1] then
    block(page, "### Sessions", "", wording.WHOLE_FILES)
    fold(page, #sessions > OPEN_SESSIONS and wording.count(#sessions, "session") or nil, function()
      each(page, sessions, 10 * page.most, "session", function(session, number)
        print_session(page, session, number)
      end)
    end)
  end
  if unnamed.count > 0 then
    block(page, sessions[1] and "### Work that no session names\n\n" .. wording.NO_RECORD or "### Work")
    fold(page, unnamed.count > OPEN_FILES and summary_of(unnamed) or nil, function()
      print_files(page, unnamed.files, 10 * page.most)
    end)
  end
end

---@param page mjchanged.MarkdownPage
---@param left_out mjchanged.ReviewLeftOut
local function print_left_out(page, left_out)
  block(page, "### Left out")
  fold(page, #left_out.rules > OPEN_FILES and wording.count(#left_out.rules, "rule") or nil, function()
    block(page, "| Rule | Declared in | Files | Lines |", "|:--|:--|--:|--:|")
    each(page, left_out.rules, 10 * page.most, "rule", function(group)
      local rule = group.rule
      row(page, code(rule.pattern), code(wording.place(rule)), wording.number(group.count), lines_of(group))
    end)
  end)
  fold(page, summary_of(left_out), function()
    print_files(page, left_out.files, page.most)
  end)
end

---@param report mjchanged.Review
---@param most integer
---@return string
local function render(report, most)
  local page = { "## " .. wording.title(report), most = most } ---@type mjchanged.MarkdownPage
  block(page, sentence(wording.range(report)))
  if report.work.count + report.left_out.count > 0 then
    block(page, "| | Files | Lines |", "|:--|--:|--:|")
    row(page, "**Work**", wording.number(report.work.count), lines_of(report.work))
    row(page, "Left out", wording.number(report.left_out.count), lines_of(report.left_out))
  end
  local alerts = wording.alerts(report)
  if alerts[1] then
    block(page, "### Look at these first")
    fold(page, #alerts > OPEN_FILES and wording.count(#alerts, "item") or nil, function()
      block(page)
      each(page, alerts, 10 * most, "item", function(alert)
        page[#page + 1] = "- " .. sentence(alert)
      end)
    end)
  end
  print_work(page, report)
  if report.left_out.count > 0 then
    print_left_out(page, report.left_out)
  end
  return table.concat(page, "\n") .. "\n"
end

---All lists are shortened together until the whole fits in a comment.
---@param report mjchanged.Review
---@return string
return function(report)
  local most = 300
  local markdown = render(report, most)
  while #markdown > COMMENT_BYTES do
    most = math.min(most * 3 // 4, most * COMMENT_BYTES // #markdown)
    markdown = render(report, most)
  end
  return markdown
end
