--- A report as one HTML file. It has no script, and its policy lets the browser fetch nothing.
local Page = require("mjchanged.report.page")
local group = require("mjchanged.report.group")
local lists = require("mjchanged.util.lists")
local put_diff = require("mjchanged.report.html_diff")
local style = require("mjchanged.report.style")
local wording = require("mjchanged.report.wording")

local HEAD = [[
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
]]

---Ends a `<details><summary>` that the caller has begun.
---@param page mjchanged.HtmlPage
---@param files mjchanged.ReviewFile[]
---@param number integer? Of the session whose files they are, or 0 for no session.
local function put_files(page, files, number)
  page:put('</summary><ul class="files">\n')
  for _, entry in ipairs(wording.files(files, number, page.sessions[number])) do
    local link = number and ('<a href="#s%d-%s">%%s</a>'):format(number, page.ids[entry.file]) or "%s"
    page:put("<li><code>" .. link .. "</code>", entry.file.path)
    page:put_sentence("small", entry.change)
    page:put_lines(entry.file, entry.part)
  end
  page:put("</ul></details>\n")
end

---A cell with a bar, of which each session has its part.
---@param page mjchanged.HtmlPage
---@param files { hunks: mjchanged.ReviewHunk[] }[]
---@param full integer How many lines would fill the cell.
local function put_bar(page, files, full)
  local lines = group.lines_by_session(files)
  page:put('<td class="bar"><div>')
  for number = 0, #page.sessions do
    if lines[number] then
      local part = '<b class="s%d" style="--n: %d"><span>%s</span></b>'
      page:put(part, number, 1000 * lines[number] // full, number > 0 and number or "–")
    end
  end
  page:put("</div></td>")
end

---@param page mjchanged.HtmlPage
---@param report mjchanged.Review
local function put_pictures(page, report)
  local added = report.work.added --[[@as integer]]
  page:put("<h2>Who wrote the %s</h2><table>", wording.count(added, "added line"))
  for _, share in ipairs(group.shares(report)) do
    page:put('<tr><th scope="row"><bdi>%s</bdi> ', share.worker or "No session")
    page:put("<small>%s</small></th>", share.model or "")
    put_bar(page, { share }, added)
    page:put("<td>%s</td><td><b>%s</b></td>\n", wording.share(share, added))
  end
  page:put("</table>\n<h2>Where the work is <small>%s %s</small></h2><table>", wording.lines(report.work))
  for _, directory in ipairs(group.directories(report.work.files)) do
    page:put('<tr><th scope="row"><code>%s</code></th>', directory.path or "all the others")
    put_bar(page, directory.files, added)
    page:put("<td>%s</td><td>", wording.count(directory.count, "file"))
    page:put_lines(directory)
  end
  page:put("</table>\n")
end

---@param page mjchanged.HtmlPage
---@param number integer 0 for no session.
---@param files mjchanged.ReviewFile[]
local function put_session(page, number, files)
  page:put_card(('class="s%d"'):format(number), number)
  for _, path in ipairs(number > 0 and page.sessions[number].hand_edited or {}) do
    page:put("<p><small>Edited by hand: <code>%s</code></small></p>\n", path)
  end
  page:put('<a href="#s%d">Its diff</a><details><summary>%s', number, wording.count(#files, "file"))
  put_files(page, files, number)
  page:put("</article>\n")
end

---@param page mjchanged.HtmlPage
---@param report mjchanged.Review
local function put_summary(page, report)
  local alerts, others = wording.alerts(report), group.of_no_session(report)
  if alerts[1] then
    page:put('<section class="alerts"><h2>Look at these first (%s)</h2><ul>', wording.number(#alerts))
    for _, alert in ipairs(alerts) do
      page:put_sentence("li", alert)
    end
    page:put("</ul></section>\n")
  end
  if (report.work.added or 0) > 0 then
    put_pictures(page, report)
  end
  page:put(report.sessions[1] and "<h2>Sessions</h2>\n" or "")
  for number, session in ipairs(report.sessions) do
    put_session(page, number, session.files)
  end
  if report.sessions[1] and others[1] then
    put_session(page, 0, others)
  end
  page:put(report.left_out.count > 0 and "<h2>Left out</h2>\n" or "")
  for _, covered in ipairs(report.left_out.rules) do
    local rule = covered.rule
    page:put('<details class="rule" id="%s"><summary><code>%s</code>', page.ids[rule], rule.pattern)
    page:put(" <small>%s</small>", wording.place(rule))
    page:put_lines(covered, wording.count(covered.count, "file") .. " ")
    put_files(page, covered.files)
  end
end

---@param report mjchanged.Review With the patch of each file.
---@return string
return function(report)
  local page = setmetatable({ ids = {}, sessions = report.sessions, cited = {} }, Page)
  local files = lists.append(lists.pluck(report.hand_edited, "file"), report.work.files)
  for i, item in ipairs(lists.append(lists.pluck(report.left_out.rules, "rule"), files)) do
    page.ids[item] = "p" .. i
  end
  page:put(HEAD, wording.title(report))
  page[#page + 1] = "<style>\n" .. style .. "</style>\n<main>\n"
  page:put(files[1] and '<a class="skip" href="#diff">Go to the diff</a>' or "")
  page:put("<h1>%s</h1>\n", wording.title(report))
  for _, words in ipairs(wording.scope(report)) do
    page:put_sentence("p", words)
  end
  put_summary(page, report)
  put_diff(page, files, #report.hand_edited)
  page:put("</main>\n</html>\n")
  return table.concat(page)
end
