--- Applies the signs to one file. It opens nothing itself: its caller says how files are read.
local has_notice = require("mjchanged.suggest.notice")
local internal = require("mjchanged")._internal
local signs = require("mjchanged.suggest.signs")
local text = require("mjchanged.util.text")

local judge = {}

---`head` and `tail` give nil for a file that cannot be read, and are asked only where its name and
---its attribute leave the question open.
---@class mjchanged.SignReader
---@field head fun(path: string, for_notice: boolean): string? The first `signs.bytes` bytes. For a notice, it may give nil if they hold none of `signs.notice.words`.
---@field tail fun(path: string): string? The last `signs.bytes` bytes. Without them, code is judged by its start.

---@param sample string One end of a file.
---@return boolean
local function is_minified(sample)
  local long, marks, at = 0, 0, 1
  while at <= #sample and (at - long) * 2 <= #sample do -- until too much is on short lines
    local stop = sample:find("\n", at, true) or #sample + 1
    if stop - at >= signs.minified.line_bytes then
      local _, count = sample:sub(at, stop):gsub("[;{}]", "")
      long, marks = long + stop - at, marks + count
    end
    at = stop + 1
  end
  return long * 2 > #sample and marks * signs.minified.bytes_per_mark >= long
end

---@param tail string
---@return boolean
local function ends_in_map_link(tail)
  -- An inline map is longer than the tail. Nothing else in code ends in so much unquoted base64.
  if #tail == signs.bytes and tail:find("^[A-Za-z0-9+/]+=* ?%*?/?[\r\n]*$") then
    return true
  end
  return tail:find("sourceMappingURL=", 1, true) ~= nil
    and text.matches_any(("\n" .. text.trim(tail)):match("^.*\n(.*)"), signs.source_map.links)
end

---@param head string It holds a notice.
---@return string
local function without_later_comments(head)
  local last = select(2, text.lower(head):find("generated[^\n]*")) or 0 ---@type integer
  while head:find("^\n[ \t]*[/#*-]", last + 1) do -- the notice's own comment goes on
    last = select(2, head:find("^\n[^\n]*", last + 1))
  end
  local rest = head:sub(last + 1)
  for _, comment in ipairs(signs.template.comments) do
    rest = rest:gsub(comment, "")
  end
  return head:sub(1, last) .. rest
end

---@param path string
---@param name string
---@param head string
---@return boolean
local function is_template(path, name, head)
  for extension in name:gmatch("%.([^.]+)") do
    if signs.template.extensions[extension] then
      return true
    end
  end
  for key, patterns in pairs(signs.template.placeholders) do
    if head:find(key, 1, true) and text.matches_any(without_later_comments(head), patterns) then
      return true
    end
  end
  return text.matches_any(path, signs.template.paths)
end

---@param path string
---@param name string
---@param reader mjchanged.SignReader
---@return mjchanged.SignName?
local function sign_of_file(path, name, reader)
  local extension = name:match("^.*%.(.*)") or "" ---@type string
  local is_web_code = signs.web_code[extension]
  if signs.lock_files[name] then
    return "lock-file"
  elseif extension == "map" and text.matches_any(name, signs.source_map.names) then
    return "source-map"
  elseif is_web_code and text.matches_any(name, signs.minified.names) then
    return "minified"
  end
  local start = (is_web_code or extension == "map") and reader.head(path, false)
  if start and extension == "map" and text.matches_any(start, signs.source_map.starts) then
    return "source-map"
  elseif start and is_web_code then
    local tail = #start < signs.bytes and start or reader.tail(path) or start
    if is_minified(start) and is_minified(tail) then
      return "minified"
    elseif ends_in_map_link(tail) then
      return "source-map-link"
    end
  end
  local head = reader.head(path, true)
  head = head and internal.text.decode(head)
  if
    head
    and not head:find("\0", 1, true)
    and has_notice(head, name, extension)
    and not is_template(path, name, head)
  then
    return "notice"
  end
  return nil
end

---Whether a file is work whatever signs it has: it lists other files, or its attribute says so.
---@param name string Without its directory.
---@param attribute string|boolean|nil Its value of `signs.attribute`.
---@return boolean
function judge.is_dismissed(name, attribute)
  return attribute == false or attribute == "false" or signs.declarations[name] ~= nil
end

---What lets a caller pass over most files. One has no sign unless it has `signs.attribute`, its path
---fits one of `globs`, its start holds one of `words`, or it is long: it has at least `signs.bytes`
---bytes, or a line of `signs.minified.line_bytes`.
---@return string[] globs
---@return string[] words In lower case.
function judge.clues()
  local globs = { "**/*.map", "**/*.min.*" }
  for name in pairs(signs.lock_files) do
    globs[#globs + 1] = "**/" .. name
  end
  return globs, { "sourcemappingurl=", table.unpack(signs.notice.words) }
end

---@param path string From the root.
---@param attribute string|boolean|nil Its value of `signs.attribute`: true where that is set, false where unset.
---@param reader mjchanged.SignReader
---@return mjchanged.SignName? sign
function judge.sign(path, attribute, reader)
  local name = path:match("^.*/(.*)") or path
  if judge.is_dismissed(name, attribute) then
    return nil
  end
  return (attribute == true or attribute == "true") and "linguist-generated" or sign_of_file(path, name, reader)
end

return judge
