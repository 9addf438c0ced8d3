--- An HTML page that is being written. Whatever comes from the repository goes in as text.
local quoting = require("mjchanged.util.quoting")
local to_html = require("mjchanged")._internal.text.to_html
local wording = require("mjchanged.report.wording")

---@class mjchanged.HtmlPage: { [integer]: string } The markup so far.
---@field ids table<table|string, string> The anchor of each file, rule and set of notes.
---@field sessions mjchanged.ReviewSession[]
---@field cited mjchanged.ReviewHunk[] One for each set of notes that a line's label opens.
local Page = {}
Page.__index = Page

---Tabs and line ends stay. A CI runner finds no command in the result, if the page is printed to its log.
---@param value string
---@return string
function Page.escape(value)
  local html, is_printable = to_html(value)
  html = is_printable and html or html:gsub("[^\t\n]+", quoting.visible)
  return html:find("##[", 1, true) and html:gsub("##%[", "##&#91;") or html
end

---Adds our own markup, with each value as one line of text.
---@param markup string
---@param ... string|number
function Page:put(markup, ...)
  local values = { ... }
  for i, value in ipairs(values) do
    values[i] = type(value) == "string" and Page.escape((value:gsub("[\t\n]", quoting.escapes))) or value
  end
  self[#self + 1] = markup:format(table.unpack(values))
end

---@param size mjchanged.ReviewGroup|mjchanged.ReviewFile
---@param part string? Words to go before the counts.
function Page:put_lines(size, part)
  self:put(' <span class="lines">%s<ins>%s</ins> <del>%s</del></span>', part or "", wording.lines(size))
end

---@param tag string
---@param words mjchanged.Sentence
function Page:put_sentence(tag, words)
  local markup = words[1]:gsub("%%s", "<code>%0</code>")
  if words.about then
    markup = markup:gsub("^.-</code>", ('<a href="#%s">%%0</a>'):format(self.ids[words.about]))
  end
  self:put(("<%s>%s</%s>\n"):format(tag, markup, tag), table.unpack(words, 2))
end

---Begins a session's card, with its worker and its notes. The caller ends the `<article>`.
---@param attributes string
---@param number integer 0 for no session.
---@param places integer[]? Those of the notes to show. The default is all.
function Page:put_card(attributes, number, places)
  local session = self.sessions[number]
  self:put("<article " .. attributes .. '><header><h3><b class="mark">%s</b> ', session and number or "–")
  local named = session or { worker = "No session", notes = {} }
  self:put("<bdi>%s</bdi> <small>%s</small></h3>", named.worker or "", named.model or "")
  self:put("<small>%s</small></header>\n", session and wording.session(session) or wording.NO_SESSION)
  for i = 1, #(places or named.notes) do
    local note = wording.note(session.notes[places and places[i] or i])
    self[#self + 1] = "<blockquote>" .. Page.escape(note):gsub("\n", "&#10;") .. "</blockquote>\n"
  end
end

return Page
