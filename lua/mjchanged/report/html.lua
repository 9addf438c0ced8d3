--- A report as one HTML file. It has no script, and its policy lets the browser fetch nothing.
local directories_of = require("mjchanged.report.directories")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local style = require("mjchanged.report.style")
local wording = require("mjchanged.report.wording")

local OPEN_FILES, OPEN_NOTE_LINES, OPEN_DIFF_LINES = 10, 8, 300 -- more than these are folded
local OPEN_DIFFS = 40
local LONGEST_DIFF = 200000 -- bytes of one file's

local HEAD = [[
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
]]

---@type table<string, string>
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

---@type table<string, string>
local DIFF_TAGS = { ["+"] = "ins", ["-"] = "del", ["@"] = "i" }

---The markup so far, and the number of each file that has a place in the diff.
---@class mjchanged.HtmlPage: { [integer]: string }
---@field ids table<mjchanged.ReviewFile, integer>

---@param value string Its tabs and line ends stay.
---@return string
local function escape(value)
  if value:find("^[\t\n !$%%'-;=?-~]*$") then
    return value
  elseif not value:find("^[\t\n -~]*$") or value:find("##[", 1, true) then
    value = value:gsub("\r\n", "\n"):gsub("[^\t\n]+", quoting.printable)
  end
  return (value:gsub('[&<>"]', ENTITIES))
end

