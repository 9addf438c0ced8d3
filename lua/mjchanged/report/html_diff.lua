--- The diff of the HTML report. The address narrows it: "#s3" shows only the hunks of session 3, and "#s3-p7"
--- does the same and goes to one file. Session 0 stands for no session.
local Page = require("mjchanged.report.page")
local group = require("mjchanged.report.group")
local wording = require("mjchanged.report.wording")

local OPEN_DIFFS, OPEN_DIFF_LINES = 40, 300 -- more than these are folded
local NO_PATCH = { hunks = {}, modes = {}, cut = 0 }

-- The golden angle keeps the colours of neighbouring sessions far apart.
local FOR_EACH_SESSION = [[
<div id="sN" class="atN"></div><style>.sN { --hue: calc(143 + 137.5 * N) }
#diff:has(> .atN:target, > .file > .atN:target) { > .file:not(.byN), > .byN > .hunk:not(.byN) { display: none }
  .hunk > ins:not(:has(> .sN)) { opacity: .55 }
  > .only.sN { display: block } > nav > [href="#sN"] { background: var(--text); color: var(--page) } }</style>
]]

---@param page mjchanged.HtmlPage
---@param author mjchanged.ReviewHunk
---@param starts boolean Whether the line is the first of its run, which names the worker and which Tab stops at.
---@return string markup
local function label_of(page, author, starts)
  local number = author.session
  if not number then
    return page.sessions[1] and ('<b class="s0">–%s</b>'):format(starts and " <span>No session</span>" or "") or ""
  end
  local key = number .. ":" .. table.concat(author.notes or {}, " ")
  if not page.ids[key] then
    page.ids[key], page.cited[#page.cited + 1] = "n" .. #page.cited + 1, author
  end
  local worker = starts and " <span>" .. Page.escape(page.sessions[number].worker or "") .. "</span>" or ""
  local button = '<button class="s%d" popovertarget="%s" tabindex="%d">%d%s%s</button>'
  return button:format(number, page.ids[key], starts and 0 or -1, number, author.uncertain and "?" or "", worker)
end

---A removed line has no known author, and a record without fingerprints has no known line. So that narrowing hides
---no one's work, a hunk is shown for everyone whose work it may be.
---@param page mjchanged.HtmlPage
---@param file mjchanged.ReviewFile
---@param writers table<integer, true> The sessions that wrote a line of the hunk.
---@return string classes
local function shown_for(page, file, writers)
  local only_removes = next(writers) == nil
  local classes = (writers[0] or only_removes and file.status ~= "deleted") and " by0" or ""
  for _, number in ipairs(file.sessions) do
    if writers[number] or only_removes or writers[0] and not page.sessions[number].conversation then
      classes = classes .. " by" .. number
    end
  end
  return classes == "" and " by0" or classes
end

---@param page mjchanged.HtmlPage
---@param file mjchanged.ReviewFile
---@param anchor string? It goes to the first line that a session wrote.
---@return string markup
---@return string? anchor If there was no such line.
---@return boolean? shows_nobodys Whether a hunk is shown for no session.
local function hunks_of(page, file, anchor)
  local markup, shows_nobodys = {}, nil ---@type string[], boolean?
  for i, hunk in ipairs((file.patch or NO_PATCH).hunks) do
    local rows, writers, old, new = {}, {}, hunk.old, hunk.new ---@type string[], true[], integer, integer
    local text = table.concat(hunk, "\n") .. "\n" ---@type string
    if text:find("\r\n", 1, true) then -- these ends are shown only where there may be others too
      text = text:gsub("\r\n", (file.patch.cut > 0 or text:find("[^\r]\n")) and "⟨CR⟩\n" or "\n")
    end
    for code in Page.escape(text):gmatch("[^\n]+") do
      local sign = code:sub(1, 1)
      if sign == "+" then
        local author, tag = file.authors[new] or {}, "<ins>"
        if anchor and author.session then
          tag, anchor = ('<ins id="%s">'):format(anchor), nil
        end
        local label = label_of(page, author, new == author.first)
        rows[#rows + 1] = ("%s<i></i><i>%d</i>%s<code>%s</code></ins>"):format(tag, new, label, code)
        writers[author.session or 0], new = true, new + 1
      elseif sign == "-" then
        rows[#rows + 1], old = ("<del><i>%d</i><i></i><code>%s</code></del>"):format(old, code), old + 1
      elseif sign == " " then
        rows[#rows + 1] = ("<div><i>%d</i><i>%d</i><code>%s</code></div>"):format(old, new, code)
        old, new = old + 1, new + 1
      else
        rows[#rows + 1] = "<p>" .. code .. "</p>"
      end
    end
    local heading = ("<p>@@ −%d +%d @@%s</p>"):format(hunk.old, hunk.new, Page.escape(hunk.heading))
    local classes = shown_for(page, file, writers)
    shows_nobodys = shows_nobodys or classes:sub(1, 4) == " by0"
    markup[i] = ('<div class="hunk%s">%s%s</div>\n'):format(classes, heading, table.concat(rows))
  end
  return table.concat(markup), anchor, shows_nobodys
end

---@param page mjchanged.HtmlPage
---@param file mjchanged.ReviewFile
---@param is_open boolean
---@param is_hand_edit boolean
local function put_file(page, file, is_open, is_hand_edit)
  local id, patch = page.ids[file], file.patch or NO_PATCH
  local hunks, anchor, shows_nobodys = hunks_of(page, file, is_hand_edit and id or nil)
  local numbers = { table.unpack(file.sessions) }
  if not numbers[1] or shows_nobodys or group.lines_by_session({ file })[0] then
    table.insert(numbers, 0)
  end
  page:put('<details class="file by%s"%s><summary>', table.concat(numbers, " by"), is_open and " open" or "")
  page:put("<code>%s</code>", file.path)
  page:put_sentence("small", is_hand_edit and { "left out, but edited by hand" } or wording.files({ file })[1].change)
  page:put_lines(file)
  page:put(anchor and '</summary><div id="%s"></div>' or "</summary>", id)
  for _, number in ipairs(numbers) do
    page:put('<div id="s%d-%s" class="at%d"></div>', number, id, number)
  end
  local modes = table.concat(patch.modes, ", ")
  page:put((modes ~= "" or hunks == "") and "<p>%s</p>" or "", modes ~= "" and modes or "There are no lines to show.")
  page[#page + 1] = hunks
  page:put(patch.cut > 0 and "<p>… and %s, cut for length.</p>" or "", wording.count(patch.cut, "more line"))
  page:put("</details>\n")
end

---@param page mjchanged.HtmlPage
---@param files mjchanged.ReviewFile[]
---@param hand_edits integer How many of the first are those.
return function(page, files, hand_edits)
  page:put('<section id="diff">')
  for number = 0, #page.sessions do
    page[#page + 1] = FOR_EACH_SESSION:gsub("N", number)
  end
  page:put(files[1] and "<h2>Diff</h2>" or "")
  if page.sessions[1] then
    page:put("<p><small>A line's label opens its note, and has a ? if the line %s.</small></p>", wording.UNCERTAIN)
    page:put('<nav aria-label="Narrow the diff"><a href="#diff">All</a> <a href="#s0">No session</a>')
    for number, session in ipairs(page.sessions) do
      page:put(' <a href="#s%d"><b class="mark s%d">%d</b> ', number, number, number)
      page:put("<bdi>%s</bdi></a>", session.worker or "")
    end
    page:put("</nav>\n")
    for number = 0, #page.sessions do
      page:put_card(('class="only s%d"'):format(number), number)
      page:put("<small>A hunk that only removes lines is shown for all whose work it may be.</small>")
      page:put('<a href="#diff">Only %s · Show all</a>', number > 0 and "session " .. number or "no session")
      page:put("</article>\n")
    end
  end
  for i, file in ipairs(files) do
    local is_open = #files <= OPEN_DIFFS and (file.added or 0) + (file.removed or 0) <= OPEN_DIFF_LINES
    put_file(page, file, is_open, i <= hand_edits)
  end
  for i, author in ipairs(page.cited) do
    page:put_card(('popover id="n%d" class="s%d"'):format(i, author.session), author.session, author.notes)
    page:put("</article>\n")
  end
  page:put("</section>\n")
end
