--- What makes a file look generated. It informs advice only, and never changes a list.
local internal = require("mjchanged")._internal
local text = require("mjchanged.text")

local signs = {}

local HEADER_BYTES = 4096

-- The header ends after this many lines that are neither comment nor front matter.
local MOST_OTHER_LINES = 5

local NOTICES =
  { "^[/#*<;%%({\"'!.-]", "^@generated", "^auto", "^generated", "^code generated", "^this file", "^do not" }
local WARNINGS = { "do not edit", "don't edit", "do not modify", "do not hand%-edit", "not be edited" }

---The comments at the top of a file. Code that merely prints such a notice is left out.
---@param head string
---@return string
local function header_of(head)
  local lines = {} ---@type string[]
  local others, in_front_matter = 0, false
  for written in head:gmatch("[^\n]+") do
    local line = text.trim(written)
    if line == "---" or line == "+++" then
      in_front_matter = not in_front_matter and #lines + others == 0
    elseif in_front_matter or text.matches_any(line, NOTICES) then
      lines[#lines + 1] = line
    elseif line ~= "" then
      others = others + 1
    end
    if others == MOST_OTHER_LINES then
      break
    end
  end
  return table.concat(lines, " ")
end

---@param view mjchanged.View
---@param path string
---@return boolean
local function has_header(view, path)
  local head = internal.read(view:absolute(path), HEADER_BYTES, true)
  head = head and internal.decode(head)
  if not head or not (head:find("enerat", 1, true) or head:find("ENERAT", 1, true)) then
    return false
  end
  local header = header_of(text.lower(head))
  return header:find("@generated", 1, true) ~= nil
    or (header:find("generat", 1, true) ~= nil and text.matches_any(header, WARNINGS))
end

---@type mjchanged.SourceRules
signs.linguist = { name = "linguist", attributes = { "linguist-generated" } }

---@param view mjchanged.View
---@return mjchanged.Classifier
local function linguist_classifier(view)
  return view:new_classifier({ sources_only = true }, { signs.linguist })
end

---@param view mjchanged.View
---@param path string
---@param is_present boolean Whether git knows it as a file of the work tree. No other is opened.
---@return string? sign
function signs.of_file(view, path, is_present)
  if view:once(linguist_classifier):match(path) then
    return "the linguist-generated attribute"
  end
  return is_present and has_header(view, path) and "a header that says it is generated" or nil
end

return signs