---Adds our own markup, with each value as text.
---@param page mjchanged.HtmlPage
---@param markup string
---@param ... string|number
local function put(page, markup, ...)
  local values = { ... }
  for i, value in ipairs(values) do
    values[i] = type(value) == "string" and escape(value) or value
  end
  page[#page + 1] = markup:format(table.unpack(values))
end

---@param page mjchanged.HtmlPage
---@param tag string
---@param words mjchanged.Sentence
local function put_sentence(page, tag, words)
  put(page, ("<%s>%s</%s>\n"):format(tag, words[1]:gsub("%%s", "<code>%0</code>"), tag), table.unpack(words, 2))
end

---@param page mjchanged.HtmlPage
---@param size mjchanged.ReviewGroup|mjchanged.ReviewFile
local function put_lines(page, size)
  put(page, ' <span class="lines"><ins>%s</ins> <del>%s</del></span>', wording.lines(size))
end

---@param page mjchanged.HtmlPage
---@param file mjchanged.ReviewFile
---@param remark string?
local function put_change(page, file, remark)
  local status = file.status ~= "modified" and wording.status(file) or ""
  put(page, " <small>%s %s %s</small>", status, file.from and "from " .. quoting.path(file.from) or "", remark or "")
  put_lines(page, file)
end

---Ends a `<details><summary>` that the caller has begun.
---@param page mjchanged.HtmlPage
---@param group mjchanged.ReviewGroup
---@param uncertain string[]?
local function put_files(page, group, uncertain)
  local is_uncertain = lists.set(uncertain or {})
  put(page, " <span>%s</span>", wording.count(group.count, "file"))
  put_lines(page, group)
  put(page, '</summary><ul class="files">\n')
  for _, file in ipairs(group.files) do
    if page.ids[file] then
      put(page, '<li><a href="#f%d"><code>%s</code></a>', page.ids[file], quoting.path(file.path))
    else
      put(page, "<li><code>%s</code>", quoting.path(file.path))
    end
    put_change(page, file, is_uncertain[file.path] and wording.UNCERTAIN or nil)
    put(page, "</li>\n")
  end
  put(page, "</ul></details>\n")
end

---@param page mjchanged.HtmlPage
---@param report mjchanged.Review
local function put_sizes(page, report)
  local sizes = { report.work, report.left_out }
  put(page, '<div class="sizes">')
  for i, label in ipairs { "Work", "Left out" } do
    put(page, "<p>%s <b>%s</b>", label, wording.count(sizes[i].count, "file"))
    put_lines(page, sizes[i])
    put(page, "</p>")
  end
  local share = 1000 * report.work.count // (report.work.count + report.left_out.count)
  put(page, '</div><div class="share"><div style="width: %d.%d%%"></div></div>\n', share // 10, share % 10)
end

---A row for each directory and a column for each session, darker where it made more of the directory's change.
---@param page mjchanged.HtmlPage
---@param report mjchanged.Review
local function put_picture(page, report)
  local columns = {} ---@type integer[] The sessions' numbers, with 0 for no session.
  put(page, '<h2>Where the work is</h2><div class="picture" tabindex="0" role="group" aria-label="Files by directory">')
  put(page, '<table><tr><th scope="col">Directory</th><th scope="col">Files</th><th scope="col">Lines</th>')
  for number, session in ipairs(report.sessions) do
    columns[number] = number
    put(page, '<th scope="col"><a href="#s%d" title="%s">', number, session.worker or "")
    put(page, "Session <b>%d</b></a></th>", number)
  end
  if columns[1] and report.unnamed.count > 0 then
    table.insert(columns, 0)
    put(page, '<th scope="col"><a href="#s0">No <b>session</b></a></th>')
  end
  for _, directory in ipairs(directories_of(report.work.files)) do
    put(page, '</tr>\n<tr><th scope="row"><code>%s</code></th>', quoting.path(directory.path or "all the others"))
    local share = 100 * directory.count // report.work.count
    put(page, '<td class="bar" style="--n: %d">%s</td><td>', share, wording.number(directory.count))
    put_lines(page, directory)
    put(page, "</td>")
    local counts = {} ---@type table<integer, integer>
    for _, file in ipairs(directory.files) do
      for _, number in ipairs(file.sessions[1] and file.sessions or { 0 }) do
        counts[number] = (counts[number] or 0) + 1
      end
    end
    for _, number in ipairs(columns) do
      local count = counts[number]
      if count then
        put(page, '<td class="cell" style="--n: %d">%d</td>', 100 * count // directory.count, count)
      else
        put(page, '<td class="cell"></td>')
      end
    end
  end
  put(page, "</tr></table></div>\n")
end

---@param page mjchanged.HtmlPage
---@param session mjchanged.ReviewSession
---@param number integer
local function put_session(page, session, number)
  put(page, "<article><header><h3>Session %d <bdi>%s</bdi></h3>", number, session.worker or "")
  put(page, "<small>%s</small>", wording.session(session))
  put(page, '<a href="#s%d">Its diff</a></header>\n', number)
  local note = wording.note(session)
  if note[1] then
    put(page, "<blockquote>%s</blockquote>\n", table.concat(note, "\n", 1, math.min(#note, OPEN_NOTE_LINES)))
  end
  if #note > OPEN_NOTE_LINES then
    local rest = table.concat(note, "\n", OPEN_NOTE_LINES + 1)
    put(page, "<details><summary>The rest of the note</summary><blockquote>%s</blockquote></details>\n", rest)
  end
  if session.count > 0 then
    put(page, "<details><summary>")
    put_files(page, session, session.uncertain)
  end
  put(page, "</article>\n")
end

---@param page mjchanged.HtmlPage
---@param patch string
local function put_patch(page, patch)
  local shown = #patch > LONGEST_DIFF and patch:sub(1, LONGEST_DIFF):match("^.*\n") or patch
  page[#page + 1] = escape(shown):gsub("(([^\n]?)[^\n]*)\n", function(line, mark)
    local tag = DIFF_TAGS[mark] or "span"
    return "<" .. tag .. ">" .. line .. "</" .. tag .. ">"
  end)
  if #shown < #patch then
    local cut = select(2, patch:sub(#shown + 1):gsub("\n", ""))
    put(page, "<i>… and %s, cut for length.</i>", wording.count(cut, "more line"))
  end
end

---A link to "#s3" narrows the diff to the files of session 3, and "#s0" to those of no session.
---@param page mjchanged.HtmlPage
---@param report mjchanged.Review
---@param files mjchanged.ReviewFile[]
local function put_diff(page, report, files)
  local sessions, first = report.sessions, report.unnamed.count > 0 and 0 or 1
  local last = sessions[1] and #sessions or -1
  for number = first, last do
    put(page, '<div id="s%d" class="narrow"></div>', number)
    put(page, "<style>#s%d:target ~ section { .file:not(.s%d) { display: none } ", number, number)
    put(page, '[href="#s%d"] { background: var(--work); color: var(--page) } }</style>\n', number)
  end
  put(page, '<section id="diff"><h2>Diff</h2>')
  if sessions[1] then
    put(page, '<nav aria-label="Narrow the diff"><a href="#diff">All</a>')
    for number = first, last do
      put(page, ' <a href="#s%d">%s</a>', number, number == 0 and "No session" or "Session " .. number)
    end
    put(page, "</nav><p><small>A file's diff is that of the whole range, whoever else changed it.</small></p>\n")
  end
  for id, file in ipairs(files) do
    local is_open = #files <= OPEN_DIFFS and (file.added or 0) + (file.removed or 0) <= OPEN_DIFF_LINES
    local classes = file.sessions[1] and table.concat(file.sessions, " s") or "0"
    put(page, '<details class="file s%s"%s><summary>', classes, is_open and " open" or "")
    put(page, "<code>%s</code>", quoting.path(file.path))
    put_change(page, file, id <= #report.hand_edited and "generated, but edited by hand" or nil)
    put(page, '</summary><pre id="f%d">', id)
    put_patch(page, file.patch or "There is no diff to show.\n")
    put(page, "</pre></details>\n")
  end
  put(page, "</section>\n")
end

---@param page mjchanged.HtmlPage
---@param report mjchanged.Review
local function put_summary(page, report)
  local alerts = wording.alerts(report)
  if alerts[1] then
    put(page, '<section class="alerts"><h2>Look at these first</h2><ul>')
    for _, alert in ipairs(alerts) do
      put_sentence(page, "li", alert)
    end
    put(page, "</ul></section>\n")
  end
  if report.work.count > 0 then
    put_picture(page, report)
  end
  put(page, report.sessions[1] and "<h2>Sessions</h2><p><small>%s</small></p>\n" or "", wording.WHOLE_FILES)
  for number, session in ipairs(report.sessions) do
    put_session(page, session, number)
  end
  if report.sessions[1] and report.unnamed.count > 0 then
    local state = report.unnamed.count <= OPEN_FILES and " open" or ""
    put(page, "<h2>Work that no session names</h2><p><small>%s</small></p>", wording.NO_RECORD)
    put(page, "<details%s><summary>", state)
    put_files(page, report.unnamed)
  end
  put(page, report.left_out.count > 0 and "<h2>Left out</h2>\n" or "")
  for _, group in ipairs(report.left_out.rules) do
    local rule = group.rule
    put(page, '<details class="rule"><summary><code>%s</code> <small>%s</small>', rule.pattern, wording.place(rule))
    put_files(page, group)
  end
end

---@param report mjchanged.Review With the diff of each file.
---@return string
return function(report)
  local page = { ids = {} } ---@type mjchanged.HtmlPage
  local files = lists.pluck(report.hand_edited, "file") ---@type mjchanged.ReviewFile[]
  for id, file in ipairs(lists.append(files, report.work.files)) do
    page.ids[file] = id
  end
  put(page, HEAD, wording.title(report))
  page[#page + 1] = "<style>\n" .. style .. "</style>\n<main>\n"
  put(page, files[1] and '<a class="skip" href="#diff">Go to the diff</a>' or "")
  put(page, "<h1>%s</h1>\n", wording.title(report))
  put_sentence(page, "p", wording.range(report))
  if report.work.count + report.left_out.count > 0 then
    put_sizes(page, report)
  end
  put_summary(page, report)
  if files[1] then
    put_diff(page, report, files)
  end
  return table.concat(page) .. "</main>\n</html>\n"
end
